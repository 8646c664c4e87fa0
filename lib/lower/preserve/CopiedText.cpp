//===- CopiedText.cpp - Copied text that would now mean something else --===//

#include "lower/preserve/CopiedText.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

class Preserver : public ConstDynamicRecursiveASTVisitor {
public:
  Preserver(Context &context, Machine &machine) : context_(context), machine_(machine) {}

  bool TraverseDecl(const Decl *decl) override {
    const auto *function = dyn_cast_if_present<FunctionDecl>(decl);
    const llvm::SaveAndRestore inner(function_, function ? function : function_);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
  }

  bool TraverseLambdaExpr(const LambdaExpr *lambda) override {
    const llvm::SaveAndRestore outside(recaptured_);
    if (!function_ && !context_.replacements.empty())
      recapture(*lambda);
    captureThisFirst(*lambda);
    const llvm::SaveAndRestore around(enclosing_, function_);
    const llvm::SaveAndRestore inner(function_,
                                     static_cast<const FunctionDecl *>(lambda->getCallOperator()));
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
  }

  bool TraverseLambdaCapture(const LambdaExpr *lambda, const LambdaCapture *capture,
                             const Expr *init) override {
    const llvm::SaveAndRestore outside(function_, enclosing_);
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaCapture(lambda, capture, init);
  }

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc type) override {
    if (const Code *declared = declaredTypeOf(type.getUnderlyingExpr())) {
      const TokenIndex name = context_.indexOf(type.getUnderlyingExpr()->getBeginLoc());
      replace({name - 2, name + 2}, *declared);
    }
    return true;
  }

  bool VisitVarDecl(const VarDecl *variable) override {
    const AutoType *placeholder = variable->getType()->getContainedAutoType();
    if (placeholder && placeholder->isDecltypeAuto() && variable->getInit())
      castToDeclared(operandAt(variable->getInit()).core);
    if (variable->isStaticLocal() && !variable->isConstexpr() && machine_.variesByUnit)
      keepOneCopy();
    return true;
  }

  bool VisitReturnStmt(const ReturnStmt *statement) override {
    const AutoType *placeholder =
        function_ ? function_->getDeclaredReturnType()->getContainedAutoType() : nullptr;
    if (placeholder && placeholder->isDecltypeAuto() && statement->getRetValue())
      castToDeclared(operandAt(statement->getRetValue()).core);
    return true;
  }

  bool VisitCXXThrowExpr(const CXXThrowExpr *thrown) override {
    if (function_ || !thrown->getSubExpr() || !thrown->isThrownVariableInScope())
      return true;
    const Expr *operand = operandAt(thrown->getSubExpr()).core;
    if (const auto moved = implicitMove(*operand, context_))
      replace(context_.rangeOf(operand), *moved);
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    if (const auto found = context_.replacements.find(name->getDecl());
        found != context_.replacements.end() &&
        !(name->refersToEnclosingVariableOrCapture() && recaptured_.contains(name->getDecl())))
      replace(context_.rangeOf(name), found->second);
    return true;
  }

  bool VisitPredefinedExpr(const PredefinedExpr *predefined) override {
    const SourceLocation location = predefined->getLocation();
    const bool isAssertion =
        location.isMacroID() &&
        context_.source.preprocessor().getImmediateMacroName(location) == "__ASSERT_FUNCTION";
    hasInnerAssertion_ |= isAssertion && function_;
    if (!function_ && isAssertion)
      assertions_.push_back(context_.indexOf(location));
    else if (!function_)
      nameFunctionAt(context_.indexOf(location));
    return true;
  }

  /// glibc's assert() is left whole, so that NDEBUG still decides, and the function that it calls
  /// is given the name. That would rename the assertions of a lambda too.
  void nameAssertions() {
    if (hasInnerAssertion_)
      for (const TokenIndex token : assertions_)
        nameFunctionAt(token);
    else if (!assertions_.empty())
      machine_.preamble.push_back(Code::note("A failed assert() names the coroutine.") +
                                  Helper::NameAssertions);
  }

