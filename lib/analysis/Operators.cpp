//===- Operators.cpp - What the operators of a template turn out to be ----===//

#include "analysis/Operators.h"

#include "analysis/ByValue.h"

using namespace clang;

namespace decoro {

SmallVector<Link> linksOf(const CXXFoldExpr &written, const Body &body) {
  const auto isLink = [&](const Expr *core) {
    return isFoldStep(core, body.source) && core->getExprLoc() == written.getEllipsisLoc();
  };
  SmallVector<Link> links;
  for (const Use &use : body.facts.usesOf(&written))
    for (const Expr *core = use.core; isLink(core); core = links.back().inner.core) {
      const Operand inner = body.syntax.operandsOf(core)[written.isLeftFold() ? 0 : 1];
      links.push_back({core, inner, isLink(inner.core), use.instance});
    }
  return links;
}

bool isOverloaded(const Link &link) { return !isa<BinaryOperator>(link.applied); }

bool isQuiet(const Link &link) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(link.applied);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  // A string's operators run none of the user's code.
  const CXXRecordDecl *result = link.applied->getType()->getAsCXXRecordDecl();
  return !isOverloaded(link) || (callee && isStandard(*callee) && call->isPRValue() && result &&
                                 isStandard(*result) && result->getName() == "basic_string");
}

bool foldMakesTemporaries(const Expr *core, const Body &body) {
  const auto *written = dyn_cast<CXXFoldExpr>(core);
  return written && llvm::any_of(linksOf(*written, body), [&](const Link &link) {
           return (link.innerIsLink && !isQuiet(link) &&
                   planFor(link.inner, body.ast).any(&Intermediate::temporary)) ||
                  mayMissArguments(link.applied, body);
         });
}

bool leavesSeedAlone(const CXXFoldExpr &written, const Body &body) {
  if (!written.getInit() || !written.isLeftFold())
    return false;
  bool alone = false;
  for (const Use &use : body.facts.usesOf(operandAt(written.getInit()).core)) {
    const bool isAlone = llvm::any_of(body.facts.usesOf(&written),
                                      [&](const Use &whole) { return whole.core == use.core; });
    if (!isAlone && (isDirect(use, body) || !planFor(use, body.ast).later.empty()))
      return false;
    alone |= isAlone && isDirect(use, body);
  }
  return alone;
}

bool isBuiltIn(const Expr &written, const Body &body) {
  const ArrayRef<Use> uses = body.facts.usesOf(&written);
  const auto isOverloaded = [](const Use &use) { return isa<CXXOperatorCallExpr>(use.core); };
  const auto *overloaded = llvm::find_if(uses, isOverloaded);
  if (overloaded != uses.end() && !llvm::all_of(uses, isOverloaded) &&
      opcodeOf(&written) != BO_Comma)
    refuseMixedOperator(body, body.rangeOf(&written), overloaded->instance);
  return overloaded == uses.end();
}

void refuseMixedOperator(const Body &body, TokenRange where, const FunctionDecl *instance) {
  body.refuse(where,
              "this operator is overloaded in some instantiations, and skips its right "
              "operand in others",
              "choose between the two with 'if constexpr'", instance);
}

} // namespace decoro
