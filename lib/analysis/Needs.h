//===- Needs.h - What each operand needs, once its expression is split ----===//
//
// `split` says that a step of the same full-expression follows the operand. Its temporaries then
// need slots, since the statement that evaluates it ends before they may die.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_NEEDS_H
#define DECORO_ANALYSIS_NEEDS_H

#include "analysis/Body.h"
#include "analysis/Plan.h"

#include <functional>

namespace decoro {

/// What is known of a value before it is kept.
struct ValueFacts {
  /// Empty if no instantiation settles it.
  llvm::SmallVector<Use, 1> uses;
  TokenRange range;
  /// Its type differs between instantiations, or may.
  bool dependent = false;
  bool constant = false;
  bool discarded = false;
  /// The `<type>` of a cast round it, from which a converted temporary's can be derived.
  TokenRange castBrackets = {};
  /// Its `decltype`, if that is dependent and has a name before the body.
  Code type = {};
};

/// Whether an operand makes temporaries that need slots, and whether a reference extends one.
struct Temporaries {
  bool any = false, extended = false;
};

/// An operand that has steps, or that has to be evaluated before those of another.
struct Turn {
  Operand operand;
  /// It is evaluated completely, conversions included, into a slot.
  bool pins;
  /// A suspension comes before its value is used.
  bool crosses;
};

/// What has to be assumed where there is no instantiation to ask.
bool mayBindReference(const Operand &operand, const clang::Expr *parent);
/// Whether the language fixes the order of the operands, even in the residual.
bool isSequenced(const clang::Expr *core, const Body &body);

class Needs {
public:
  /// `hasMembers` says whether the type of a list, and each of its members, can be written.
  Needs(const Body &body, std::function<bool(const Use &)> hasMembers)
      : body_(body), hasMembers_(std::move(hasMembers)) {}

  ValueFacts factsOf(const clang::Expr *core, const clang::Expr *parent = nullptr) const;
  /// Those of an operand with its conversions, and those within the expression itself.
  Temporaries of(const Operand &operand, const clang::Expr *parent);
  Temporaries inside(const clang::Expr *core);
  /// Whether lowering the operand adds a step.
  bool hasWork(const Operand &operand, const clang::Expr *parent, bool split);
  /// The operands of `core` that take a turn, in the order in which they do.
  std::vector<Turn> turnsOf(const clang::Expr *core, bool split);

  bool mustNotMove(const Operand &operand, const clang::Expr *parent = nullptr) const;
  bool needsNoPin(const Operand &operand) const;
  /// Whether the operand gets a slot, even if no later one makes it wait.
  bool needsOwnSlot(const Operand &operand, const clang::Expr *parent, bool split);
  /// Whether it is a prvalue that has to be built step by step, and so in a slot.
  bool isBuiltInSlot(const clang::Expr *core, bool split);

  /// Call it for what initialises an `auto` or a range, before that is lowered.
  void noteDeducedFrom(const clang::Expr *initializer);
  /// Call it for a call that gets a room for its callee's frame, before that is lowered.
  void noteRoom(const clang::Expr *call) {
    rooms_.insert(call);
    known_.clear();
  }
  bool keepsBackingArray(const clang::Expr *core, bool split) const;
  bool hasImmovableMember(const clang::Expr *core, bool split);
  /// Whether it is an aggregate that is built member by member.
  bool isMemberwise(const clang::Expr *core, bool split);

  // What the walk has decided so far, and on which the answers depend.

  /// The expression whose value is being dropped.
  const clang::Expr *discarded = nullptr;
  /// The variable whose initialiser is being lowered.
  const Variable *extending = nullptr;
  /// Operands that are evaluated into slots, and used where they lie.
  llvm::DenseSet<const clang::Expr *> inPlace;
  /// Braced lists that are a std::initializer_list in any instantiation, seen or not.
  llvm::DenseSet<const clang::Expr *> deducedLists;

private:
  bool prefersMemberwise(const clang::Expr *core);

  const Body &body_;
  std::function<bool(const Use &)> hasMembers_;
  llvm::DenseMap<const clang::Expr *, Temporaries> known_;
  llvm::DenseSet<const clang::Expr *> rooms_;
};

} // namespace decoro

#endif
