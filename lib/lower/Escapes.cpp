//===- Escapes.cpp - Which variables may be reached without their name ----===//

#include "lower/Escapes.h"

#include "find/Coroutines.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace decoro {
namespace {

/// C library functions that keep none of their pointer arguments. Some return the first.
bool keepsNoPointer(const CallExpr &call) {
  static constexpr unsigned functions[] = {
      Builtin::BImemset,          Builtin::BImemcpy,   Builtin::BImemmove,
      Builtin::BImemcmp,          Builtin::BIstrlen,   Builtin::BIstrcmp,
      Builtin::BIstrncmp,         Builtin::BIstrcpy,   Builtin::BIstrncpy,
      Builtin::BIstrcat,          Builtin::BIprintf,   Builtin::BIfprintf,
      Builtin::BIsprintf,         Builtin::BIsnprintf, Builtin::BIsscanf,
      Builtin::BIfwrite,          Builtin::BIfread,    Builtin::BI__builtin_memcpy,
      Builtin::BI__builtin_memset};
  return llvm::is_contained(functions, call.getBuiltinCallee());
}

/// Adds the variables that the glvalue `expr` may stand for.
void addNamed(const Stmt *expr, Escapes::Places &places) {
  if (const auto *name = dyn_cast<DeclRefExpr>(expr))
    places.insert(name->getDecl()->getLocation());
  for (const Stmt *child : expr->children())
    if (const auto *operand = dyn_cast_if_present<Expr>(child); operand && operand->isGLValue())
      addNamed(operand, places);
}

class Scanner {
public:
  explicit Scanner(Escapes &escapes) : escapes_(escapes) {}

  /// Anything may become of the result.
  void scan(const Stmt *statement) {
    if (!statement || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement))
      return;
    if (const auto *name = dyn_cast<DeclRefExpr>(statement))
      return escape(*name);
    if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
      for (const Expr *capture : lambda->capture_inits())
        scan(capture);
    } else if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(statement)) {
      scan(suspension->getCommonExpr());
    } else if (const auto *result = dyn_cast<CoreturnStmt>(statement)) {
      scan(result->getPromiseCall());
      if (!result->getPromiseCall() || !result->getOperand() ||
          result->getOperand()->getType()->isVoidType())
        scan(result->getOperand());
    } else if (const auto *opaque = dyn_cast<OpaqueValueExpr>(statement)) {
      scan(opaque->getSourceExpr());
    } else if (const auto *block = dyn_cast<StmtExpr>(statement)) {
      for (const Stmt *child : block->getSubStmt()->body())
        scan(child);
    } else if (const auto *expr = dyn_cast<Expr>(statement)) {
      scanExpression(*expr);
    } else {
      // The expressions that a statement has for children are discarded or read.
      for (const Stmt *child : statement->children())
        if (isa_and_present<Expr>(child) && !isa<DeclStmt, AsmStmt>(statement))
          access(cast<Expr>(child));
        else
          scan(child);
    }
  }

private:
  void escape(const DeclRefExpr &name) { escapes_.kept.insert(name.getDecl()->getLocation()); }

  void access(const Expr *expr, Escapes::Places &places) {
    addNamed(expr, places);
    access(expr);
  }

  void scanExpression(const Expr &expr) {
    const auto *cast = dyn_cast<CastExpr>(&expr);
    const auto *unary = dyn_cast<UnaryOperator>(&expr);
    const auto *construct = dyn_cast<CXXConstructExpr>(&expr);
    const auto *call = dyn_cast<CallExpr>(&expr);
    if (cast && (cast->getCastKind() == CK_LValueToRValue || cast->getCastKind() == CK_ToVoid))
      return access(cast->getSubExpr());
    if (unary && unary->isPostfix())
      return access(unary);
    if (construct && construct->getNumArgs() == 1 && construct->getConstructor()->isTrivial())
      return access(construct->getArg(0));
    if (call && keepsNoPointer(*call) && !call->getType()->isPointerType())
      return access(call);
    for (const Stmt *child : expr.children())
      scan(child);
  }

  /// The pointer is used on the spot.
  void accessThrough(const Expr *pointer) {
    pointer = pointer->IgnoreParens();
    const auto *cast = dyn_cast<CastExpr>(pointer);
    const auto *unary = dyn_cast<UnaryOperator>(pointer);
    if (cast && cast->getCastKind() == CK_ArrayToPointerDecay)
      access(cast->getSubExpr(), escapes_.pointedTo);
    else if (cast && (cast->getCastKind() == CK_BitCast || cast->getCastKind() == CK_NoOp))
      accessThrough(cast->getSubExpr());
    else if (unary && unary->getOpcode() == UO_AddrOf)
      access(unary->getSubExpr(), escapes_.pointedTo);
    else
      scan(pointer);
  }

  /// The result is read, written or dropped on the spot.
  void access(const Expr *expr) {
    expr = expr->IgnoreParens();
    const auto *cast = dyn_cast<ImplicitCastExpr>(expr);
    const auto *member = dyn_cast<MemberExpr>(expr);
    const auto *unary = dyn_cast<UnaryOperator>(expr);
    const auto *binary = dyn_cast<BinaryOperator>(expr);
    const auto *call = dyn_cast<CallExpr>(expr);
    if (isa<DeclRefExpr>(expr))
      return;
    if (const auto *full = dyn_cast<FullExpr>(expr)) {
      access(full->getSubExpr());
    } else if (cast && cast->getCastKind() == CK_NoOp) {
      access(cast->getSubExpr());
    } else if (member && !member->isArrow() && isa<FieldDecl>(member->getMemberDecl())) {
      access(member->getBase());
    } else if (unary && unary->isIncrementDecrementOp()) {
      access(unary->getSubExpr(), escapes_.written);
    } else if (binary && !binary->isTypeDependent() &&
               (binary->isAssignmentOp() || binary->isCommaOp())) {
      access(binary->getLHS(), escapes_.written);
      access(binary->getRHS());
    } else if (const auto *choice = dyn_cast<ConditionalOperator>(expr)) {
      scan(choice->getCond());
      access(choice->getTrueExpr());
      access(choice->getFalseExpr());
    } else if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(expr)) {
      accessThrough(subscript->getBase());
      scan(subscript->getIdx());
    } else if (call && keepsNoPointer(*call)) {
      for (const Expr *argument : call->arguments())
        accessThrough(argument);
    } else if (isa_and_present<CXXOperatorCallExpr>(call) && call->getDirectCallee() &&
               call->getDirectCallee()->isTrivial()) {
      for (const Expr *argument : call->arguments())
        access(argument);
    } else {
      scan(expr);
    }
  }

  Escapes &escapes_;
};

} // namespace

void findEscapes(const FunctionDecl &function, Escapes &escapes) {
  Scanner(escapes).scan(&writtenBody(function));
}

} // namespace decoro
