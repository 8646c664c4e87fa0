//===- Meanings.cpp - Text that would mean something else once lowered ----===//

#include "lower/Meanings.h"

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
    for (const LambdaCapture &capture : lambda->captures())
      if (capture.capturesVariable() && context_.replacements.contains(capture.getCapturedVar()))
        context_.refuse(context_.rangeOf(lambda),
                        "this lambda captures a variable whose declaration a jump passes",
                        "declare the variable before the jump, or give it another name");
    const llvm::SaveAndRestore inner(function_,
                                     static_cast<const FunctionDecl *>(lambda->getCallOperator()));
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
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
        found != context_.replacements.end())
      replace(context_.rangeOf(name), found->second);
    return true;
  }

  bool VisitPredefinedExpr(const PredefinedExpr *predefined) override {
    const SourceLocation location = predefined->getLocation();
    // assert() is left whole, so that NDEBUG still decides. Its message then names the lambda too.
    if (function_ || (location.isMacroID() && context_.source.preprocessor().getImmediateMacroName(
                                                  location) == "__ASSERT_FUNCTION"))
      return true;
    const TokenIndex token = context_.indexOf(location);
    const std::string keyword = context_.source.spelling(token);
    std::string &alias = functionNames_[keyword];
    if (alias.empty()) {
      alias = context_.freshName("function_name");
      machine_.preamble.emplace_back("static constexpr auto &" + alias + " = " + keyword + ";");
    }
    replace({token, token + 1}, alias);
    return true;
  }

private:
  const Code *declaredTypeOf(const Expr *expr) const {
    const auto *name = dyn_cast<DeclRefExpr>(expr);
    const auto found = context_.declaredTypes.find(name ? name->getDecl() : nullptr);
    return found == context_.declaredTypes.end() ? nullptr : &found->second;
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
    if (edited_.insert(at).second)
      context_.edits.push_back({{at, at}, " DECORO_ONE_COPY "});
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
  llvm::DenseSet<TokenIndex> edited_;
  llvm::StringMap<std::string> functionNames_;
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
    return context.standard("move(") + written + ")";
  const auto declared = context.declaredTypes.find(variable);
  return "static_cast<" + context.runtime("movable<") +
         (declared == context.declaredTypes.end() ? "decltype(" + written + ")"
                                                  : declared->second) +
         ">>(" + written + ")";
}

void preserveMeanings(Context &context, Machine &machine) {
  // Of two edits of the same tokens the later is the outer, and these go inside any other.
  const Edits others = std::exchange(context.edits, {});
  for (const TokenRange call : context.facts.unevaluatedSuspensions())
    context.edits.push_back({call, "0"});
  Preserver(context, machine).TraverseStmt(&writtenBody(*context.coroutine.pattern));
  llvm::append_range(context.edits, others);
}

} // namespace decoro
