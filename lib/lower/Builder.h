//===- Builder.h - The verbs that make a machine --------------------------===//
#ifndef DECORO_LOWER_BUILDER_H
#define DECORO_LOWER_BUILDER_H

#include "lower/Context.h"
#include "machine/Machine.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

namespace decoro {

/// How long the object in a slot lives.
enum class Lifetime : std::uint8_t {
  FullExpression,
  Beyond, ///< It is built during the full-expression and outlives it.
  Scope   ///< It is declared outside any full-expression.
};

/// How the steps of a full-expression end.
enum class Ending : std::uint8_t {
  Closed, ///< Nothing after it refers to its steps.
  Open    ///< It declared something, or left a value for the next step to use.
};
class Builder {
public:
  Builder(Context &context, Machine &machine);

  /// The token whose line the next steps belong to.
  TokenIndex origin = 0;

  Machine &machine() { return machine_; }

  /// Adds a step, to run only if the current condition holds.
  void add(Step step);
  void add(Step::What what, std::string note = {});
  void add(StepKind kind, Code code, std::string note = {}) {
    add(Statement{kind, std::move(code)}, std::move(note));
  }
  void addAll(Steps steps);
  /// Adds a declaration at the top of the body.
  void addAtTop(Step::What what, std::string note = {});
  void addScope(Scope scope, std::string note = {}) {
    add({std::move(scope), origin, std::move(note)});
  }
  /// Adds the comments that stand before a token.
  void comments(TokenIndex before);
  /// Puts braces round what was added after the first `count` steps.
  void encloseAfter(std::size_t count) { decoro::enclose(*steps_, count); }
  /// Gives the steps a block of their own if any of them may declare something.
  void scoped(llvm::function_ref<void()> fill);
  /// The steps that `fill` adds, as the inside of a scope.
  Steps collect(llvm::function_ref<void()> fill);

  std::size_t size() const { return steps_->size(); }
  /// Takes back what was added after the first `count` steps, if that is one ordinary statement.
  Steps takeStatementAfter(std::size_t count);

  /// Gives out the next label.
  unsigned addState(TokenRange expression);
  /// The step for the suspension `expression`, with a label of its own.
  Suspension suspension(TokenRange expression);
  /// The variable is a real local, to be saved in its slot at each suspension that it survives.
  void spill(const Variable &variable, SlotRef slot) {
    spills_.emplace_back(variable.needed, slot.id);
  }
  /// Counts suspensions of the open full-expressions as done.
  void passSuspensions(std::size_t count);

  /// Whether a slot whose type is not early would be a late one, and not on the stack.
  bool goesLate(const Slot &slot, Lifetime lifetime) const;
  /// `slot.name` is only a suggestion. A slot whose type is not `early` is declared here, unless it
  /// has no type, and an Emplace is to give it one.
  SlotRef addSlot(Slot wanted, bool early, Lifetime lifetime);
  /// Whether a variable may take its turn in an earlier one's slot. Objects die in the order of
  /// their slots, so none of a later slot may be alive.
  bool mayReuse(SlotRef ref) const;
  Slot &slot(SlotRef ref) {
    assert(ref.machine == machine_.number && "a machine changes only its own slots");
    return machine_.slots[ref.id];
  }
  /// Takes on the object that has just been built: to destroy it if need be, and to keep it in
  /// reach if it outlives the full-expression.
  void own(SlotRef ref, Lifetime lifetime, bool needsDestruction);
  /// Names the slots that `holder` has as a pack.
  Code addPack(KeptPack::Kind kind, llvm::StringRef name, SlotRef holder);
  bool hasPack(const Code &code) const { return decoro::hasPack(machine_, code); }
  Code withPacks(const Code &code, const Code &result = "decltype(auto)") const {
    return decoro::withPacks(machine_, code, result);
  }

  /// Lowers one full-expression. Its temporaries get a block, at whose end they die.
  void fullExpression(TokenRange range, llvm::function_ref<Ending()> fill);
  /// Lowers a statement expression's braces.
  void statementBlock(TokenRange range, llvm::function_ref<void()> fill);
  /// Lowers the last full-expression in them, which builds the object that outlives them.
  void blockResult(TokenRange range, llvm::function_ref<Ending()> fill);
  TokenRange expressionRange() const { return open_.back().range; }
  /// Whether the full-expression has a suspension still to come.
  bool suspendsLater() const { return open_.back().suspensionsLeft != 0; }
  /// Whether it has temporaries to destroy so far.
  bool hasCleanups() const { return open_.back().hasCleanups; }

  void noteCleanup() { open_.back().hasCleanups = true; }
  /// Everything in the full-expression is to outlive it, as if it ended with a suspension.
  void suspendAtEnd() { ++open_.back().suspensionsLeft; }

  /// The flag that says whether the operand being lowered is evaluated. Empty if it always is.
  using Condition = std::optional<SlotRef>;
  Condition condition() const { return condition_; }
  void when(Condition condition, llvm::function_ref<void()> fill);

  /// Names the types of fields that could not be spelled inside the struct.
  void finish();

private:
  struct Survivor {
    SlotId slot;
    std::string guard;
    Condition condition;
  };
  struct Open {
    TokenRange range;
    std::size_t suspensionsLeft = 0;

    bool hasCleanups = false;
    std::vector<Survivor> survivors;
  };

  std::vector<Survivor> enclose(TokenRange range, llvm::function_ref<Ending()> fill, bool always);
  void dismiss(const Survivor &survivor, Steps &steps) const;

  void addGuard(Guard guard);
  std::string fieldName(const std::string &wanted);

  Context &context_;
  Machine &machine_;
  Steps *steps_;

  std::vector<Open> open_;
  /// For each slot with a guard, how many had one before it; and the most of that among those
  /// alive.
  llvm::DenseMap<SlotId, unsigned> ranks_;
  unsigned newestAlive_ = 0;
  std::vector<std::pair<TokenRange, SlotId>> spills_;
  Condition condition_;
  /// The latest late variable and late temporary that are still alive.
  std::optional<SlotId> lastVariable_, lastTemporary_;
  llvm::StringSet<> members_;
  llvm::StringMap<unsigned> namesakes_;
};

} // namespace decoro

#endif
