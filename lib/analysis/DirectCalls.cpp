//===- DirectCalls.cpp - Whether a transfer may be an ordinary call -------===//
//
// A transfer differs from a call in three ways.
//
//   - What the callee's unhandled_exception() throws goes to the resumer, and not to the caller.
//   - During an await_suspend(), anything may resume or destroy either frame, and make a new one at
//     its address. A *passive* one only reads and writes memory, so the handle that it returns
//     means what it meant before.
//   - The caller's stack is given back first.
//
//===----------------------------------------------------------------------===//

#include "analysis/DirectCalls.h"

#include "analysis/Ownership.h"
#include "analysis/Syntax.h"
#include "compat/Ast.h"
#include "find/Coroutines.h"

using namespace clang;

namespace decoro {
namespace {

/// How many calls deep the proofs follow.
constexpr unsigned callLimit = 6;
/// The most bytes of objects that a caller may keep on the stack during the call.
constexpr std::uint64_t stackLimit = 4096;

bool isNamed(const FunctionDecl &function, std::initializer_list<StringRef> names) {
  return function.getIdentifier() && llvm::is_contained(names, function.getName());
}

bool isKnownPassive(const FunctionDecl &function) {
  if (function.isNoReturn() || function.isTrivial() || isNamed(function, {"__builtin_expect"}))
    return true;
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function))
    return isCoroutineHandle(typeOfTag(*method->getParent())) &&
           !isNamed(function, {"resume", "destroy"}) && function.getOverloadedOperator() != OO_Call;
  return function.isInStdNamespace() &&
         (isNamed(function, {"move", "forward", "addressof", "noop_coroutine"}) ||
          (function.getOverloadedOperator() == OO_EqualEqual &&
           isCoroutineHandle(function.getParamDecl(0)->getType())));
}

bool isPassive(const FunctionDecl *function, Evidence &read, unsigned depth = 0);

bool isPassive(const Stmt *statement, Evidence &read, unsigned depth) {
  if (!statement)
    return true;
  const auto *expr = dyn_cast<Expr>(statement);
  if (isa<AtomicExpr, AsmStmt, CXXNewExpr, CXXDeleteExpr, CXXBindTemporaryExpr, CXXDefaultArgExpr,
          CXXDefaultInitExpr, CXXInheritedCtorInitExpr>(statement) ||
      (expr && (expr->getType().isVolatileQualified() || expr->getType()->isAtomicType())))
    return false;
  if (const auto *call = dyn_cast<CallExpr>(statement);
      call && !isPassive(call->getDirectCallee(), read, depth))
    return false;
  if (const auto *built = dyn_cast<CXXConstructExpr>(statement);
      built &&
      (built->getType().isDestructedType() || !isPassive(built->getConstructor(), read, depth)))
    return false;
  if (const auto *declaration = dyn_cast<DeclStmt>(statement))
    for (const Decl *decl : declaration->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl);
          variable && (variable->getType().isDestructedType() || variable->hasAttr<CleanupAttr>()))
        return false;
  return llvm::all_of(statement->children(),
                      [&](const Stmt *child) { return isPassive(child, read, depth); });
}

bool isPassive(const FunctionDecl *function, Evidence &read, unsigned depth) {
  if (function && isKnownPassive(*function))
    return true;
  const FunctionDecl *definition = certainDefinitionOf(function, read);
  if (!definition || depth == callLimit)
    return false;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer *each : constructor->inits())
      if (!isPassive(each->getInit(), read, depth + 1))
        return false;
  return isPassive(definition->getBody(), read, depth + 1);
}

bool transfersPassively(const Expr *suspension, Evidence &read) {
  const auto *call = cast_if_present<CallExpr>(awaiterCallOf(suspension, "await_suspend"));
  return call && isCoroutineHandle(call->getType()) && call->getNumArgs() == 1 &&
         isCoroutineHandle(call->getArg(0)->getType()) && isPassive(call->getDirectCallee(), read);
}