private:
  void nameFunctionAt(TokenIndex token) {
    const std::string keyword = context_.source.spelling(token);
    std::string &alias = functionNames_[keyword];
    if (alias.empty()) {
      alias = context_.freshName("function_name");
      machine_.preamble.emplace_back("static constexpr auto &" + alias + " = " + keyword + ";");
    }
    replace({token, token + 1}, alias);
  }

  const Code *declaredTypeOf(const Expr *expr) const {
    const auto *name = dyn_cast<DeclRefExpr>(expr);
    const auto found = context_.declaredTypes.find(name ? name->getDecl() : nullptr);
    return found == context_.declaredTypes.end() ? nullptr : &found->second;
  }

  /// A variable whose name is replaced gets it back in a lambda, as an init-capture.
  void recapture(const LambdaExpr &lambda) {
    const auto initCapture = [&](const ValueDecl &variable, bool copies) {
      if (copies && variable.getType()->isArrayType())
        context_.refuse(context_.rangeOf(&lambda),
                        "this lambda copies an array whose declaration a jump passes",
                        "declare the array before the jump, or give it another name");
      return variable.getName().str() + " = " + context_.replacements.lookup(&variable);
    };
    for (const LambdaCapture &capture : lambda.explicit_captures())
      if (capture.capturesVariable() && context_.replacements.contains(capture.getCapturedVar())) {
        const TokenIndex name = context_.indexOf(capture.getLocation());
        recaptured_.insert(capture.getCapturedVar());
        replace({name, name + 1},
                initCapture(*capture.getCapturedVar(), capture.getCaptureKind() == LCK_ByCopy));
      }
    if (lambda.getCaptureDefault() == LCD_None)
      return;
    // In a template the implicit captures are not known yet.
    const bool copies = lambda.getCaptureDefault() == LCD_ByCopy;
    Code added;
    for (SmallVector<const Stmt *> open{lambda.getBody()}; !open.empty();) {
      const Stmt *statement = open.pop_back_val();
      if (statement)
        llvm::append_range(open, statement->children());
      if (const auto *name = dyn_cast_if_present<DeclRefExpr>(statement);
          name && context_.replacements.contains(name->getDecl()) &&
          recaptured_.insert(name->getDecl()).second)
        added += (copies ? ", " : ", &") + initCapture(*name->getDecl(), copies);
    }
    if (const TokenIndex mode = context_.indexOf(lambda.getCaptureDefaultLoc()); !added.empty())
      replace({mode, mode + 1}, (copies ? "=" : "&") + added);
  }

  /// For `[*this]`, Clang 22 copies the object into the generated lambdas round it too, unless they
  /// have already captured the pointer.
  void captureThisFirst(const LambdaExpr &lambda) {
    for (const LambdaCapture &capture : lambda.explicit_captures())
      if (capture.getCaptureKind() == LCK_StarThis) {
        const TokenIndex at = context_.indexOf(capture.getLocation());
        const TokenIndex star = context_.source.kind(at) == tok::star ? at : at - 1;
        replace({star, star + 1},
                context_.freshName("original") + " = " + Helper::Lvalue + "(this), *");
      }
  }

  /// Each unit's lowering of a template has static locals of its own. If the function is never
  /// inlined, only those of the definition that the linker keeps are used.
  void keepOneCopy() {
    const FunctionDecl &function = *context_.coroutine.pattern;
    // Before the return type, the attribute would be copied with it into the frame's base.
    const NestedNameSpecifierLoc scope = function.getQualifierLoc();
    const TokenIndex at =
        isLambdaCallOperator(&function)
            ? afterLambdaParameters(function)
            : context_.indexOf(scope ? scope.getBeginLoc() : function.getLocation());
    if (!edited_.insert(at).second)
      return;
    TokenIndex arrow = at;
    while (isLambdaCallOperator(&function) && context_.source.kind(arrow) != tok::arrow)
      arrow = context_.syntax.partnerOf(arrow) + 1;
    context_.edits.push_back(
        {{at, at}, arrow == at ? " " + Helper::OneCopy + " " : " " + Helper::OneCopyBefore + " "});
    if (arrow != at)
      context_.edits.push_back({{arrow, arrow}, " " + Helper::OneCopyAfter + " "});
  }

  TokenIndex afterLambdaParameters(const FunctionDecl &call) const {
    const SourceLocation close = call.getFunctionTypeLoc().getRParenLoc();
    return close.isValid() ? context_.indexOf(close) + 1
                           : context_.syntax.partnerOf(context_.indexOf(
                                 cast<CXXMethodDecl>(call).getParent()->getLocation())) +
                                 1;
  }

  void castToDeclared(const Expr *core) {
    if (const Code *declared = declaredTypeOf(core)) {
      const TokenRange name = context_.rangeOf(core);
      replace(name, "static_cast<" + *declared + ">(" + name + ")");
    }
  }

  void replace(TokenRange range, Code code) {
    if (edited_.insert(range.begin).second)
      context_.edits.push_back({range, std::move(code)});
  }

  Context &context_;
  Machine &machine_;
  /// The lambda or local member function being visited, if any.
  const FunctionDecl *function_ = nullptr;
  /// The one round that lambda, which evaluates its captures.
  const FunctionDecl *enclosing_ = nullptr;
  llvm::DenseSet<const ValueDecl *> recaptured_;
  llvm::DenseSet<TokenIndex> edited_;
  llvm::StringMap<std::string> functionNames_;
  std::vector<TokenIndex> assertions_;
  bool hasInnerAssertion_ = false;
};

} // namespace

