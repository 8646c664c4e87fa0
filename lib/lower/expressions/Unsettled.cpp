//===- Unsettled.cpp - Calls in a header that is lowered alone ------------===//
//
// With no instantiation to ask, each operand is kept as it is written. Whether that is enough is
// left to the next compiler, which has the types: see <decoro/unsettled.h>.
//
//   before:  co_await send(text);
//   after:   (decoro::check_call<decltype(send(text)), decltype((text))>(DECORO_FUNCTION(send)),
//             send(text))
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Unsettled.h"

#include "analysis/Places.h"
#include "analysis/Unsettled.h"
#include "lower/expressions/Expressions.h"

using namespace clang;

namespace decoro {

Code Unsettled::refuse(TokenRange where) const {
  refuseUnsettled(context_, where);
  return {};
}

/// `codes` has the code of each operand, which names a variable or a slot.
Code Unsettled::checkUnsettled(const Expr *core, const Code &residual, ArrayRef<Code> codes) const {
  const TokenRange range = context_.rangeOf(core);
  const Operands operands = context_.syntax.operandsOf(core);
  const auto typesFrom = [&](std::size_t first) {
    Code types;
    for (const auto &[operand, code] : llvm::drop_begin(llvm::zip(operands, codes), first))
      types += ", decltype((" + code + "))" + (isa<PackExpansionExpr>(operand.core) ? "..." : "");
    return types;
  };
  const auto checkArrow = [&] { return Helper::CheckArrow + "<decltype((" + codes[0] + "))>()"; };
  const Code result = "<decltype(" + residual + ")";
  const auto isTypeless = [](const Operand &each) {
    return isBareList(each.core) || isa<OverloadExpr>(each.core);
  };
  const auto *call = isa<CXXOperatorCallExpr>(core) ? nullptr : dyn_cast<CallExpr>(core);
  const Expr *callee = call ? call->getCallee()->IgnoreParenImpCasts() : nullptr;
  const std::size_t heads = call ? operands.size() - call->getNumArgs() : 0;
  if (isa<CXXNewExpr>(core) || llvm::any_of(llvm::drop_begin(operands, heads), isTypeless))
    return refuse(range);
  if (isArrow(core))
    return checkArrow();
  if (isConstruction(core))
    return Helper::CheckConstruction + result + typesFrom(0) + ">()";
  if (!call)
    return Helper::CheckMember + result + typesFrom(0) + ">(" + Helper::MemberProbe + "(" +
           overloadOf(core) + "))";

  const TokenRange name = context_.rangeOf(callee);
  const auto *lookup = dyn_cast<UnresolvedLookupExpr>(callee);
  const auto *resolved = dyn_cast<DeclRefExpr>(callee);
  if (lookup && lookup->getNumDecls() == 0)
    return refuse(range);
  if (lookup || isa<DependentScopeDeclRefExpr>(callee) ||
      (resolved && isa<FunctionDecl>(resolved->getDecl())))
    return Helper::CheckCall + result + typesFrom(1) + ">(" + Helper::FunctionProbe + "(" + name +
           "))";
  if (!isa<CXXDependentScopeMemberExpr, UnresolvedMemberExpr, MemberExpr>(callee) ||
      (isa<MemberExpr>(callee) && !isa<CXXMethodDecl>(cast<MemberExpr>(callee)->getMemberDecl())))
    return heads != 1 ? refuse(range)
                      : Helper::CheckMember + result + typesFrom(0) + ">(" + Helper::MemberProbe +
                            "(operator()))";

  const TokenIndex access = heads == 0 ? name.begin - 1 : context_.rangeOf(operands[0].core).end;
  const bool hasArrow = heads != 0 && context_.source.kind(access) == tok::arrow;
  const Code object = heads == 0 ? Code("*this")
                      : hasArrow ? Helper::ArrowStep + "(" + codes[0] + ")[0]"
                                 : codes[0];
  return (hasArrow ? checkArrow() + ", " : Code()) + Helper::CheckMember + result + ", decltype((" +
         object + "))" + typesFrom(heads) + ">(" + Helper::MemberProbe + "(" +
         TokenRange{access + 1, name.end} + "))";
}

Value Unsettled::flattenUnsettled(const Expr *core, bool split) {
  const std::vector<Turn> turns = needs_.turnsOf(core, split);
  std::vector<Replacement> lowered = expressions_.lowerOperands(core, split);
  const SmallVector<Code> codes = expressions_.codesOf(core, lowered);
  const Code residual =
      context_.splice(context_.rangeOf(core), expressions_.withEllipses(core, std::move(lowered)));
  // What waits for a later operand would be converted too late, or gain a move.
  const bool waits = llvm::any_of(turns, [&](const Turn &turn) {
    const auto *call = dyn_cast<CallExpr>(core);
    return turn.crosses && call && !isa<CXXOperatorCallExpr>(call)
               ? llvm::is_contained(call->arguments(), turn.operand.outer())
               : turn.crosses && !isName(turn.operand.core);
  });
  if (!split && !waits)
    return {residual};
  return {"(" + checkUnsettled(core, residual, codes) + ", " + residual + ")"};
}

} // namespace decoro
