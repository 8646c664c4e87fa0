//===- Statics.cpp - Static locals stay the function's own ----------------===//
//
// The linker joins the copies of an inline function's static by a name that includes the function
// round it. In the body's lambda it would have another name than a native unit gives it, and the
// lambda's visibility. So it is declared before the frame, as local classes are.
//
// One that has a constant initialiser and no destructor simply moves. Any other must still be
// initialised when control first passes it, so only its storage moves: see <decoro/statics.h>.
//
//   static Log log("name");   becomes   static decoro::once<Log> log_static;   // before the frame
//                                       if (decoro::first_pass pass{log_static}) { ... }
//
//===----------------------------------------------------------------------===//

#include "lower/preserve/Statics.h"

#include "analysis/Certainty.h"
#include "compat/Ast.h"
#include "compat/Containers.h"
#include "lower/preserve/NativeNames.h"
#include "source/Transcript.h"
#include "spell/Declarator.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

#include <deque>

using namespace clang;

namespace decoro {
namespace {

/// A statement that declares types, static variables, or constants that those may need.
struct Declaration {
  const DeclStmt *statement;
  TokenRange range;
  /// The end of the block that it stands directly in, or else its own.
  TokenIndex scopeEnd;
  /// Outside its arm of `if constexpr`, it might not compile.
  bool isConditional;
  /// A using-directive or the like comes before it, so its names may mean something else there.
  bool followsUsing;
  bool canMove = false, moves = false;
  SmallVector<Declaration *, 1> needs = {};

  /// It declares constants, which the body goes on declaring for itself.
  bool isCopied() const {
    return llvm::any_of(statement->decls(), [](const Decl *decl) {
      return isa<VarDecl>(decl) && cast<VarDecl>(decl)->hasLocalStorage();
    });
  }
};

class Collector : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Collector(const Context &context) : context_(context) {}

  std::deque<Declaration> declarations;

  bool TraverseLambdaExpr(const LambdaExpr *) override { return true; }
  bool TraverseCXXRecordDecl(const CXXRecordDecl *) override { return true; }
  bool TraverseIfStmt(const IfStmt *branch) override {
    const llvm::SaveAndRestore inner(isConditional_, isConditional_ || branch->isConstexpr());
    return ConstDynamicRecursiveASTVisitor::TraverseIfStmt(branch);
  }
  bool VisitCompoundStmt(const CompoundStmt *block) override {
    for (const Stmt *child : block->body())
      if (isa<DeclStmt>(child))
        scopeEnds_[child] = context_.indexOf(block->getRBracLoc());
    return true;
  }
  bool VisitDeclStmt(const DeclStmt *statement) override {
    const auto isMovableKind = [this](const Decl *decl) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      return variable ? (variable->isStaticLocal() && variable->getIdentifier()) ||
                            isPlainConstant(*variable)
                      : isa<TagDecl, TypedefNameDecl>(decl);
    };
    followsUsing_ |= llvm::any_of(
        statement->decls(),
        llvm::IsaPred<UsingDirectiveDecl, BaseUsingDecl, NamespaceAliasDecl, FunctionDecl>);
    TokenRange range = context_.source.rangeOf(statement->getSourceRange());
    if (!llvm::all_of(statement->decls(), isMovableKind) ||
        context_.source.kind(range.end - 1) != tok::semi)
      return true;
    range.begin = beginOfAttributes(range.begin);
    declarations.push_back({statement, range, lookupOr(scopeEnds_, statement, range.end),
                            isConditional_, followsUsing_});
    return true;
  }

private:
  bool isPlainConstant(const VarDecl &decl) const {
    return context_.variables.has(decl) && decl.getType()->isScalarType() &&
           context_.variables.of(decl).constant && !context_.variables.of(decl).escapes;
  }

  TokenIndex beginOfAttributes(TokenIndex token) const {
    const Source &source = context_.source;
    while (llvm::is_contained({tok::r_square, tok::r_paren}, source.kind(token - 1))) {
      const TokenIndex open = context_.syntax.partnerOf(token - 1);
      if (source.kind(open) == tok::l_square)
        token = open;
      else if (llvm::is_contained({tok::kw_alignas, tok::kw___attribute}, source.kind(open - 1)))
        token = open - 1;
      else
        break;
    }
    return token;
  }

