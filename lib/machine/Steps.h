//===- Steps.h - What a machine does --------------------------------------===//
#ifndef DECORO_MACHINE_STEPS_H
#define DECORO_MACHINE_STEPS_H

#include "machine/Terms.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace decoro {

struct Step;
using Steps = std::vector<Step>;

/// What a step means for a resume that has to get past it.
enum class StepKind : std::uint8_t {
  Copied,     ///< Runs once, and may declare something.
  Expression, ///< Runs once, and declares nothing.
  Comment,    ///< The user's comments and blank lines.
  Replayed,   ///< A declaration that no jump may pass, so a resume runs it again on its way.
  Inert,      ///< Does nothing at run time, and a jump may pass it.
  Label,      ///< A `case` or a named label, with its colon.
  Control     ///< A resume may have to enter it.
};

/// The user's own text, or what is left of an expression.
struct Statement {
  StepKind kind = StepKind::Copied;
  Code code;
};

/// Declares a slot that is no field.
struct Declare {
  SlotId slot = 0;
  /// The late slot that it goes after.
  std::optional<SlotId> after = {};
  /// It has been declared before, in a block that it outlives.
  bool isAgain = false;
  bool isReplayed = false;
};

/// Gives a slot, or one member of its object, a value.
struct Build {
  enum class How : std::uint8_t {
    Assign,     ///< `target` is the object itself, a scalar.
    Refer,      ///< The slot is for a reference, and takes the address of `value`.
    Copy,       ///< `value` is a constant.
    Call,       ///< `value` is a function that returns the object.
    CallAsAuto, ///< The same, and the next compiler checks that `auto` would deduce its type.
    New,        ///< `value` is a type and its initialiser, as in a new-expression.
    NewChecked, ///< The same, and the next compiler checks the type.
    Reset       ///< The slot is for the elements of a pack, and `value` is a fold's first operand.
  };
  How how;
  Code target;
  Code value;
  /// Empty for a member, and for a variable that is a real local.
  std::optional<SlotId> slot = {};
};

/// Declares a reference, or the names of a structured binding, to an object that is there already.
struct Bind {
  Code declared;
  Code object;
};

/// Undertakes to destroy an object at the end of the scope, unless the body leaves to suspend.
struct Guard {
  std::string name;
  /// A slot, or else a member by the name that a Bind has given it.
  std::optional<SlotId> slot;
  std::string member;
  /// The object exists only if this is set.
  std::optional<SlotRef> flag;
};

/// Takes a guard's undertaking back.
struct Dismiss {
  std::string guard;
  bool isReplayed = false;
};

/// Leaves the body for the final suspension.
struct Exit {
  /// Control has reached the closing brace, so return_void() is yet to be called.
  bool flowsOff = false;
};

/// A statement with braces that have steps in them.
struct Scope {
  enum class Kind : std::uint8_t {
    Block,
    Flagged, ///< Runs if `flag` is set.
    Branch,  ///< An `if` or a `switch`.
    Loop,
    For,   ///< A loop whose head goes on after the first semicolon, which ends `init`.
    Fenced ///< C++ forbids a jump into it: a `try` or an `if constexpr`.
  };
  struct Arm {
    Code head; ///< What comes before the opening brace.
    Steps steps;
  };
  Kind kind = Kind::Block;
  std::vector<Arm> arms;
  Code tail; ///< What follows the last closing brace.
  std::optional<SlotRef> flag;
  Steps init; ///< One step at most.
};

/// Returns to the resumer, and marks where the next resume lands.
struct Suspension {
  unsigned label = 0;
  /// The call of await_ready(), as a bool, and whose await_suspend() to call. Both are empty for
  /// std::suspend_always.
  Code ready = {}, awaiter = {};
  /// It is the end of a pack's element.
  bool ends = false;
  /// The variables that are real locals between suspensions, and must now go to their fields.
  std::vector<SlotId> spills = {};
};

// Labels cannot be pack-expanded. So where a pattern suspends, or its temporaries must outlive a
// suspension, each element runs a machine of its own. That takes the next three steps.

/// Declares the generic lambda that makes the machine of one element.
struct ElementMaker {
  std::string name;
  Code parameters;
  unsigned machine = 0;
};

/// Declares what steps the elements in `slot`, and guards them.
struct Runner {
  std::string name, maker;
  SlotId slot = 0;
};

/// Runs the elements. All of them suspend at one label.
struct Expansion {
  unsigned label = 0;
  std::string runner;
};

struct Step {
  using What = std::variant<Statement, Declare, Build, Bind, Guard, Dismiss, Exit, Scope,
                            Suspension, ElementMaker, Runner, Expansion>;

  What what;
  /// The token whose line the step belongs to.
  TokenIndex origin = 0;
  /// Which rule of the language it carries out.
  std::string note = {};
  /// The structured bindings that its lambdas have to capture by name.
  std::vector<std::string> captures = {};

  template <class Kind> const Kind *as() const { return std::get_if<Kind>(&what); }
  template <class Kind> Kind *as() { return std::get_if<Kind>(&what); }
  StepKind kind() const;
  /// The code in it, in the order in which it is printed. That of inner steps is left out.
  std::vector<const Code *> codes() const;
};

} // namespace decoro

#endif
