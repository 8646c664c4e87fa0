//===- Builder.h - The verbs that make a machine --------------------------===//
#ifndef DECORO_LOWER_BUILDER_H
#define DECORO_LOWER_BUILDER_H

#include "lower/Context.h"
#include "lower/Machine.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

namespace decoro {

class Builder {
public:
  Builder(Context &context, Machine &machine);

  /// The token whose line the next steps belong to.
  TokenIndex origin = 0;

  /// Adds a step, to run only if the current condition holds.
  void add(Step step);
  void add(Statement::Kind kind, const Code &code, std::string note = {});
  void addAll(Steps steps);
  /// Adds the comments that stand before a token.
  void comments(TokenIndex before);
  /// Puts `steps` in braces of their own.
  void block(Steps steps, std::string note = {});
  /// The steps that `fill` adds, as the inside of a scope.
  Steps collect(llvm::function_ref<void()> fill);

  std::size_t size() const { return steps_->size(); }
  /// Takes back what was added after the first `count` steps, if that is one ordinary statement.
  std::optional<Code> takeStatementAfter(std::size_t count);

  /// Gives out the next label.
  unsigned addState(TokenRange expression);
  /// The step for the suspension `expression`, with a label of its own.
  Suspension suspension(TokenRange expression, Code awaiter);
  /// The variable is a real local, to be saved in its slot at each suspension that it survives.
  void spill(const Variable &variable, SlotId id) { spills_.emplace_back(variable.needed, id); }
  /// Counts suspensions of the open full-expressions as done.
  void passSuspensions(std::size_t count);

  /// How long the object in a slot lives.
  enum class Extent : std::uint8_t {
    FullExpression,
    Beyond, ///< It is built during the full-expression and outlives it.
    Scope   ///< It is declared outside any full-expression.
  };
  /// `slot.name` is only a suggestion. A slot whose type is not `early` is declared here.
  SlotId addSlot(Slot slot, bool early, Extent extent, bool jumpable = false);
  Slot &slot(SlotId id) { return machine_.slots[id]; }
  /// `f.name`, or the name of a late or stack slot.
  const std::string &access(SlotId id) const { return accesses_[id]; }
  /// Takes on the object that has just been built: to destroy it if need be, and to keep it in
  /// reach if it outlives the full-expression.
  void own(SlotId id, Extent extent, bool needsDestruction);
  /// Declares a guard for a member that is built by itself, and returns its name.
  std::string guard(const std::string &piece);
  SlotId slotAt(const std::string &access) const;

  enum class Ending : std::uint8_t {
    Closed, ///< Nothing after it refers to its steps.
    Open    ///< It declared something, or left a value for the next step to use.
  };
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

  /// A bool that says whether the operand being lowered is evaluated. Empty if it always is.
  const std::string &condition() const { return condition_; }
  void when(std::string condition, llvm::function_ref<void()> fill);

  /// Names the types of fields that could not be spelled inside the struct.
  void finish();

private:
  struct Survivor {
    SlotId slot;
    std::string guard;
    std::string condition;
    bool declaredInside = true;
  };
  struct Open {
    TokenRange range;
    std::size_t suspensionsLeft = 0;
    SlotId firstSlot = 0;
    bool hasCleanups = false;
    std::vector<Survivor> survivors;
  };

  std::vector<Survivor> enclose(TokenRange range, llvm::function_ref<Ending()> fill, bool always);
  void dismiss(const Survivor &survivor, Steps &steps) const;
  void declareLate(Slot &slot, Extent extent, bool jumpable);
  void declareGuard(const std::string &object, std::optional<SlotId> id, const std::string &name,
                    const std::string &condition);
  std::string fieldName(const std::string &wanted);

  Context &context_;
  Machine &machine_;
  Steps *steps_;
  std::vector<std::string> accesses_;
  std::vector<Open> open_;
  std::vector<std::pair<TokenRange, SlotId>> spills_;
  std::string condition_;
  /// The types of the latest late variable and late temporary that are still alive.
  std::string lastVariable_, lastTemporary_;
  llvm::StringSet<> members_;
  llvm::StringMap<unsigned> namesakes_;
};

/// `slot<T>`, as a declaration spells it.
Code slotType(const Machine &machine, const Slot &slot);

} // namespace decoro

#endif
