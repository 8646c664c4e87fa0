//===- DefaultArguments.cpp - Temporaries that a call leaves unwritten ----===//
//
// A default argument's temporary lives to the end of the caller's full-expression. To give it a
// slot, the argument has to be written at the call.
//
//===----------------------------------------------------------------------===//

#include "lower/keep/DefaultArguments.h"

#include "analysis/Moves.h"
#include "lower/keep/Keeper.h"
#include "spell/CommonType.h"
#include "spell/Locations.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {

/// For a call that has one such argument in some instantiations, and another or none in the rest.
/// It becomes a pack of one element, or of none.
std::optional<Code> DefaultArguments::chooseDefault(ArrayRef<Use> uses, TokenRange call) {
  CodeTable arms;
  const std::vector<Code> tests = context_.speller.testsFor(
      context_.sema, llvm::map_to_vector(uses, [](const Use &use) { return use.instance; }));
  for (const auto &[use, test] : llvm::zip(uses, tests)) {
    const Operands arguments = defaultsToWrite(use.core, Defaults::Temporaries, context_);
    Code arm;
    if (!arguments.empty()) {
      const TypeSpeller speller = context_.speller.inside(context_.sema, *use.instance, false);
      ExpressionSpeller printer(context_, speller, placeOfDefaults(use.core));
      const Code text = printer.print(arguments.front().core);
      const Plan plan = planFor(arguments.front(), context_.ast);
      if (!printer.isComplete() || arguments.size() != 1 ||
          plan.later.size() + (plan.core ? 1 : 0) != 1)
        return std::nullopt;
      const auto type = speller.spell(plan.core ? plan.core->type : plan.later.front().type);
      if (!type)
        return std::nullopt;
      arm = "return " + returning(text, *type) + "();";
    }
    if (!arms.agrees(test, arm))
      return std::nullopt;
  }
  llvm::erase_if(arms, [](const auto &row) { return row.second.empty(); });
  if (arms.empty())
    return std::nullopt;

  Code choice;
  for (const auto &[test, arm] : arms)
    choice += (choice.empty() ? "if constexpr (" : " else if constexpr (") + test + ") " + arm;
  const Value kept = keeper_.store({lambdaHead() + " -> decltype(auto) { " + choice + " }()"},
                                   Storage(), call, keeper_.temporaryRequest());
  return builder_.addPack(KeptPack::Kind::UnlessVoid, "kept", *kept.slot) + "." + Helper::Get +
         "()...";
}

std::optional<DefaultArguments::Written>
DefaultArguments::planDefaults(ArrayRef<Use> uses, TokenRange call, Defaults wanted) {
  for (const bool useParameters : {false, true}) {
    Written plan{useParameters, {}};
    std::optional<Code> common;
    const auto agrees = [&](const Use &use) {
      std::size_t count = 0;
      ExpressionSpeller printer(
          context_, context_.speller.inside(context_.sema, *use.instance, useParameters),
          placeOfDefaults(use.core), [&](const Operand &kept, const Code &own, bool /*bare*/) {
            if (count == plan.kept.size())
              plan.kept.push_back({{}, call, useParameters});
            plan.kept[count++].uses.push_back({kept, use.instance});
            return "@(" + own + ")";
          });
      const Code text =
          printer.arguments(defaultsToWrite(use.core, wanted, context_), wanted == Defaults::All);
      return printer.isComplete() && (common ? common == text : (common = text, true));
    };
    if (llvm::all_of(uses, agrees))
      return plan;
  }
  return std::nullopt;
}

Code DefaultArguments::writeDefaults(ArrayRef<Use> uses, TokenRange call, Defaults wanted) {
  if (wanted == Defaults::Locations || uses.empty())
    return writeLocations(uses, call, "", context_);
  for (const Use &use : uses)
    context_.writtenDefaults.insert(callIn(use.core));
  const std::optional<Written> plan = planDefaults(uses, call, wanted);
  if (!plan) {
    const std::optional<Code> chosen = chooseDefault(uses, call);
    const auto *culprit = llvm::find_if(
        uses, [this](const Use &use) { return hasDefaultTemporaries(use, context_); });
    if (!chosen && culprit == uses.end())
      return writeLocations(uses, call, "", context_);
    if (!chosen)
      refuseDefault(context_, call, culprit->instance);
    return chosen.value_or(Code());
  }
  const Use &first = uses.front();
  auto known = plan->kept.begin();
  ExpressionSpeller printer(
      context_, context_.speller.inside(context_.sema, *first.instance, plan->usesParameters),
      placeOfDefaults(first.core), [&](const Operand &kept, const Code &text, bool bare) {
        const Value value{.code = text, .bare = bare};
        const bool isArgument = kept.outer()->isPRValue() &&
                                isPassedByAddress(kept.outer()->getType()) &&
                                wanted == Defaults::All;
        return context_.flattened(keeper_
                                      .keep(value, *known++,
                                            isArgument ? Demand::Everything : Demand::Temporaries,
                                            keeper_.argumentRequest())
                                      .code);
      });
  return printer.arguments(defaultsToWrite(first.core, wanted, context_), wanted == Defaults::All);
}

Replacement DefaultArguments::spellDefaults(const Expr *core) {
  const TokenRange range = context_.rangeOf(core);
  for (const Use &use : context_.facts.usesOf(core))
    if (hasMemberTemporary(callIn(use.core), context_))
      context_.refuse(range,
                      "a member that this list leaves to its default makes a temporary that must "
                      "outlive a suspension",
                      "write that member's value in the list", use.instance);
  const Code arguments = writeDefaults(context_.facts.usesOf(core), range, Defaults::Temporaries);
  const TokenIndex close = range.end - 1;
  const bool isFirst =
      llvm::is_contained({tok::l_paren, tok::l_brace, tok::comma}, context_.source.kind(close - 1));
  return {{close, close}, (isFirst ? "" : ", ") + arguments};
}

Value DefaultArguments::convert(Value value, const ValueFacts &known,
                                ArrayRef<const Expr *> constructors, Defaults wanted) {
  SmallVector<Use, 1> calls;
  SmallVector<TypeIn> types;
  for (const auto &[use, constructor] : llvm::zip(known.uses, constructors))
    if (constructor && !defaultsToWrite(constructor, wanted, context_).empty()) {
      calls.push_back({{constructor, {}}, use.instance});
      types.push_back({constructor->getType().getUnqualifiedType(), use.instance});
    }
  if (calls.empty())
    return value;
  const auto type = spellAtAnyCost(types, context_);
  if (!type || calls.size() != known.uses.size()) {
    refuseDefault(context_, known.range, calls.front().instance);
    return value;
  }
  const Code defaults = writeDefaults(calls, known.range, wanted);
  return {*type + "(" + value.code + ", " + defaults + ")"};
}

} // namespace decoro
