//===- Attributes.cpp - What a function's surroundings mean for its body --===//
//
// The body becomes a lambda, which inherits none of the function's attributes. They are read from
// the tokens, because Clang drops those that only GCC knows, such as `optimize`.
//
//===----------------------------------------------------------------------===//

#include "lower/preserve/Attributes.h"

#include "source/Transcript.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace decoro {
namespace {

/// The most that `#pragma pack` can allow where -fpack-struct has set the default.
constexpr std::uint64_t widestPacking = 16;

/// These hold only as long as the body is not inlined into the runtime's code.
constexpr StringRef ownCode[] = {"code_seg",
                                 "disable_sanitizer_instrumentation",
                                 "disable_tail_calls",
                                 "force_align_arg_pointer",
                                 "function_return",
                                 "indirect_branch",
                                 "min_vector_width",
                                 "minsize",
                                 "no_address_safety_analysis",
                                 "no_builtin",
                                 "no_instrument_function",
                                 "no_profile_instrument_function",
                                 "no_speculative_load_hardening",
                                 "no_split_stack",
                                 "no_stack_limit",
                                 "no_stack_protector",
                                 "optimize",
                                 "optnone",
                                 "section",
                                 "speculative_load_hardening",
                                 "stack_protect",
                                 "target",
                                 "xray_always_instrument",
                                 "xray_never_instrument",
                                 "zero_call_used_regs"};
constexpr StringRef hints[] = {"cold", "flatten", "hot", "no_thread_safety_analysis", "nodebug"};
constexpr StringRef neverInlined[] = {"noinline", "noipa"};

class Carrier {
public:
  Carrier(const Context &context, Machine &machine)
      : context_(context), source_(context.source), machine_(machine) {}

  void readTokens(const FunctionDecl &declaration) {
    const TokenRange head = headOf(declaration);
    const FunctionTypeLoc type = declaration.getFunctionTypeLoc();
    const TokenRange parameters = type && type.getLParenLoc().isValid()
                                      ? source_.rangeOf(type.getParensRange())
                                      : TokenRange();
    for (TokenIndex token = head.begin; token < head.end; ++token) {
      if (parameters.contains(token))
        continue;
      const bool isGnu = source_.kind(token) == tok::kw___attribute;
      if (!isGnu && !opensList(token))
        continue;
      const TokenIndex open = isGnu ? token + 2 : token + 1;
      const TokenRange whole{token, context_.syntax.partnerOf(open) + 2};
      // A macro may give each compiler something else, so one is kept where it can be.
      readList({open + 1, whole.end - 2},
               isGnu && &declaration == context_.coroutine.pattern ? whole : TokenRange());
      token = whole.end - 1;
    }
  }

  /// `#pragma clang attribute` leaves no tokens in a declaration.
  void readPragmas(const FunctionDecl &function) {
    for (const Attr *attribute : function.attrs()) {
      if (attribute->isImplicit() || !attribute->getAttrName() ||
          !admits(attribute->getAttrName()->getName()))
        continue;
      std::string text;
      llvm::raw_string_ostream out(text);
      attribute->printPretty(out, context_.ast.getPrintingPolicy());
      const StringRef printed = StringRef(text).trim();
      if (!seen_.contains(plain(attribute->getAttrName()->getName())))
        add(printed.starts_with("[[")
                ? ("__attribute__((" + printed.split("::").second.drop_back(2) + "))").str()
                : printed.str());
    }
  }

private:
  static StringRef plain(StringRef name) { return name.trim('_'); }

  bool opensList(TokenIndex token) const {
    return source_.kind(token) == tok::l_square && source_.kind(token + 1) == tok::l_square;
  }

  /// Everything before the body or the semicolon, except a lambda's captures.
  TokenRange headOf(const FunctionDecl &declaration) const {
    const TokenIndex name = context_.indexOf(declaration.getLocation());
    if (isLambdaCallOperator(&declaration))
      return {context_.syntax.partnerOf(
                  context_.indexOf(cast<CXXMethodDecl>(declaration).getParent()->getLocation())) +
                  1,
              context_.coroutine.body.begin};
    TokenRange head{std::min(name, context_.indexOf(declaration.getInnerLocStart())), name};
    // A declaration is said to begin after its leading attributes.
    while (head.begin > 1 &&
           llvm::is_contained({tok::r_square, tok::r_paren}, source_.kind(head.begin - 1))) {
      const TokenIndex open = context_.syntax.partnerOf(head.begin - 1);
      if (!opensList(open) && (open == 0 || source_.kind(open - 1) != tok::kw___attribute))
        break;
      head.begin = opensList(open) ? open : open - 1;
    }
    const auto isOpening = [this](TokenIndex token) {
      return source_.kind(token) == tok::l_paren || source_.kind(token) == tok::l_square;
    };
    while (!llvm::is_contained({tok::semi, tok::l_brace, tok::kw_try, tok::eof},
                               source_.kind(head.end)))
      head.end = (isOpening(head.end) ? context_.syntax.partnerOf(head.end) : head.end) + 1;
    return head;
  }

  /// Whether the lambdas get this attribute. Notes what else it means.
  bool admits(StringRef name) {
    name = plain(name);
    const bool isOwn = llvm::is_contained(ownCode, name) || name.starts_with("no_sanitize");
    machine_.staysApart |= isOwn || llvm::is_contained(neverInlined, name);
    return isOwn || llvm::is_contained(hints, name);
  }

