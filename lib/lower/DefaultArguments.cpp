//===- DefaultArguments.cpp - Temporaries that a call leaves unwritten ----===//
//
// A default argument's temporary lives to the end of the caller's full-expression. To give it a
// slot, the argument has to be written at the call.
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"
#include "lower/Respeller.h"

using namespace clang;

namespace decoro {

bool Lowering::hasDefaultTemporaries(const Use &use) const {
  return !defaultsToWrite(use.core, context_.ast).empty();
}

bool Lowering::hasDefaultTemporaries(const Expr *core) const {
  return llvm::any_of(context_.facts.usesOf(core),
                      [this](const Use &use) { return hasDefaultTemporaries(use); });
}

void Lowering::refuseDefault(TokenRange call, const FunctionDecl *instance) const {
  context_.refuse(call,
                  "a default argument of this call is a temporary that must outlive a "
                  "suspension, and it cannot be written out here",
                  "pass that argument explicitly", instance);
}

/// For a call that has one such argument in some instantiations, and another or none in the rest.
/// It becomes a pack of one element, or of none.
std::optional<Code> Lowering::chooseDefault(ArrayRef<Use> uses, TokenRange call) {
  llvm::MapVector<StringRef, std::string> arms;
  llvm::StringSet<> tests;
  for (const Use &use : uses) {
    const SmallVector<Operand> arguments = defaultsToWrite(use.core, context_.ast);
    if (arguments.empty())
      continue;
    const Speller speller = context_.speller.inside(context_.sema, *use.instance, false);
    Respeller printer(context_, speller);
    const std::string text = printer.print(arguments.front().core);
    const Plan plan = planFor(arguments.front(), context_.ast, false, false);
    const auto test = context_.speller.testFor(context_.sema, *use.instance);
    if (!printer.isComplete() || !test || arguments.size() != 1 ||
        plan.later.size() + (plan.core ? 1 : 0) != 1)
      return std::nullopt;
    const auto type = speller.spell(plan.core ? plan.core->type : plan.later.front().type);
    const std::string arm = "return [&]() -> " + type.value_or("") + " { return " + text + "; }();";
    if (!type || arms.insert({tests.insert(*test).first->getKey(), arm}).first->second != arm)
      return std::nullopt;
  }
  for (const Use &use : uses)
    if (!hasDefaultTemporaries(use) &&
        tests.contains(context_.speller.testFor(context_.sema, *use.instance).value_or("")))
      return std::nullopt;

  std::string choice;
  for (const auto &[test, arm] : arms)
    choice +=
        (choice.empty() ? "if constexpr (" : " else if constexpr (") + test.str() + ") " + arm;
  const Value kept = store({"[&]() -> decltype(auto) { " + choice + " }()"}, Storage(), call,
                           temporaryPurpose(false));
  keptPacks_.emplace_back(context_.numberedName("kept"),
                          context_.runtime("apply_unless_void(") + kept.slot + ", ");
  return keptPacks_.back().first + ".get()...";
}

std::optional<Code> Lowering::writeDefaults(ArrayRef<Use> uses, TokenRange call) {
  const auto write = [&](const Use &use, bool useParameters, const Respeller::Keeper &keeper) {
    Respeller printer(context_,
                      context_.speller.inside(context_.sema, *use.instance, useParameters), keeper);
    std::string text = printer.arguments(defaultsToWrite(use.core, context_.ast));
    return printer.isComplete() ? std::optional(std::move(text)) : std::nullopt;
  };
  const Use *failed = nullptr;
  for (const bool useParameters : {false, true}) {
    // A dry run finds each temporary in every instance, and whether one text serves them all.
    std::vector<Subject> subjects;
    std::optional<std::string> common;
    failed = llvm::find_if_not(uses, [&](const Use &use) {
      std::size_t count = 0;
      const auto text = write(use, useParameters, [&](const Operand &kept, const std::string &own) {
        if (count == subjects.size())
          subjects.push_back({{}, call, useParameters});
        subjects[count++].uses.push_back({kept, use.instance});
        return "@(" + own + ")";
      });
      return text && (common ? common == text : (common = text, true));
    });
    if (failed != uses.end())
      continue;
    auto subject = subjects.begin();
    return write(uses.front(), useParameters, [&](const Operand &, const std::string &text) {
      const Value value{text, {}, false, text.starts_with('{')};
      return context_.text(keep(value, *subject++, Demand::Temporaries, {}).code);
    });
  }
  if (auto chosen = chooseDefault(uses, call))
    return chosen;
  refuseDefault(call, failed->instance);
  return std::nullopt;
}

std::optional<Replacement> Lowering::spellDefaults(const Expr *core) {
  const TokenRange range = context_.rangeOf(core);
  const auto arguments = writeDefaults(context_.facts.usesOf(core), range);
  if (!arguments)
    return std::nullopt;
  const TokenIndex close = range.end - 1;
  const bool isFirst =
      llvm::is_contained({tok::l_paren, tok::l_brace, tok::comma}, context_.source.kind(close - 1));
  return Replacement{{close, close}, (isFirst ? "" : ", ") + *arguments};
}

} // namespace decoro
