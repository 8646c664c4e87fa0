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

#include "lower/Lowering.h"

using namespace clang;

namespace decoro {
namespace {

/// The name of the member that would overload it, or nothing if no overload could convert.
std::string operatorOf(const Expr *core) {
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

} // namespace

bool Lowering::isUnsettled(const Expr *core) const {
  return context_.options.header && context_.facts.usesOf(core).empty() && !isName(core) &&
         (isa<CallExpr, CXXNewExpr>(core) || isConstruction(core) || isArrow(core) ||
          !operatorOf(core).empty());
}

Code Lowering::refuseUnsettled(TokenRange where) const {
  context_.refuse(
      where,
      "only an instantiation can tell which temporaries this needs, and a header that "
      "is lowered alone has none",
      "lower the sources that include this header, or give the result a variable before "
      "the statement that suspends");
  return {};
}

/// `operands` has the code of each, which names a variable or a slot.
Code Lowering::checkUnsettled(const Expr *core, const Code &residual, ArrayRef<Code> codes) const {
  const TokenRange range = context_.rangeOf(core);
  const Operands operands = context_.syntax.operandsOf(core);
  const auto typesFrom = [&](std::size_t first) {
    Code types;
    for (const auto &[operand, code] : llvm::drop_begin(llvm::zip(operands, codes), first))
      types += ", decltype((" + code + "))" + (isa<PackExpansionExpr>(operand.core) ? "..." : "");
    return types;
  };
  const auto checkArrow = [&] {
    return context_.runtime("check_arrow<decltype((") + codes[0] + "))>()";
  };
  const Code result = "<decltype(" + residual + ")";
  const auto isTypeless = [](const Operand &each) {
    return isBareList(each.core) || isa<OverloadExpr>(each.core);
  };
  const auto *call = isa<CXXOperatorCallExpr>(core) ? nullptr : dyn_cast<CallExpr>(core);
  const Expr *callee = call ? call->getCallee()->IgnoreParenImpCasts() : nullptr;
  const std::size_t heads = call ? operands.size() - call->getNumArgs() : 0;
  if (isa<CXXNewExpr>(core) || llvm::any_of(llvm::drop_begin(operands, heads), isTypeless))
    return refuseUnsettled(range);
  if (isArrow(core))
    return checkArrow();
  if (isConstruction(core))
    return context_.runtime("check_construction") + result + typesFrom(0) + ">()";
  if (!call)
    return context_.runtime("check_member") + result + typesFrom(0) + ">(DECORO_MEMBER(" +
           operatorOf(core) + "))";

  const TokenRange name = context_.rangeOf(callee);
  const auto *lookup = dyn_cast<UnresolvedLookupExpr>(callee);
  const auto *resolved = dyn_cast<DeclRefExpr>(callee);
  if (lookup && lookup->getNumDecls() == 0)
    return refuseUnsettled(range);
  if (lookup || isa<DependentScopeDeclRefExpr>(callee) ||
      (resolved && isa<FunctionDecl>(resolved->getDecl())))
    return context_.runtime("check_call") + result + typesFrom(1) + ">(DECORO_FUNCTION(" + name +
           "))";
  if (!isa<CXXDependentScopeMemberExpr, UnresolvedMemberExpr, MemberExpr>(callee) ||
      (isa<MemberExpr>(callee) && !isa<CXXMethodDecl>(cast<MemberExpr>(callee)->getMemberDecl())))
    return heads != 1 ? refuseUnsettled(range)
                      : context_.runtime("check_member") + result + typesFrom(0) +
                            ">(DECORO_MEMBER(operator()))";

  const TokenIndex access = heads == 0 ? name.begin - 1 : context_.rangeOf(operands[0].core).end;
  const bool hasArrow = heads != 0 && context_.source.kind(access) == tok::arrow;
  const Code object = heads == 0 ? Code("*this")
                      : hasArrow ? context_.runtime("arrow_step(") + codes[0] + ")[0]"
                                 : codes[0];
  return (hasArrow ? checkArrow() + ", " : Code()) + context_.runtime("check_member") + result +
         ", decltype((" + object + "))" + typesFrom(heads) + ">(DECORO_MEMBER(" +
         TokenRange{access + 1, name.end} + "))";
}

Value Lowering::flattenUnsettled(const Expr *core, bool keep) {
  const std::vector<Turn> turns = turnsOf(core, keep);
  std::vector<Replacement> lowered = lowerOperands(core, keep);
  const SmallVector<Code> codes = codesOf(core, lowered);
  const Code residual =
      context_.splice(context_.rangeOf(core), withEllipses(core, std::move(lowered)));
  // What waits for a later operand would be converted too late, or gain a move.
  const bool waits = llvm::any_of(turns, [&](const Turn &turn) {
    const auto *call = dyn_cast<CallExpr>(core);
    return turn.crosses && call && !isa<CXXOperatorCallExpr>(call)
               ? llvm::is_contained(call->arguments(), turn.operand.outer())
               : turn.crosses && !isName(turn.operand.core);
  });
  if (!keep && !waits)
    return {residual};
  return {"(" + checkUnsettled(core, residual, codes) + ", " + residual + ")"};
}

} // namespace decoro
