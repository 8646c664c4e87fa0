//===- DefaultArguments.cpp - Temporaries that a call leaves unwritten ----===//
//
// A default argument's temporary lives to the end of the caller's full-expression. To give it a
// slot, the argument has to be written at the call.
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"
#include "lower/Moves.h"
#include "lower/Respeller.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

/// An empty object with no destructor to speak of, such as an allocator, cannot dangle to any
/// effect.
bool isInert(QualType type, const ASTContext &ast) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->isEmpty() &&
         (record->hasTrivialDestructor() || isMoveUnobservable(type.getUnqualifiedType(), ast));
}

bool hasTemporary(const Stmt *statement, const ASTContext &ast) {
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
    return hasTemporary(argument->getExpr(), ast);
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(statement);
      temporary && !isInert(temporary->getType(), ast))
    return true;
  return !isa<LambdaExpr>(statement) && llvm::any_of(statement->children(), [&](const Stmt *child) {
    return child && hasTemporary(child, ast);
  });
}

/// The default arguments up to the last that has a temporary.
SmallVector<Operand> defaultsToWrite(const Use &use, const ASTContext &ast) {
  const Expr *call = use.core;
  if (const auto *cast = dyn_cast<ExplicitCastExpr>(call))
    call = cast->getSubExpr()->IgnoreImplicit();
  auto defaults = defaultArgumentsOf(call);
  if (call != use.core && !isa<CXXFunctionalCastExpr>(use.core))
    defaults.clear();
  while (!defaults.empty() && !hasTemporary(defaults.back(), ast))
    defaults.pop_back();
  return llvm::map_to_vector(
      defaults, [](const CXXDefaultArgExpr *argument) { return operandAt(argument->getExpr()); });
}

} // namespace

bool Lowering::hasDefaultTemporaries(const Use &use) const {
  return !defaultsToWrite(use, context_.ast).empty();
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
    const SmallVector<Operand> arguments = defaultsToWrite(use, context_.ast);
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
  using Printed = Respeller::Printed;
  std::vector<Printed> common;
  std::vector<Subject> subjects;
  const Use *failed = nullptr;
  for (const bool useParameters : {false, true}) {
    subjects.clear();
    failed = nullptr;
    for (const Use &use : uses) {
      Respeller printer(context_,
                        context_.speller.inside(context_.sema, *use.instance, useParameters));
      std::vector<Printed> own;
      printer.collectInto(own);
      for (const Operand &argument : defaultsToWrite(use, context_.ast))
        own.push_back({argument, printer.print(argument.core), false});
      subjects.resize(own.size(), Subject{{}, call, useParameters});
      for (const auto &[subject, printed] : llvm::zip(subjects, own))
        subject.uses.push_back({printed.operand, use.instance});
      const auto isSame = [](const Printed &a, const Printed &b) {
        return a.text == b.text && a.isInner == b.isInner;
      };
      if (!printer.isComplete() || (&use != &uses.front() && !llvm::equal(own, common, isSame)))
        failed = &use;
      common = std::move(own);
    }
    if (!failed)
      break;
  }
  if (failed) {
    if (auto chosen = chooseDefault(uses, call))
      return chosen;
    refuseDefault(call, failed->instance);
    return std::nullopt;
  }
  Code arguments;
  for (const auto &[index, printed, subject] : llvm::enumerate(common, subjects)) {
    const Code kept = keep({printed.text}, subject, Demand::Temporaries, {}).code;
    if (!printed.isInner)
      arguments += (arguments.empty() ? "" : ", ") + kept;
    const std::string mark = Respeller::markOf(index);
    for (Printed &outer : llvm::drop_begin(common, index + 1))
      if (const std::size_t at = outer.text.find(mark); at != std::string::npos)
        outer.text.replace(at, mark.size(), context_.text(kept));
  }
  return arguments;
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