std::optional<Code> implicitMove(const Expr &operand, const Context &context) {
  const auto *name = dyn_cast<DeclRefExpr>(operand.IgnoreParenImpCasts());
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable || !variable->hasLocalStorage() || name->refersToEnclosingVariableOrCapture() ||
      variable->getDeclContext() != context.coroutine.pattern)
    return std::nullopt;
  const QualType type = variable->getType();
  const Code written = context.rangeOf(name);
  if (type->isLValueReferenceType() || type.getNonReferenceType().isVolatileQualified())
    return std::nullopt;
  if (!type->isDependentType())
    return Helper::Move + "(" + written + ")";
  const auto declared = context.declaredTypes.find(variable);
  return "static_cast<" + Helper::Movable + "<" +
         (declared == context.declaredTypes.end() ? "decltype(" + written + ")"
                                                  : declared->second) +
         ">>(" + written + ")";
}

void standInForLocals(Context &context) {
  for (const auto &[decl, tokens] : context.variables.constantUses()) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (variable && !context.variables.has(*variable))
      continue;
    const auto declared = context.declaredTypes.find(decl);
    const bool isReference = !variable || (variable->getType()->isReferenceType() &&
                                           !context.variables.of(*variable).constant);
    Code code = context.twins.lookup(variable);
    if (code.empty() && (isReference || declared != context.declaredTypes.end()))
      code = Helper::StandIn + "<" +
             (declared == context.declaredTypes.end() || decl->isParameterPack()
                  ? "decltype(" + decl->getName().str() + ")"
                  : declared->second) +
             ">()";
    if (!code.empty())
      for (const TokenIndex token : tokens)
        context.edits.push_back({{token, token + 1}, code});
  }
}

void adaptCopiedText(Context &context, Machine &machine) {
  // Of two edits of the same tokens the later is the outer, and these go inside any other.
  const Edits others = std::exchange(context.edits, {});
  for (const TokenRange call : context.facts.unevaluatedSuspensions())
    context.edits.push_back({call, "0"});
  Preserver preserver(context, machine);
  preserver.TraverseStmt(&writtenBody(*context.coroutine.pattern));
  preserver.nameAssertions();
  llvm::append_range(context.edits, others);
}

} // namespace decoro