  const Context &context_;
  llvm::DenseMap<const Stmt *, TokenIndex> scopeEnds_;
  bool isConditional_ = false, followsUsing_ = false;
};

/// Finds what a piece of code names.
class Names : public ConstDynamicRecursiveASTVisitor {
public:
  SmallVector<const Decl *> named;
  SmallVector<const DeclRefExpr *> uses;
  llvm::DenseSet<const Expr *> inDecltype;

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    uses.push_back(name);
    return add(name->getDecl());
  }
  bool VisitTagTypeLoc(TagTypeLoc type) override { return add(type.getDecl()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override { return add(aliasOf(type)); }
  bool VisitDecltypeTypeLoc(DecltypeTypeLoc type) override {
    inDecltype.insert(type.getUnderlyingExpr());
    return true;
  }

private:
  bool add(const Decl *decl) {
    named.push_back(decl);
    return true;
  }
};

bool runsNoCode(const VarDecl *version) {
  const Expr *init = version->getInit();
  const auto *construct = dyn_cast_if_present<CXXConstructExpr>(init);
  return !version->getType().isDestructedType() &&
         (!init ||
          (construct && construct->getNumArgs() == 0 && construct->getConstructor()->isTrivial()) ||
          (!init->isValueDependent() && version->hasConstantInitialization()));
}

class Hoister {
public:
  Hoister(Context &context, Machine &machine, std::deque<Declaration> declarations)
      : context_(context), machine_(machine), certainty_(context.variables.certainty),
        declarations_(std::move(declarations)) {
    body_.TraverseStmt(&writtenBody(*context.coroutine.pattern));
  }

  void run() {
    for (Declaration &declaration : declarations_) {
      SmallVector<const VarDecl *> variables;
      for (const Decl *decl : declaration.statement->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->isStaticLocal())
          variables.push_back(variable);
      declaration.canMove = canMove(declaration, variables);
      const bool isWanted = !variables.empty() ||
                            llvm::any_of(declaration.statement->decls(), llvm::IsaPred<TagDecl>);
      // A header may give it code to run, and under another name no native unit would share it.
      const bool isCertain = llvm::all_of(variables, [&](const VarDecl *each) {
        return staysConstant(*each) && (isFree(*each, declaration) || !nativeNamesOf(*each));
      });
      if (!variables.empty() && !(declaration.canMove && isCertain) &&
          moveStorage(declaration, variables))
        declaration.canMove = false;
      else if (declaration.canMove && isWanted)
        move(declaration);
      else
        llvm::for_each(variables, [this](const VarDecl *each) { checkStaysOne(*each); });
    }
    for (const auto &[variable, name, use] : redirections_)
      replaceUses(*variable, use, "decltype(" + name + ")", name);
  }

private:
  /// It stays in the lambda, which that flag would hide, and the variable with it.
  void checkStaysOne(const VarDecl &variable) const {
    if (context_.ast.getLangOpts().InlineVisibilityHidden &&
        variable.getVisibility() == DefaultVisibility &&
        !(variable.getType().isConstQualified() && needsNoPassing(&variable)))
      context_.refuse(context_.source.rangeOf(variable.getLocation()),
                      "with -fvisibility-inlines-hidden, each shared library would have its own "
                      "copy of this static",
                      "move it into a function that returns a reference to it");
  }

  /// Whether the name can be declared before the frame without changing what any name means.
  bool isFree(const NamedDecl &decl, const Declaration &declaration) const {
    if (!decl.getIdentifier())
      return true;
    const StringRef name = decl.getName();
    const FunctionDecl &function = *context_.coroutine.pattern;
    const TokenIndex start =
        std::min(context_.indexOf(function.getOuterLocStart()), machine_.origin);
    return name != runtimeNamespace && name != "std" &&
           llvm::none_of(llvm::seq(start, machine_.body.begin),
                         [&](TokenIndex token) { return context_.source.name(token) == name; }) &&
           !context_.variables.mentions(name, {machine_.body.begin, declaration.range.begin}) &&
           !context_.variables.mentions(name, {declaration.scopeEnd, machine_.body.end});
  }

  /// Whether all that `names` has from the body can move too. Adds that to `needs`.
  bool findNeeds(const Names &names, TokenRange own, SmallVectorImpl<Declaration *> &needs) {
    return llvm::all_of(names.named, [&](const Decl *decl) {
      if (!context_.coroutine.pattern->Encloses(decl->getDeclContext()) ||
          decl->isTemplateParameter())
        return true;
      const TokenIndex token = context_.indexOf(decl->getLocation());
      const auto home = llvm::find_if(
          declarations_, [token](const Declaration &each) { return each.range.contains(token); });
      if (own.contains(token))
        return true;
      if (home == declarations_.end() || !home->canMove)
        return false;
      needs.push_back(&*home);
      return true;
    });
  }

  /// Whether the tokens mean before the frame what they mean where they stand.
  bool meansTheSame(const Declaration &declaration, TokenRange tokens, StringRef own) const {
    const bool hasNames = llvm::any_of(llvm::seq(tokens.begin, tokens.end), [&](TokenIndex token) {
      return context_.source.kind(token) == tok::identifier && context_.source.name(token) != own;
    });
    const bool isUnsure = declaration.followsUsing ||
                          (declaration.isConditional && context_.coroutine.pattern->isTemplated());
    return !hasNames || !isUnsure;
  }

  bool followsPragma(const Declaration &declaration) const {
    const Transcript &transcript = context_.source.transcript();
    return llvm::any_of(
        llvm::seq(transcript.eventAfter(machine_.body.begin),
                  transcript.eventAfter(declaration.range.end - 1)),
        [&](EventIndex event) { return transcript.events[event].kind == Event::Kind::Pragma; });
  }

  bool needsNoPassing(const VarDecl *variable) const {
    const ArrayRef<const VarDecl *> versions = context_.facts.versionsOf(*variable);
    return variable->isConstexpr() || (!versions.empty() && llvm::all_of(versions, runsNoCode));
  }

  bool staysConstant(const VarDecl &variable) const {
    return llvm::all_of(context_.facts.versionsOf(variable), [this](const VarDecl *version) {
      return certainty_.ofType(version->getType()) && certainty_.ofExpression(version->getInit());
    });
  }

  bool canMove(Declaration &declaration, ArrayRef<const VarDecl *> variables) {
    for (const Decl *decl : declaration.statement->decls()) {
      const auto *tag = dyn_cast<TagDecl>(decl);
      const auto *enumeration = dyn_cast<EnumDecl>(decl);
      const auto isFreeHere = [&](const NamedDecl *each) { return isFree(*each, declaration); };
      if ((tag && (declaration.isCopied() || !tag->isThisDeclarationADefinition() ||
                   tag->getPreviousDecl())) ||
          (!llvm::is_contained(variables, decl) && !isFreeHere(cast<NamedDecl>(decl))) ||
          (enumeration && !llvm::all_of(enumeration->enumerators(), isFreeHere)))
        return false;
    }
    Names names;
    names.TraverseStmt(declaration.statement);
    // The operator of a literal such as `5s` is a name with no token of its own.
    const bool callsOperator = llvm::any_of(names.named, llvm::IsaPred<FunctionDecl>);
    return llvm::all_of(variables, [this](const VarDecl *each) { return needsNoPassing(each); }) &&
           meansTheSame(declaration, declaration.range,
                        variables.empty() ? "" : variables.front()->getName()) &&
           !(declaration.followsUsing && callsOperator) && !followsPragma(declaration) &&
           findNeeds(names, declaration.range, declaration.needs);
  }

  bool initializesMoved(TokenIndex token) const {
    return llvm::any_of(declarations_, [token](const Declaration &each) {
      return each.moves && each.range.contains(token) &&
             isa<VarDecl>(*each.statement->decl_begin());
    });
  }

  bool isInConstantExpression(const VarDecl &variable) const {
    return context_.variables.constantUses().contains(&variable);
  }

  /// The initialiser of a static that has moved gets `inMoved`, and so stays a constant.
  void replaceUses(const VarDecl &variable, const Code &use, const Code &type,
                   const std::string &inMoved) {
    llvm::DenseSet<TokenIndex> done;
    for (const DeclRefExpr *name : body_.uses) {
      if (name->getDecl() != &variable)
        continue;
      const TokenIndex token = context_.indexOf(name->getLocation());
      if (!done.insert(token).second)
        continue;
      if (body_.inDecltype.contains(name))
        context_.edits.push_back({{token - 2, token + 2}, type});
      else
        context_.edits.push_back(
            {{token, token + 1}, initializesMoved(token) ? Code(inMoved) : use});
    }
  }

  /// Gives a variable that moves another name if it needs one, and lets a native one come first.
  void redirect(const VarDecl &variable, const Declaration &declaration) {
    std::string name = variable.getName().str();
    if (!isFree(variable, declaration)) {
      name = context_.freshName(name);
      const TokenIndex token = context_.indexOf(variable.getLocation());
      context_.edits.push_back({{token, token + 1}, name});
    }
    Code use = name;
    if (!variable.isUsableInConstantExpressions(context_.ast) &&
        !isInConstantExpression(variable) && !context_.ast.getLangOpts().CUDA)
      if (const std::optional<NativeNames> names = nativeNamesOf(variable))
        use = Helper::NativeOr + "(" + findFolded(variable, *names) + ", " + name + ")";
    if (use != Code(variable.getName().str()))
      redirections_.push_back({&variable, name, use});
  }

  void move(Declaration &declaration) {
    if (std::exchange(declaration.moves, true))
      return;
    for (Declaration *needed : declaration.needs)
      move(*needed);
    for (const Decl *decl : declaration.statement->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->isStaticLocal())
        redirect(*variable, declaration);
    const TokenRange range = declaration.range;
    machine_.preamble.push_back(
        Code::note("Here it belongs to the function, and is the same in every unit.") +
        TokenRange{range.begin, range.end - 1} + ";");
    if (!declaration.isCopied())
      context_.edits.push_back({range, declaration.scopeEnd == range.end ? ";" : ""});
  }

  std::optional<Code> typeOf(const VarDecl &variable, const Declarator &declarator,
                             const Declaration &declaration,
                             SmallVectorImpl<Declaration *> &needs) {
    const TypeLoc written = variable.getTypeSourceInfo()->getTypeLoc();
    Names names;
    names.TraverseTypeLoc(written);
    if (!written.getType()->getContainedDeducedType() &&
        !written.getType()->isIncompleteArrayType() &&
        meansTheSame(declaration, context_.source.rangeOf(written.getSourceRange()),
                     variable.getName()) &&
        findNeeds(names, {}, needs))
      return declarator.type();
    return context_.speller.spell(variable.getType());
  }

  bool canBuild(const VarDecl &variable, const Declarator &declarator) const {
    const auto isOrdinary = [&](const VarDecl *version) {
      const CXXRecordDecl *record =
          version->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      const CXXDestructorDecl *destructor = record ? record->getDestructor() : nullptr;
      return !extendsTemporary(version->getInit()) &&
             !version->isUsableInConstantExpressions(context_.ast) &&
             (!destructor || destructor->getAccess() == AS_public) &&
             (!version->getType()->isReferenceType() || declarator.form == Declarator::Form::Copy);
    };
    const bool mayBeConstant = variable.getType().isConstQualified() && variable.getInit() &&
                               variable.getInit()->isValueDependent() &&
                               context_.coroutine.instances.empty();
    return !variable.isConstexpr() && !mayBeConstant && !isInConstantExpression(variable) &&
           llvm::all_of(variable.attrs(), llvm::IsaPred<UnusedAttr>) &&
           llvm::all_of(context_.facts.versionsOf(variable), isOrdinary);
  }

  /// Declares the address that a unit built by GCC may have for the variable, and returns its name.
  std::string findFolded(const VarDecl &variable, const NativeNames &names) {
    std::string address = context_.freshName(variable.getName().str() + "_native");
    machine_.preamble.push_back(
        Code::note(
            "A unit that GCC has compiled natively would have it under one of these names.") +
        Helper::FindFolded + "(" + address + ", " + names.standard + ", \"" + names.olderGcc +
        "\", \"" + names.newerGcc + "\");");
    return address;
  }

  /// Declares the storage before the frame, and returns the statement that initialises it.
  Code declareStorage(const VarDecl &variable, const Declarator &declarator, const Code &type) {
    const bool isShared = variable.getTLSKind() == VarDecl::TLS_None;
    const std::string storage = isShared ? "static " : "static thread_local ";
    const std::string name = context_.freshName(variable.getName().str() + "_static");
    Code natives;
    if (const std::optional<NativeNames> names = nativeNamesOf(variable)) {
      machine_.preamble.push_back(Code::note("A native unit may have defined the variable.") +
                                  Helper::FindNative + "(" + names->standard + ");");
      natives = "{" + Helper::FoundNative + "(" + names->standard + "), " +
                findFolded(variable, *names) + "}";
    }
    machine_.preamble.push_back(
        Code::note("Here it belongs to the function, and is the same in every unit.") + storage +
        Helper::Once + "<" + type + (isShared ? "> " : ", false> ") + name + natives + ";");
    const Code declared = Helper::Declared + "<decltype(" + name + ")>";
    replaceUses(variable, "(*" + name + ")", declared, "");

    const Code room = name + "." + Helper::Room + "()";
    const Code at = "::new (" + room + "." + Helper::Storage + "()) ";
    const Code value = declarator.initializer;
    Code build;
    if (variable.getType()->isArrayType())
      build = at + Helper::ArrayIn + "<decltype(" + name + ")>" +
              (value.empty() ? "()" : "{" + value + "}");
    else if (declarator.form == Declarator::Form::Copy)
      build = room + "." + Helper::Build + "([&]() -> " + declared + " { return " + value + "; })";
    else
      build = at + declared + (value.empty() ? "()" : value);
    const std::string pass = context_.freshName("pass");
    return "if (" + Helper::FirstPass + " " + pass + "{" + name + "}) { " + build + "; " + storage +
           Helper::AtExit + "<" + declared + "> " + context_.freshName("end") + "{" + room + "}; " +
           pass + "." + Helper::Finish + "(); }";
  }

  /// Returns whether it could.
  bool moveStorage(Declaration &declaration, ArrayRef<const VarDecl *> variables) {
    if (context_.ast.getLangOpts().CUDA || context_.facts.jumpsIn(declaration.range) ||
        !llvm::all_of(declaration.statement->decls(), llvm::IsaPred<VarDecl>) ||
        !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::colon},
                            context_.source.kind(declaration.range.begin - 1)))
      return false;
    const std::vector<Declarator> declarators =
        declaratorsOf(variables, declaration.range.begin, context_);
    std::vector<Code> types;
    SmallVector<Declaration *, 1> needs;
    for (const auto &[variable, declarator] : llvm::zip(variables, declarators)) {
      std::optional<Code> type = typeOf(*variable, declarator, declaration, needs);
      if (!type || !canBuild(*variable, declarator))
        return false;
      types.push_back(std::move(*type));
    }
    for (Declaration *needed : needs)
      move(*needed);
    Code code;
    for (const auto &[variable, declarator, type] : llvm::zip(variables, declarators, types))
      code += (code.empty() ? "" : " ") + declareStorage(*variable, declarator, type);
    context_.edits.push_back({declaration.range, std::move(code)});
    return true;
  }

  Context &context_;
  Machine &machine_;
  const Certainty &certainty_;
  std::deque<Declaration> declarations_;
  Names body_;
  struct Redirection {
    const VarDecl *variable;
    std::string name;
    Code use;
  };
  std::vector<Redirection> redirections_;
};

} // namespace

void hoistStatics(Context &context, Machine &machine) {
  const FunctionDecl &function = *context.coroutine.pattern;
  if (!machine.variesByUnit || !function.isExternallyVisible())
    return;
  Collector collector(context);
  collector.TraverseStmt(&writtenBody(function));
  if (!collector.declarations.empty())
    Hoister(context, machine, std::move(collector.declarations)).run();
}

} // namespace decoro
