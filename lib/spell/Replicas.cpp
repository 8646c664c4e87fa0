//===- Replicas.cpp - A constructor that takes its arguments as they lie --===//

#include "spell/Replicas.h"

#include "analysis/ByValue.h"
#include "analysis/Defaults.h"
#include "analysis/Moves.h"
#include "analysis/Sinks.h"
#include "compat/Ast.h"
#include "source/Transcript.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace decoro {
namespace {

/// The replica's template parameter.
constexpr const char *later = "decoro_later";

/// The constructor whose body runs, which for an inherited one is the base's.
const CXXConstructorDecl &targetOf(const CXXConstructorDecl &constructor) {
  return constructor.isInheritingConstructor()
             ? *constructor.getInheritedConstructor().getConstructor()
             : constructor;
}

/// Its declaration in the class as that is written.
const FunctionDecl *writtenAs(const FunctionDecl &constructor) {
  const FunctionDecl *pattern = constructor.getTemplateInstantiationPattern();
  return (pattern ? pattern : &constructor)->getFirstDecl();
}

bool mayBeByAddress(const ParmVarDecl *parameter) {
  const QualType type = parameter->getType().getNonPackExpansionType();
  return type->isDependentType() ? !isPointerOrReference(type) && !type->isMemberPointerType()
                                 : isPassedByAddress(type);
}

/// Whether a second copy of the code could differ from the first. It would name another function,
/// have its own closure types, or not move a thrown parameter that has become a reference.
bool differsWhenCopied(const Stmt *statement) {
  if (!statement)
    return false;
  if (const auto *thrown = dyn_cast<CXXThrowExpr>(statement); thrown && thrown->getSubExpr())
    if (const auto *name =
            dyn_cast<DeclRefExpr>(unparenthesized(operandAt(thrown->getSubExpr()).core));
        name && isa<ParmVarDecl>(name->getDecl()))
      return true;
  if (const auto *declaration = dyn_cast<DeclStmt>(statement))
    for (const Decl *decl : declaration->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl);
          variable ? !variable->hasLocalStorage()
                   : !isa<TypedefNameDecl, StaticAssertDecl, UsingDecl, UsingDirectiveDecl>(decl))
        return true;
  return isa<PredefinedExpr, LambdaExpr, BlockExpr, AsmStmt>(statement) ||
         llvm::any_of(statement->children(), differsWhenCopied);
}

/// Whether the constructor is defined in this instance, and a copy of it would do the same.
bool canBeCopied(const CXXConstructorDecl &constructor) {
  const auto *definition = cast_if_present<CXXConstructorDecl>(constructor.getDefinition());
  const auto differs = [](const Stmt *code) {
    return differsWhenCopied(code) || askedBy(code) == Asked::Function;
  };
  const auto isHarmless = [](const Attr *attribute) {
    return isa<WarnUnusedResultAttr, AlwaysInlineAttr, NoInlineAttr, NoThrowAttr>(attribute);
  };
  return definition && definition->getBody() && !definition->getPrimaryTemplate() &&
         !definition->isConsteval() && !isStandard(*definition) &&
         definition->getTemplateSpecializationKind() != TSK_ExplicitSpecialization &&
         llvm::all_of(definition->attrs(), isHarmless) && !differs(definition->getBody()) &&
         llvm::none_of(definition->inits(),
                       [&](const CXXCtorInitializer *each) { return differs(each->getInit()); });
}

/// Whether another constructor could be chosen for the tag and the arguments. One that has to
/// convert the tag is never the better match, unless it takes a list.
bool hasRival(const CXXConstructExpr &call, Sema &sema) {
  const CXXConstructorDecl &own = targetOf(*call.getConstructor());
  const unsigned count = call.getNumArgs() + 1;
  const auto isRival = [&](NamedDecl *found) {
    const auto *other =
        dyn_cast_if_present<CXXConstructorDecl>(found->getUnderlyingDecl()->getAsFunction());
    if (!other || other->getNumParams() == 0 ||
        targetOf(*other).getCanonicalDecl() == own.getCanonicalDecl())
      return false;
    // A class may inherit from another instance of its own template.
    if (writtenAs(*other) == writtenAs(own))
      return true;
    const QualType first =
        other->getParamDecl(0)->getType().getNonPackExpansionType().getNonReferenceType();
    if (QualType element; call.isListInitialization() && sema.isStdInitializerList(first, &element))
      return element->isDependentType() || element->isRecordType();
    return first->isTemplateTypeParmType() && other->getMinRequiredArguments() <= count &&
           (other->getNumParams() >= count || other->isVariadic() ||
            llvm::any_of(other->parameters(), std::mem_fn(&ParmVarDecl::isParameterPack)));
  };
  return llvm::any_of(sema.LookupConstructors(call.getConstructor()->getParent()), isRival);
}

