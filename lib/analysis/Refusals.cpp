//===- Refusals.cpp - What no lowering to C++17 can express ---------------===//

#include "analysis/Refusals.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace decoro {
namespace {

class Checker {
public:
  explicit Checker(const Body &body) : body_(body) {}

  /// `horizon` is the earliest token that can still run after `statement`.
  void checkWritten(const Stmt *statement, std::optional<TokenIndex> horizon) {
    if (!statement || isa<LambdaExpr>(statement))
      return;
    if (isSuspension(statement))
      return checkWritten(syntaxOf(cast<Expr>(statement)).operand.core, horizon);
    if (const auto *result = dyn_cast<CoreturnStmt>(statement))
      return checkWritten(result->getOperand(), horizon);
    if (!horizon && isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(statement))
      horizon = rangeOf(statement).begin;
    if (isa<IndirectGotoStmt>(statement))
      body_.refuse(rangeOf(statement), "a computed 'goto' cannot be lowered in a coroutine",
                   "use a 'switch'");
    if (const auto *call = dyn_cast<CallExpr>(statement))
      checkCall(*call, horizon);
    for (const Stmt *child : statement->children())
      checkWritten(child, horizon);
  }

  /// The runtime makes these calls, and is no friend of anything.
  void checkAccess(const FunctionDecl &instance) {
    const CoroutineBodyStmt &body = coroutineBody(instance);
    const Stmt *parts[] = {body.getPromiseDeclStmt(),
                           body.getInitSuspendStmt(),
                           body.getFinalSuspendStmt(),
                           body.getExceptionHandler(),
                           body.getFallthroughHandler(),
                           body.getAllocate(),
                           body.getDeallocate(),
                           body.getReturnValueInit(),
                           body.getReturnStmtOnAllocFailure()};
    for (const Stmt *part : parts)
      checkCallees(part, instance);
    checkAwaiters(body.getBody(), instance);
  }

  void checkClosure(const CXXMethodDecl &call) {
    if (call.isExplicitObjectMemberFunction() && call.getParent()->capture_size() != 0 &&
        !call.getParamDecl(0)->getType()->isReferenceType())
      body_.refuse(body_.source.rangeOf(call.getParamDecl(0)->getSourceRange()),
                   "a lambda coroutine that takes its closure by value cannot have captures",
                   "pass the captures as parameters");
    for (const FunctionDecl *instance : body_.coroutine.instances)
      if (call.isImplicitObjectMemberFunction())
        checkClosureUse(*instance);
  }

private:
  TokenRange rangeOf(const Stmt *statement) const {
    return body_.source.rangeOf(statement->getSourceRange());
  }
  TokenRange signature() const {
    const TokenIndex name = body_.indexOf(body_.coroutine.pattern->getLocation());
    return {name, name + 1};
  }

  void checkCall(const CallExpr &call, std::optional<TokenIndex> horizon) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || !callee->getIdentifier() || callee->getBuiltinID() == 0)
      return;
    const StringRef name = callee->getName();
    // The runtime has those that only reach a frame from outside.
    if (StringRef rest = name;
        rest.consume_front("__builtin_coro_") &&
        !llvm::is_contained<StringRef>({"resume", "destroy", "done", "promise"}, rest))
      body_.refuse(rangeOf(&call), "'" + name.str() + "' needs a native coroutine",
                   "use std::coroutine_handle");
    if (name != "alloca" && !name.starts_with("__builtin_alloca"))
      return;
    const TokenRange rest{horizon.value_or(rangeOf(&call).begin), body_.coroutine.body.end};
    if (body_.facts.suspensionsIn(rest) == 0)
      return;
    body_.refuse(rangeOf(&call), "memory from 'alloca' does not survive a suspension",
                 "use std::vector<char> and its data()");
    const TokenIndex keyword = body_.facts.firstSuspensionIn(rest);
    body_.note({keyword, keyword + 1}, "the coroutine suspends here");
  }

  void checkAwaiters(const Stmt *statement, const FunctionDecl &instance) {
    if (!statement || isa<LambdaExpr>(statement))
      return;
    if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(statement)) {
      checkCallees(suspension->getSuspendExpr(), instance);
      return checkAwaiters(syntaxOf(suspension).operand.core, instance);
    }
    if (const auto *result = dyn_cast<CoreturnStmt>(statement))
      return checkAwaiters(result->getOperand(), instance);
    for (const Stmt *child : statement->children())
      checkAwaiters(child, instance);
  }

  void checkCallees(const Stmt *statement, const FunctionDecl &instance) {
    if (!statement)
      return;
    const FunctionDecl *callee = nullptr;
    if (const auto *call = dyn_cast<CallExpr>(statement))
      callee = call->getDirectCallee();
    else if (const auto *construct = dyn_cast<CXXConstructExpr>(statement))
      callee = construct->getConstructor();
    if (callee && (callee->getAccess() == AS_private || callee->getAccess() == AS_protected) &&
        reported_.insert(callee->getLocation()).second)
      body_.refuse(signature(),
                   "'" + callee->getQualifiedNameAsString() +
                       "' is not public, and decoro's runtime has to call it",
                   "make it public", &instance);
    for (const Stmt *child : statement->children())
      checkCallees(child, instance);
  }

  /// The promise gets a stand-in for the closure, which is harmless unless it looks at it.
  void checkClosureUse(const FunctionDecl &instance) {
    const CXXRecordDecl *promise =
        coroutineBody(instance).getPromiseDecl()->getType()->getAsCXXRecordDecl();
    for (const Decl *member : promise->decls()) {
      const auto *generic = dyn_cast<FunctionTemplateDecl>(member);
      if (!generic || !isa<CXXConstructorDecl>(generic->getTemplatedDecl()))
        continue;
      const FunctionDecl *constructor = generic->getTemplatedDecl();
      if (const FunctionTemplateDecl *written = generic->getInstantiatedFromMemberTemplate())
        constructor = written->getTemplatedDecl();
      if (constructor->getNumParams() != instance.getNumParams() + 1 &&
          !(constructor->getNumParams() > 1 && constructor->parameters().back()->isParameterPack()))
        continue;
      const ParmVarDecl *first = constructor->getParamDecl(0);
      if (first->isReferenced() && !first->isParameterPack() &&
          first->getType().getNonReferenceType()->isTemplateTypeParmType() &&
          constructor->getNumParams() == instance.getNumParams() + 1 &&
          !constructor->parameters().back()->isParameterPack() &&
          reported_.insert(first->getLocation()).second)
        body_.refuse(signature(),
                     "the promise's constructor uses the closure of this lambda, which the "
                     "lambda's body cannot name",
                     "use a function object with an operator()", &instance);
    }
  }

  const Body &body_;
  llvm::DenseSet<SourceLocation> reported_;
};

} // namespace

void refuseUnsupported(const Body &body) {
  Checker checker(body);
  const FunctionDecl &pattern = *body.coroutine.pattern;
  checker.checkWritten(&writtenBody(pattern), std::nullopt);
  for (const FunctionDecl *instance : body.coroutine.instances)
    checker.checkAccess(*instance);
  if (isLambdaCallOperator(&pattern))
    checker.checkClosure(cast<CXXMethodDecl>(pattern));
}

} // namespace decoro
