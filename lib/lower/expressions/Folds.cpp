//===- Folds.cpp - Fold expressions ---------------------------------------===//
//
// If nothing can tell when the operators run, the elements are kept as in any other expansion, and
// the residual is the same fold over those.
//
// Otherwise the machines of the elements form a *chain*. Each is handed the two operands that the
// one before it left waiting, applies the operator to them, and then evaluates its own element. The
// last operator stays in the residual, so that its result is built where the user's code wants it.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Folds.h"

#include "analysis/ByValue.h"
#include "analysis/Operators.h"
#include "analysis/Unsettled.h"
#include "lower/Lowering.h"
#include "lower/expressions/Packs.h"

using namespace clang;

namespace decoro {
namespace {

std::string operatorOf(const CXXFoldExpr &written) {
  return " " + BinaryOperator::getOpcodeStr(written.getOperator()).str() + " ";
}

} // namespace

Value Folds::flattenFold(const CXXFoldExpr &written, bool split) {
  const TokenRange range = context_.rangeOf(&written);
  const Operand pattern = operandAt(written.getPattern());
  const SmallVector<Link> links = linksOf(written, context_);
  const BinaryOperatorKind opcode = written.getOperator();
  if (BinaryOperator::isAssignmentOp(opcode)) {
    context_.refuse(range, "a fold over an assignment cannot be split at a suspension",
                    "write it as a fold over the comma operator");
    return {range};
  }
  if (split && context_.options.header && context_.facts.usesOf(&written).empty() &&
      opcode != BO_Comma && !BinaryOperator::isLogicalOp(opcode))
    refuseUnsettled(context_, range);
  for (const Link &link : split ? ArrayRef(links) : ArrayRef<Link>())
    requireUnseenDeaths(context_, link.applied, range, link.instance);
  const bool isLogical = BinaryOperator::isLogicalOp(opcode);
  const bool skips = isLogical && llvm::none_of(links, isOverloaded);
  if (isLogical && !skips && !llvm::all_of(links, isOverloaded))
    refuseMixedOperator(context_, range, llvm::find_if(links, isOverloaded)->instance);
  if (leavesSeedAlone(written, context_))
    return flattenChain(written, skips);
  for (const Use &use : context_.facts.usesOf(&written))
    if (!isFoldStep(use.core, context_.source) && needs_.hasWork(pattern, &written, split) &&
        isDirect(use, context_))
      refuseGainedMove(context_, range, use.instance);

  const bool isUnknown = context_.facts.usesOf(&written).empty() && opcode != BO_Comma;
  if (skips || (split && foldMakesTemporaries(&written, context_)) ||
      (written.isLeftFold() && needs_.hasWork(pattern, &written, split) &&
       (isUnknown || !llvm::all_of(links, isQuiet))))
    return flattenChain(written, skips);

  std::vector<Replacement> replacements;
  const auto lowerInit = [&](Demand demand) {
    const Operand init = operandAt(written.getInit());
    SlotRequest request;
    request.crosses = true;
    if (demand == Demand::Everything && needs_.mustNotMove(init))
      refuseGainedMove(context_, context_.rangeOf(init.core));
    replacements.push_back(
        {context_.rangeOf(init.core),
         "(" + expressions_.operandValue(init, demand, request, &written).code + ")"});
  };
  const Demand demand = split ? Demand::Temporaries : Demand::Extended;
  const bool initFollows = written.getInit() && written.isRightFold();
  if (written.getInit() && written.isLeftFold())
    lowerInit(needs_.hasWork(pattern, &written, split) ? Demand::Everything : demand);
  replacements.push_back(
      {context_.rangeOf(pattern.core),
       Packs(*this).expand(pattern, initFollows ? Demand::Everything : demand, &written).code});
  if (initFollows)
    lowerInit(demand);
  return {context_.splice(range, std::move(replacements))};
}

/// Puts an operand of the chain into a slot, as it is.
Value Folds::chainOperand(const Operand &operand, const CXXFoldExpr &written) {
  if (initializesDirectly(operand.core, context_) && written.getOperator() != BO_Comma)
    refuseGainedMove(context_, context_.rangeOf(operand.core));
  SlotRequest request = keeper_.temporaryRequest();
  request.crosses = true;
  return Packs(*this).lateResult(
      expressions_.operandValue(operand, Demand::Temporaries, request, &written),
      context_.rangeOf(operand.core), request);
}

/// `skips` is for the built-in `&&` and `||`, which group to the left as well as to the right.
Value Folds::flattenChain(const CXXFoldExpr &written, bool skips) {
  const TokenRange range = context_.rangeOf(&written);
  for (const Link &link : linksOf(written, context_))
    if (const Plan plan = planFor(link.inner, context_.ast);
        link.innerIsLink && (isDirect(link.inner, context_) || !plan.later.empty()))
      refuseGainedMove(context_, range, link.instance);

  const Operand pattern = operandAt(written.getPattern());
  const bool isAnd = written.getOperator() == BO_LAnd;
  const bool toLeft = skips || written.isLeftFold();
  const bool isSeeded = written.getInit() && toLeft == written.isLeftFold();
  const auto applied = [&](const Code &pack) {
    const Code values = pack + "." + Helper::Get + "()";
    return toLeft ? "(..." + operatorOf(written) + values + ")"
                  : "(" + values + operatorOf(written) + "...)";
  };
  const auto goesOn = [&](const Code &soFar) {
    return (isAnd ? "static_cast<bool>(" : "!static_cast<bool>(") + soFar + ")";
  };

  // A right fold evaluates all its elements before any operator.
  std::optional<SlotRef> elements;
  if (!toLeft)
    elements = Packs(*this).runElements(*pattern.core, [&](Lowering &inner, const std::string &) {
      return Folds(inner.walk).chainOperand(pattern, written);
    });
  SlotRequest seedRequest = keeper_.temporaryRequest();
  seedRequest.crosses = true;
  const auto ifEmpty = [&](const Code &empty, const Code &otherwise) {
    return lambdaHead() + " -> decltype(auto) { if constexpr (" +
           lengthOf(*pattern.core, context_) + " == 0) return (" + empty + "); else return (" +
           otherwise + "); }()";
  };
  Code alone;
  Value seed;
  if (leavesSeedAlone(written, context_)) {
    alone = expressions_.unkept(operandAt(written.getInit()), /*split=*/true).code;
    seed = keeper_.store({ifEmpty("false", alone)}, Storage(), range, seedRequest);
  } else if (isSeeded) {
    seed = chainOperand(operandAt(written.getInit()), written);
  } else {
    seed = keeper_.store({isAnd ? "true" : "false"},
                         storageFor({context_.ast.BoolTy}, /*dependent=*/false, context_), range,
                         seedRequest);
  }
  const Packs::Chain chain{context_.freshName("waiting"), *seed.slot,
                           (toLeft ? Helper::LeftFold : Helper::RightFold) + "<decltype(" +
                               named(*seed.slot) + ")" + (isSeeded ? ", true>" : ", false>"),
                           toLeft};
  const auto element = [&](Lowering &inner, const std::string &index) {
    const Code soFar = skips ? "static_cast<bool>(" + Code(applied(chain.waiting)) + ")"
                             : Code(applied(chain.waiting));
    const Value kept =
        inner.keeper.store({soFar}, Storage(), range, inner.keeper.temporaryRequest());
    if (!toLeft)
      return Value{membersOf(*elements) + Helper::FromEnd + "(" + index + ")." + Helper::Get +
                   "()"};
    Value value;
    inner.builder.when(skips ? inner.keeper.addFlag(goesOn(kept.code), written)
                             : Builder::Condition(),
                       [&] { value = Folds(inner.walk).chainOperand(pattern, written); });
    return value;
  };
  const SlotRef chained = Packs(*this).runElements(*pattern.core, element, &chain);
  const Code result = applied(builder_.addPack(KeptPack::Kind::Waiting, "last", chained));
  if (isSeeded || !written.getInit())
    return {alone.empty() ? result : ifEmpty(alone, result)};

  const SlotRef open = keeper_.addFlag(goesOn(result), written);
  Value last;
  builder_.when(open, [&] {
    last =
        expressions_.operandValue(operandAt(written.getInit()), Demand::Temporaries, {}, &written);
  });
  // With an empty pack the fold is its last operand, whatever type that has.

  return {"((static_cast<void>(" + builder_.addPack(KeptPack::Kind::Waiting, "last", chained) +
          "), " + (isAnd ? "" : "!") + objectIn(open) + ")" + operatorOf(written) + "..." +
          operatorOf(written) + "(" + last.code + "))"};
}

} // namespace decoro