/// It tells the replica from those that its class inherits, and is the same in every unit.
std::string numberOf(const FunctionDecl &declaration) {
  constexpr std::uint64_t limit = 1'000'000'000;
  const auto &record = *cast<CXXRecordDecl>(declaration.getDeclContext());
  const auto ordinal = std::distance(record.ctor_begin(), llvm::find(record.ctors(), &declaration));
  return std::to_string(
      llvm::xxh3_64bits(record.getQualifiedNameAsString() + "#" + std::to_string(ordinal)) % limit);
}

/// Writes the replica of one declaration.
class Copier {
public:
  Copier(const FunctionDecl &declaration, const Site &site)
      : declaration_(declaration), site_(site), source_(site.source),
        // A local class can have no member template, and no other unit can lack its members.
        isTemplate_(!cast<CXXRecordDecl>(declaration.getDeclContext())->isLocalClass()) {}

  std::optional<Edit> copy(const std::string &number) {
    const FunctionTypeLoc type = declaration_.getFunctionTypeLoc();
    if (!type || declaration_.getFriendObjectKind() != Decl::FOK_None ||
        declaration_.getDeclContext()->isExternCContext())
      return std::nullopt;
    const TokenIndex open = site_.indexOf(type.getLParenLoc());
    const std::optional<TokenRange> whole = findTokens(open);
    if (!whole || hasDirective(*whole) || !isInOutput(*whole) || asksForType(*whole))
      return std::nullopt;

    const TokenRange bracket{open, open + 1};
    std::vector<Replacement> changes{
        {bracket, bracket + withLater(Helper::ReplicaTag, number) + ", "}};
    for (const ParmVarDecl *parameter :
         llvm::make_filter_range(declaration_.parameters(), mayBeByAddress)) {
      const std::optional<TokenRange> tokens = typeTokensOf(*parameter);
      if (!tokens)
        return std::nullopt;
      changes.push_back({*tokens, parameter->getType()->isDependentType()
                                      ? withLater(Helper::Passed, *tokens) + " "
                                      : *tokens + Code(" &&")});
    }
    const TokenIndex inner = site_.indexOf(declaration_.getInnerLocStart());
    const TokenRange last{whole->end - 1, whole->end};
    const Code head = isTemplate_ ? "template <class " + Code(later) + "> " : Code();
    return Edit{.range = last,
                .code = last + Code::newLine() + Code::origin(whole->begin) +
                        TokenRange{whole->begin, inner} + head +
                        site_.splice({inner, whole->end}, changes),
                .isShared = true};
  }

private:
  Code withLater(Helper helper, const Code &first) const {
    return rooted(helper) + "<" + first + (isTemplate_ ? ", " + Code(later) : Code()) + ">";
  }

  /// Empty if the declaration has a second declarator.
  std::optional<TokenRange> findTokens(TokenIndex open) const {
    const TokenIndex begin = site_.indexOf(declaration_.getOuterLocStart());
    if (declaration_.doesThisDeclarationHaveABody())
      return TokenRange{begin, site_.indexOf(declaration_.getBody()->getEndLoc()) + 1};
    for (TokenIndex token = begin; source_.kind(token) != tok::comma;
         token = site_.syntax.partnerOf(token) + 1)
      if (source_.kind(token) == tok::semi && token > open)
        return TokenRange{begin, token + 1};
    return std::nullopt;
  }

  /// The printer writes a directive, or a use of `__COUNTER__`, only once.
  bool hasDirective(TokenRange range) const {
    const Transcript &transcript = source_.transcript();
    const MacroCall *first = transcript.callOf(range.begin);
    const MacroCall *last = transcript.callOf(range.end - 1);
    const EventIndex begin = first ? first->firstEvent : transcript.eventAfter(range.begin);
    const EventIndex end = last ? last->endEvent : transcript.eventAfter(range.end - 1);
    return llvm::any_of(
        ArrayRef(transcript.events).slice(begin, end - begin), [](const Event &event) {
          return event.kind != Event::Kind::Comment && event.kind != Event::Kind::Call;
        });
  }