  void readList(TokenRange list, TokenRange whole) {
    if (source_.kind(list.begin) == tok::kw_using)
      list.begin += 3;
    SmallVector<std::string> items;
    bool takesAll = true;
    for (TokenIndex token = list.begin; token < list.end; ++token) {
      if (source_.kind(token) == tok::comma)
        continue;
      if (source_.kind(token + 1) == tok::coloncolon)
        token += 2;
      const TokenIndex name = token;
      if (source_.kind(token + 1) == tok::l_paren)
        token = context_.syntax.partnerOf(token + 1);
      std::string item = source_.text(TokenRange{name, token + 1});
      seen_.insert(plain(source_.name(name)));
      // `target("default")` only picks one of several definitions.
      const bool isTaken = admits(source_.name(name)) && !StringRef(item).contains("\"default\"") &&
                           items_.insert(item).second;
      takesAll &= isTaken;
      if (isTaken)
        items.push_back(std::move(item));
    }
    if (!items.empty())
      add(takesAll && !whole.empty() ? context_.detached(whole)
                                     : "__attribute__((" + llvm::join(items, ", ") + "))");
  }

  void add(const Code &attribute) { machine_.attributes += " " + attribute; }

  const Context &context_;
  const Source &source_;
  Machine &machine_;
  llvm::StringSet<> seen_, items_;
};

/// Whether Clang allows only a coroutine, or a function marked as a wrapper, to return the type.
bool isOnlyForCoroutines(QualType type) {
  const Decl *record = type->getAsCXXRecordDecl();
  if (const auto *named = type->getAs<TemplateSpecializationType>(); named && !record)
    if (const TemplateDecl *family = named->getTemplateName().getAsTemplateDecl())
      record = family->getTemplatedDecl();
  return record && record->getMostRecentDecl()->hasAttr<CoroReturnTypeAttr>();
}

void markAsWrapper(Context &context) {
  const FunctionDecl &function = *context.coroutine.pattern;
  const NestedNameSpecifierLoc scope = function.getQualifierLoc();
  TokenIndex at = context.indexOf(scope ? scope.getBeginLoc() : function.getLocation());
  if (isLambdaCallOperator(&function)) {
    const SourceLocation close = function.getFunctionTypeLoc().getRParenLoc();
    at = close.isValid() ? context.indexOf(close) + 1
                         : context.syntax.partnerOf(context.indexOf(
                               cast<CXXMethodDecl>(function).getParent()->getLocation())) +
                               1;
  }
  context.edits.push_back({{at, at}, " " + Helper::Wrapper + " "});
}

} // namespace

void carryAttributes(Context &context, Machine &machine) {
  const FunctionDecl &function = *context.coroutine.pattern;
  Carrier carrier(context, machine);
  for (const FunctionDecl *declaration : function.redecls())
    if (!declaration->isImplicit() || declaration == &function)
      carrier.readTokens(*declaration);
  carrier.readPragmas(function);
  if (machine.staysApart)
    machine.inlinable = Inlinable::No;

  const auto returnsMarked = [](const FunctionDecl *version) {
    return isOnlyForCoroutines(version->getReturnType());
  };
  if (returnsMarked(&function) || llvm::any_of(context.coroutine.instances, returnsMarked))
    markAsWrapper(context);
}

std::vector<TokenRange> findPackedRanges(const Source &source) {
  std::vector<TokenRange> ranges;
  unsigned pushed = 0;
  bool isSet = false;
  for (const Event &event : source.transcript().events) {
    StringRef text = event.text;
    if (event.kind != Event::Kind::Pragma || !text.consume_front("pack"))
      continue;
    const bool wasPacked = isSet || pushed != 0;
    text = text.ltrim(" \t(");
    if (text.starts_with("push"))
      ++pushed;
    else if (text.starts_with("pop"))
      pushed -= pushed == 0 ? 0 : 1;
    else if (pushed == 0)
      isSet = !text.starts_with(")");
    if (wasPacked == (isSet || pushed != 0))
      continue;
    if (wasPacked)
      ranges.back().end = event.before;
    else
      ranges.push_back({event.before, source.size()});
  }
  return ranges;
}

void undoPacking(ArrayRef<TokenRange> packed, const Context &context, Machine &machine) {
  // A compiler reads the body of a member once its class is complete.
  TokenRange read = machine.body;
  for (const DeclContext *scope = context.coroutine.pattern; scope;
       scope = scope->getLexicalParent())
    if (const auto *record = dyn_cast<CXXRecordDecl>(scope); record && !record->isLambda())
      read.end = std::max(read.end, context.indexOf(record->getBraceRange().getEnd()));
  if (context.ast.getLangOpts().PackStruct != 0)
    machine.packing = Packing::ByFlag;
  else if (llvm::any_of(packed, [read](TokenRange range) { return range.overlaps(read); }))
    machine.packing = Packing::ByPragma;
  else
    return;

  if (!machine.takesPragmas)
    context.refuse({machine.origin, machine.origin + 1},
                   "a coroutine in a default initialiser cannot undo the packing of structs",
                   "move the coroutine into a function");
  for (const Slot &slot : machine.slots)
    if (machine.packing == Packing::ByFlag && slot.home == Slot::Home::Field &&
        slot.align > widestPacking)
      context.refuse(slot.origin, "with -fpack-struct, a frame cannot align this beyond 16 bytes",
                     "allocate it separately, or use '#pragma pack' in place of the flag");
}

} // namespace decoro
