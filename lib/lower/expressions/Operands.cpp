//===- Operands.cpp - Which operands need steps, and in what order --------===//
//
// An operand that runs before another one's steps is *pinned*: evaluated completely, conversions
// included, into a slot. An object that is then passed by value would gain a move on its way out of
// the slot. Calls.cpp avoids that where it can. Elsewhere it takes a proof that nothing can tell.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Expressions.h"

#include "analysis/ByValue.h"
#include "analysis/Places.h"
#include "compat/Containers.h"
#include "lower/expressions/Calls.h"
#include "lower/expressions/Members.h"
#include "lower/expressions/Packs.h"
#include "lower/keep/DefaultArguments.h"
#include "lower/keep/Keeper.h"

using namespace clang;

namespace decoro {

Value Expressions::unkept(const Operand &operand, bool split) {
  const Expr *core = operand.core;
  const ValueFacts known = needs_.factsOf(core);
  if (!needs_.isBuiltInSlot(core, split)) {
    Value value = flatten(core, split);
    if (!context_.facts.hasSteps(known.range) && !needs_.inside(core).any)
      value.stable = known.constant || isPlace(core, context_);
    return value;
  }
  if (!known.discarded && !needs_.inPlace.contains(core) && initializesDirectly(core, context_))
    context_.refuse(known.range,
                    "this object is built across a suspension, and would have to be moved from "
                    "there into the object that it initialises",
                    "await into variables first, and build the object from those");
  const SlotRequest whole =
      keeper_.temporaryRequest(llvm::any_of(known.uses, [this](const Use &use) {
        return planFor(use, context_.ast).any(&Intermediate::extended);
      }));
  core = unparenthesized(core);
  const auto *block = dyn_cast<StmtExpr>(core);
  return block ? flattenBlock(*block, whole) : Members(*this).keepMemberwise(core, whole);
}

Value Expressions::operandValue(const Operand &operand, Demand demand, const SlotRequest &request,
                                const Expr *parent) {
  if (const auto *expansion = dyn_cast<PackExpansionExpr>(operand.core))
    return Packs(*this).expand(operandAt(expansion->getPattern()), demand, parent);
  // A value that outlives the full-expression is the last thing that it evaluates.
  Value value =
      unkept(operand, demand == Demand::Extended ? parent && needs_.of(operand, parent).extended
                                                 : !request.life.has_value());
  const ValueFacts known = needs_.factsOf(operand.core, parent);
  // `T::name` may turn out to be a thread_local. What a reference binds is no set of overloads.
  value.stable &= !(request.life && known.uses.empty() &&
                    isa<DependentScopeDeclRefExpr>(unparenthesized(operand.core)));
  if (demand != Demand::Everything && known.uses.empty() && !mayBindReference(operand, parent))
    return value;
  return keeper_.keep(std::move(value), known, demand, request);
}

std::vector<Replacement> Expressions::lowerOperands(const Expr *core, bool split, KeepOwn keepOwn) {
  std::vector<Replacement> replacements;
  for (auto [operand, pins, crosses] : needs_.turnsOf(core, split)) {
    const TokenRange range = context_.rangeOf(operand.core);
    // With no suspension in between, compilers differ in the order of a call's arguments too.
    if (pins && needs_.mustNotMove(operand, core)) {
      pins = false;
      if (crosses || isSequenced(core, context_))
        refuseGainedMove(context_, range);
      if (!needs_.hasWork(operand, core, split))
        continue;
    }
    SlotRequest request =
        needs_.inPlace.contains(operand.core) ? keeper_.argumentRequest() : SlotRequest();
    request.crosses |= crosses;
    const Demand demand = pins    ? Demand::Everything
                          : split ? Demand::Temporaries
                                  : Demand::Extended;
    const std::optional<Value> own = pins && keepOwn ? keepOwn(operand, request) : std::nullopt;
    replacements.push_back(
        {range, own ? own->code : operandValue(operand, demand, request, core).code});
  }
  return replacements;
}

SmallVector<Code> Expressions::codesOf(const Expr *core, ArrayRef<Replacement> lowered) const {
  SmallVector<Code> codes;
  for (const Operand &operand : context_.syntax.operandsOf(core)) {
    const auto *found = llvm::find_if(lowered, [&](const Replacement &each) {
      return each.range == context_.rangeOf(operand.core);
    });
    codes.push_back(found != lowered.end() ? found->code
                                           : context_.rangeOf(patternOf(operand.core)));
  }
  return codes;
}

std::vector<Replacement> Expressions::withEllipses(const Expr *core,
                                                   std::vector<Replacement> lowered) const {
  for (const Operand &operand : context_.syntax.operandsOf(core))
    if (isa<PackExpansionExpr>(operand.core))
      for (Replacement &each : lowered)
        each.code += each.range == context_.rangeOf(operand.core) ? "..." : "";
  return lowered;
}

std::vector<Replacement> Expressions::evaluateInOrder(const Expr *core, bool split) {
  if (auto replicated = Calls(*this).constructInPlace(core, split))
    return std::move(*replicated);
  SmallVector<const Expr *> copied;
  if (split && mayMissArguments(context_.facts.usesOf(core), context_))
    copied = argumentsToCopy(core, context_);
  insertAll(needs_.inPlace, copied);
  std::vector<Replacement> replacements = withEllipses(core, lowerOperands(core, split));
  for (const Expr *operand : copied)
    for (Replacement &each : replacements)
      if (each.range == context_.rangeOf(operand))
        each.code = Helper::CopyOf + "(" + each.code + ")";
  if (split && hasDefaultTemporaries(core, context_))
    replacements.push_back(DefaultArguments(*this).spellDefaults(core));
  return replacements;
}

} // namespace decoro