/// Putting an exception_ptr into a std::variant or a std::optional is not declared `noexcept`.
bool storesException(const CallExpr &call) {
  const auto *method = dyn_cast<CXXMethodDecl>(call.getDirectCallee());
  const CXXRecordDecl *argument =
      call.getNumArgs() == 1 ? call.getArg(0)->getType()->getAsCXXRecordDecl() : nullptr;
  return method && isStandard(*method) && isNamed(*method, {"emplace"}) && argument &&
         llvm::is_contained({"variant", "optional"}, method->getParent()->getName()) &&
         isStandard(*argument) && argument->getName() == "exception_ptr" &&
         call.getType()->getAsCXXRecordDecl() == argument;
}

bool neverThrows(const Stmt *statement, Sema &sema, Evidence &read, unsigned depth) {
  if (!statement)
    return true;
  if (const auto *call = dyn_cast<CallExpr>(statement)) {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee || depth == callLimit)
      return false;
    read.insert(callee);
    if (Sema::canCalleeThrow(sema, call, callee) != CT_Cannot && !storesException(*call) &&
        !(callee->isExternC() && callee->getBuiltinID() != 0)) {
      const FunctionDecl *definition = certainDefinitionOf(callee, read);
      if (!definition || !neverThrows(definition->getBody(), sema, read, depth + 1))
        return false;
    }
    // A builtin is declared in no file.
    if (callee->isExternC() && callee->getBuiltinID() != 0)
      read.remove(callee);
  } else if (!isa<CompoundStmt, IfStmt, ReturnStmt, FullExpr, ImplicitCastExpr, MemberExpr,
                  MaterializeTemporaryExpr, ParenExpr>(statement)) {
    return sema.canThrow(statement) == CT_Cannot;
  }
  return llvm::all_of(statement->children(),
                      [&](const Stmt *child) { return neverThrows(child, sema, read, depth); });
}

std::uint64_t bytesOf(QualType type, const ASTContext &ast) {
  return type->isReferenceType() || type->isDependentType() || type->isIncompleteType() ? 0
         : type->isConstantSizeType() ? ast.getTypeSizeInChars(type).getQuantity()
                                      : stackLimit;
}

/// The sizes of all that it declares and materialises, whether or not that ends up in the frame.
std::uint64_t objectBytesIn(const Stmt *statement, const ASTContext &ast) {
  std::uint64_t bytes = 0;
  if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(statement))
    return objectBytesIn(suspension->getOperand(), ast);
  if (const auto *declaration = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *decl : declaration->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage())
        bytes += bytesOf(variable->getType(), ast);
  } else if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(statement)) {
    bytes = bytesOf(temporary->getType(), ast);
  } else if (const auto *call = dyn_cast<CallExpr>(statement);
             call && call->getDirectCallee() &&
             isNamed(*call->getDirectCallee(), {"alloca", "__builtin_alloca"})) {
    bytes = stackLimit;
  }
  for (const Stmt *child : statement->children())
    bytes += child ? objectBytesIn(child, ast) : 0;
  return bytes;
}

} // namespace

StringRef againstDirectCall(const FunctionDecl &callee, const Expr *suspension, Sema &sema,
                            Evidence &read) {
  const CoroutineBodyStmt &body = coroutineBody(callee);
  if (!transfersPassively(suspension, read))
    return "await_suspend() does not simply return a handle";
  if (!transfersPassively(cast<Expr>(body.getFinalSuspendStmt())->IgnoreImplicit(), read))
    return "the await_suspend() of its final awaiter does not simply return a handle";
  if (!neverThrows(body.getExceptionHandler(), sema, read, 0))
    return "its unhandled_exception() may throw";
  return "";
}

bool hasSmallStack(const FunctionDecl &function) {
  return objectBytesIn(&writtenBody(function), function.getASTContext()) < stackLimit;
}

} // namespace decoro