  /// A header that is lowered alone cannot keep its users from reading another one first.
  bool isInOutput(TokenRange range) const {
    const SourceManager &sources = site_.ast.getSourceManager();
    const auto fileOf = [&](TokenIndex token) {
      return sources.getFileID(sources.getExpansionLoc(source_.location(token)));
    };
    return fileOf(range.begin) == fileOf(range.end - 1) &&
           (!site_.options.header || fileOf(range.begin) == sources.getMainFileID());
  }

  /// Whether a `decltype` could tell that a parameter has become a reference.
  bool asksForType(TokenRange range) const {
    const auto isChanged = [this](StringRef name) {
      return llvm::any_of(declaration_.parameters(), [name](const ParmVarDecl *parameter) {
        return parameter->getName() == name && mayBeByAddress(parameter);
      });
    };
    for (TokenIndex token = range.begin; token != range.end; ++token)
      if (llvm::is_contained({tok::kw_decltype, tok::kw_typeof}, source_.kind(token)) &&
          site_.mentions(TokenRange{token + 1, site_.syntax.partnerOf(token + 1)},
                         [&](StringRef name) { return name == "auto" || isChanged(name); }))
        return true;
    return false;
  }

  /// Empty unless the parameter is written as a type and then, perhaps, a name.
  std::optional<TokenRange> typeTokensOf(const ParmVarDecl &parameter) const {
    // An unnamed parameter has the place of the token after its type.
    const TokenIndex name = site_.indexOf(parameter.getLocation());
    const TokenRange tokens{site_.indexOf(parameter.getBeginLoc()),
                            name - (parameter.isParameterPack() ? 1 : 0)};
    const auto isBefore = [&](const Attr *attribute) {
      return isa<UnusedAttr>(attribute) &&
             (attribute->isInherited() || site_.indexOf(attribute->getLocation()) < tokens.begin);
    };
    const bool isEvident =
        !tokens.empty() && source_.kind(tokens.end - 1) != tok::l_paren &&
        (!parameter.isParameterPack() || source_.kind(tokens.end) == tok::ellipsis) &&
        (parameter.getIdentifier() ||
         llvm::is_contained({tok::comma, tok::r_paren, tok::equal}, source_.kind(name))) &&
        llvm::all_of(parameter.attrs(), isBefore);
    return isEvident ? std::optional(tokens) : std::nullopt;
  }

  const FunctionDecl &declaration_;
  const Site &site_;
  const Source &source_;
  const bool isTemplate_;
};

/// The declaration of the one constructor that every call chose, if each can choose its replica.
const FunctionDecl *commonConstructor(ArrayRef<Use> calls, const Site &site) {
  const FunctionDecl *common = nullptr;
  for (const Use &use : calls) {
    const auto &call = *cast<CXXConstructExpr>(use.core);
    const CXXConstructorDecl &target = targetOf(*call.getConstructor());
    // Nothing can be deduced from a replica's parameters.
    const bool isDeduced = isa_and_present<DeducedTemplateSpecializationType>(
        call.getType()->getContainedDeducedType());
    if (isDeduced || call.isStdInitListInitialization() || !canBeCopied(target) ||
        !canPassInPlace(*invocationOf(&call), site) || hasRival(call, site.sema) ||
        (common && common != writtenAs(target)))
      return nullptr;
    common = writtenAs(target);
  }
  return common;
}

} // namespace

std::optional<Replica> replicaFor(ArrayRef<Use> calls, const Site &site) {
  const FunctionDecl *first = commonConstructor(calls, site);
  if (!first || llvm::none_of(first->parameters(), mayBeByAddress))
    return std::nullopt;
  const std::string number = numberOf(*first);
  Replica replica{{}, Helper::ReplicaTag + "<" + number + ">()"};
  // A `const` that only the definition gives to a parameter would count, on a reference.
  const auto isSame = [&](const ParmVarDecl *one, const ParmVarDecl *other) {
    return !mayBeByAddress(one) || site.ast.hasSameType(one->getType(), other->getType());
  };
  for (const FunctionDecl *declaration : first->redecls()) {
    std::optional<Edit> edit = Copier(*declaration, site).copy(number);
    if (!edit || !llvm::all_of_zip(first->parameters(), declaration->parameters(), isSame))
      return std::nullopt;
    replica.edits.push_back(std::move(*edit));
  }
  return replica;
}

} // namespace decoro
