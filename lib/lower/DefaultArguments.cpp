//===- DefaultArguments.cpp - Temporaries that a call leaves unwritten ----===//
//
// A default argument's temporary lives to the end of the caller's full-expression. To give it a
// slot, the argument has to be written at the call.
//
//===----------------------------------------------------------------------===//

#include "lower/CommonType.h"
#include "lower/Locations.h"
#include "lower/Lowering.h"
#include "lower/Moves.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

/// Whether a member that a list leaves to its default makes a temporary whose end could be noticed.
bool hasMemberTemporary(const Stmt *list, const Context &context) {
  const auto isPlain = [&](QualType type) {
    return context.judge.accepts([type](Evidence &read) { return isPlainValue(type, read); });
  };
  return isa<InitListExpr, CXXParenListInitExpr>(list) &&
         llvm::any_of(list->children(), [&](const Stmt *member) {
           const auto *byDefault = dyn_cast_if_present<CXXDefaultInitExpr>(member);
           if (!byDefault)
             return member && hasMemberTemporary(member, context);
           // A number, or a class of the standard library's with a destructor, owns what it has.
           const QualType type = byDefault->getField()->getType();
           if (!type->isArithmeticType() && !(type.isDestructedType() && type->isRecordType() &&
                                              isStandard(*type->getAsCXXRecordDecl())))
             return hasTemporary(byDefault->getExpr(), context);
           for (SmallVector<const Stmt *> open{byDefault->getExpr()}; !open.empty();) {
             const Stmt *part = open.pop_back_val();
             if (const auto *made = dyn_cast_if_present<MaterializeTemporaryExpr>(part);
                 made && !isPlain(made->getType()))
               return true;
             if (part && !isa<LambdaExpr>(part))
               llvm::append_range(open, part->children());
           }
           return false;
         });
}

} // namespace

bool Lowering::hasDefaultTemporaries(const Use &use) const {
  return hasMemberTemporary(callIn(use.core), context_) ||
         llvm::any_of(defaultArgumentsOf(callIn(use.core)),
                      [this](const Expr *argument) { return hasTemporary(argument, context_); });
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
  const std::vector<std::string> tests = context_.speller.testsFor(
      context_.sema, llvm::map_to_vector(uses, [](const Use &use) { return use.instance; }));
  for (const auto &[use, test] : llvm::zip(uses, tests)) {
    const Operands arguments = defaultsToWrite(use.core, Defaults::Temporaries, context_);
    std::string arm;
    if (!arguments.empty()) {
      const Speller speller = context_.speller.inside(context_.sema, *use.instance, false);
      Respeller printer(context_, speller, placeOfDefaults(use.core));
      const std::string text = printer.print(arguments.front().core);
      const Plan plan = planFor(arguments.front(), context_.ast, false, false);
      if (!printer.isComplete() || arguments.size() != 1 ||
          plan.later.size() + (plan.core ? 1 : 0) != 1)
        return std::nullopt;
      const auto type = speller.spell(plan.core ? plan.core->type : plan.later.front().type);
      if (!type)
        return std::nullopt;
      arm = "return [&]() -> " + *type + " { return " + text + "; }();";
    }
    if (arms.insert({test, arm}).first->second != arm)
      return std::nullopt;
  }
  arms.remove_if([](const auto &row) { return row.second.empty(); });
  if (arms.empty())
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

/// A dry run, which finds each temporary in every instance, and whether one text serves them all.
std::optional<Lowering::DefaultsPlan> Lowering::planDefaults(ArrayRef<Use> uses, TokenRange call,
                                                             Defaults wanted) {
  for (const bool useParameters : {false, true}) {
    DefaultsPlan plan{useParameters, {}};
    std::optional<std::string> common;
    const auto agrees = [&](const Use &use) {
      std::size_t count = 0;
      Respeller printer(
          context_, context_.speller.inside(context_.sema, *use.instance, useParameters),
          placeOfDefaults(use.core), [&](const Operand &kept, const std::string &own) {
            if (count == plan.kept.size())
              plan.kept.push_back({{}, call, useParameters});
            plan.kept[count++].uses.push_back({kept, use.instance});
            return "@(" + own + ")";
          });
      const std::string text =
          printer.arguments(defaultsToWrite(use.core, wanted, context_), wanted == Defaults::All);
      return printer.isComplete() && (common ? common == text : (common = text, true));
    };
    if (llvm::all_of(uses, agrees))
      return plan;
  }
  return std::nullopt;
}

Code Lowering::writeDefaults(ArrayRef<Use> uses, TokenRange call, Defaults wanted) {
  if (wanted == Defaults::Locations || uses.empty())
    return writeLocations(uses, call, "", context_);
  for (const Use &use : uses)
    context_.writtenDefaults.insert(callIn(use.core));
  const std::optional<DefaultsPlan> plan = planDefaults(uses, call, wanted);
  if (!plan) {
    const std::optional<Code> chosen = chooseDefault(uses, call);
    const auto *culprit =
        llvm::find_if(uses, [this](const Use &use) { return hasDefaultTemporaries(use); });
    if (!chosen && culprit == uses.end())
      return writeLocations(uses, call, "", context_);
    if (!chosen)
      refuseDefault(call, culprit->instance);
    return chosen.value_or(Code());
  }
  const Use &first = uses.front();
  auto subject = plan->kept.begin();
  Respeller printer(
      context_, context_.speller.inside(context_.sema, *first.instance, plan->usesParameters),
      placeOfDefaults(first.core), [&](const Operand &kept, const std::string &text) {
        const Value value{text, {}, false, text.starts_with('{')};
        const bool isArgument = kept.outer()->isPRValue() &&
                                isPassedByAddress(kept.outer()->getType()) &&
                                wanted == Defaults::All;
        return context_.text(keep(value, *subject++,
                                  isArgument ? Demand::Everything : Demand::Temporaries,
                                  argumentPurpose())
                                 .code);
      });
  return printer.arguments(defaultsToWrite(first.core, wanted, context_), wanted == Defaults::All);
}

Replacement Lowering::spellDefaults(const Expr *core) {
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

/// Writes out an implicit conversion, if its constructor has defaults that have to be written.
/// `constructors` has that call for each use, or null.
Value Lowering::convert(Value value, const Subject &subject, ArrayRef<const Expr *> constructors,
                        Defaults wanted) {
  SmallVector<Use, 1> calls;
  SmallVector<TypeIn> types;
  for (const auto &[use, constructor] : llvm::zip(subject.uses, constructors))
    if (constructor && !defaultsToWrite(constructor, wanted, context_).empty()) {
      calls.push_back({{constructor, {}}, use.instance});
      types.push_back({constructor->getType().getUnqualifiedType(), use.instance});
    }
  if (calls.empty())
    return value;
  const auto type = spellAtAnyCost(types, context_);
  if (!type || calls.size() != subject.uses.size()) {
    refuseDefault(subject.range, calls.front().instance);
    return value;
  }
  const Code defaults = writeDefaults(calls, subject.range, wanted);
  return {*type + "(" + value.code + ", " + defaults + ")"};
}

} // namespace decoro
