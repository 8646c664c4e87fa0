//===- Lifetimes.cpp - Warnings of objects that die before a coroutine is done with them ------===//
#include "warn/Lifetimes.h"

#include "compat/Containers.h"
#include "warn/Reporter.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace decoro {
namespace warn {

void Reporter::report(Warning warning, const Expr &culprit, const Twine &message,
                      const Stmt &evidence, const Twine &note, const Twine &fix) {
  const SourceLocation where = culprit.getBeginLoc();
  const SourceManager &sources = ast_.getSourceManager();
  if (llvm::is_contained(options_.silenced, warning) || where.isInvalid() ||
      sources.isInSystemHeader(where) || !seen_.insert(where).second)
    return;
  DiagnosticsEngine &diagnostics = ast_.getDiagnostics();
  const unsigned noteId = diagnostics.getCustomDiagID(DiagnosticsEngine::Note, "%0");
  diagnostics.Report(where,
                     diagnostics.getCustomDiagID(DiagnosticsEngine::Warning, "%0 [--no-warn=%1]"))
      << message.str() << nameOf(warning) << culprit.getSourceRange();
  diagnostics.Report(evidence.getBeginLoc(), noteId) << note.str() << evidence.getSourceRange();
  diagnostics.Report(where, noteId) << ("to fix this, " + fix).str();
}

Call callAt(const Stmt *statement) {
  Call call;
  if (const auto *construction = dyn_cast_if_present<CXXConstructExpr>(statement)) {
    call = {construction->getConstructor(),
            nullptr,
            {construction->getArgs(), construction->getNumArgs()}};
  } else if (const auto *written = dyn_cast_if_present<CallExpr>(statement)) {
    call = {written->getDirectCallee(), nullptr, {written->getArgs(), written->getNumArgs()}};
    const auto *method = dyn_cast_if_present<CXXMethodDecl>(call.callee);
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(written))
      call.object = member->getImplicitObjectArgument();
    else if (isa<CXXOperatorCallExpr>(written) && method &&
             !method->isExplicitObjectMemberFunction())
      call.object = takeFirst(call.arguments);
  }
  if (!call.callee)
    return {};
  if (const FunctionDecl *definition = call.callee->getDefinition())
    call.callee = definition;
  call.arguments = call.arguments.take_front(call.callee->getNumParams());
  return call;
}

bool isStandard(const FunctionDecl *function, ArrayRef<StringRef> names) {
  return function && function->getIdentifier() && llvm::is_contained(names, function->getName()) &&
         function->getEnclosingNamespaceContext()->isStdNamespace();
}

const Expr *wholeObjectOf(const Expr *place) {
  place = place->IgnoreParens();
  const Call call = callAt(place);
  const auto *member = dyn_cast<MemberExpr>(place);
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(place))
    return wholeObjectOf(omitted->getExpr());
  if (const auto *full = dyn_cast<FullExpr>(place))
    return wholeObjectOf(full->getSubExpr());
  if (const auto *conversion = dyn_cast<CastExpr>(place);
      conversion && llvm::is_contained({CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                                       conversion->getCastKind()))
    return wholeObjectOf(conversion->getSubExpr());
  if (field && !member->isArrow() && !field->getType()->isReferenceType())
    return wholeObjectOf(member->getBase());
  if (isStandard(call.callee, {"move", "forward", "as_const"}) && call.arguments.size() == 1)
    return wholeObjectOf(call.arguments[0]);
  return place;
}

void forEachEvaluated(const Stmt *statement, llvm::function_ref<void(const Stmt &)> visit) {
  if (!statement || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement))
    return;
  if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(statement))
    forEachEvaluated(suspension->getCommonExpr(), visit);
  else if (const auto *result = dyn_cast<CoreturnStmt>(statement))
    forEachEvaluated(result->getOperand(), visit);
  else if (const auto *lambda = dyn_cast<LambdaExpr>(statement))
    for (const Expr *capture : lambda->capture_inits())
      forEachEvaluated(capture, visit);
  else
    for (const Stmt *child : statement->children())
      forEachEvaluated(child, visit);
  visit(*statement);
}

} // namespace warn

void warnOfLifetimes(ASTContext &ast, ArrayRef<Coroutine> coroutines, const Options &options) {
  if (coroutines.empty())
    return;
  warn::Reporter reporter(ast, options);
  warn::checkTemporaries(ast, reporter);
}

} // namespace decoro
