//===- Unsettled.cpp - Calls that no instantiation has resolved -----------===//

#include "analysis/Unsettled.h"

#include "analysis/Places.h"

using namespace clang;

namespace decoro {

std::string overloadOf(const Expr *core) {
  OverloadedOperatorKind kind = OO_None;
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(core))
    kind = call->getOperator();
  else if (const auto *binary = dyn_cast<BinaryOperator>(core))
    kind =
        binary->isPtrMemOp() ? OO_None : BinaryOperator::getOverloadedOperator(binary->getOpcode());
  else if (const auto *unary = dyn_cast<UnaryOperator>(core))
    kind = llvm::is_contained({UO_AddrOf, UO_LNot}, unary->getOpcode())
               ? OO_None
               : UnaryOperator::getOverloadedOperator(unary->getOpcode());
  else if (isa<ArraySubscriptExpr>(core))
    kind = OO_Subscript;
  return kind == OO_None ? "" : "operator" + std::string(getOperatorSpelling(kind));
}

bool isArrow(const Expr *core) {
  const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(core);
  return member && member->isArrow() && !member->isImplicitAccess() &&
         !isa<CXXThisExpr>(member->getBase());
}

bool isConstruction(const Expr *core) {
  return isa<CXXUnresolvedConstructExpr, CXXStaticCastExpr, CStyleCastExpr, CXXFunctionalCastExpr>(
      core);
}

bool isUnsettled(const Expr *core, const Body &body) {
  return body.options.header && body.facts.usesOf(core).empty() && !isName(core) &&
         (isa<CallExpr, CXXNewExpr>(core) || isConstruction(core) || isArrow(core) ||
          !overloadOf(core).empty());
}

void refuseUnsettled(const Body &body, TokenRange where) {
  body.refuse(where,
              "only an instantiation can tell which temporaries this needs, and a header that "
              "is lowered alone has none",
              "lower the sources that include this header, or give the result a variable before "
              "the statement that suspends");
}

} // namespace decoro
