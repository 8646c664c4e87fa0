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
  Expression,  ///< Runs once, and declares nothing.
  Definition,  ///< Declares types or statics, and a jump may pass it.
  Declaration, ///< Runs once, and no resume lands in its scope.
  Object,      ///< The same, and a destructor may run as that scope is left.
  Comment,     ///< The user's comments and blank lines.
  Replayed,    ///< A declaration that no jump may pass, so a resume runs it again on its way.
  Inert,       ///< Does nothing at run time, and a jump may pass it.
  Label,       ///< A `case` or a named label, with its colon.
  Control      ///< A resume may have to enter it.
};

/// The user's own text, or what is left of an expression.
struct Statement {
  StepKind kind = StepKind::Expression;
  Code code;
  /// What it is to the flow of control, besides any jump of the user's that lies inside it.
  enum class Role : std::uint8_t {
    None,
    Jump,         ///< It is one `break`, `continue` or `goto`.
    MayBreak,     ///< It may leave its loop.
    NamedLabel,   ///< Its first token is the name.
    ContinueLabel ///< Each `continue` of its loop has become a `goto` to it.
  } role = Role::None;
};

/// Declares a slot that is no field.
struct Declare {
  SlotId slot = 0;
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
    Emplace,    ///< The same as Call, and it adds the slot, which is late.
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
  struct Name {
    std::string name;
    /// What may be written in its place, if anything.
    Code standIn;
    /// The tokens that name it, and those of them that will take no stand-in.
    std::vector<TokenIndex> uses, fixed;
    /// Those that an operator follows which binds more tightly than `*`, and those where it is `.`.
    std::vector<TokenIndex> beforePostfix, beforeDot;
    /// No other declaration in the body has this name.
    bool isUnique = false;
  };
  Code declared;
  Code object;
  /// Empty unless it would mean the same anywhere in its scope: see Names.h.
  std::vector<Name> names = {};
};

/// Undertakes to destroy an object at the end of the scope. If a suspension comes before that,
/// Cleanups.h puts Destroy steps in its place.
struct Guard {
  std::string name;
  SlotId slot = 0;
  /// The object exists only if this is set.
  std::optional<SlotRef> flag = {};
};

/// Takes a guard's undertaking back, since its object outlives the block.
struct Dismiss {
  std::string guard;
  SlotId slot = 0;
};

/// Says that an object is alive, where no Build does.
struct Adopt {
  SlotId slot = 0;
};

/// Destroys objects, in order.
struct Destroy {
  std::vector<SlotId> slots;
  /// Only those that are alive, which depends on the way that control has come.
  bool ifAlive = false;
};

/// Destroys those of a `try` block's objects that are alive as it is left.
struct TryGuard {
  std::vector<SlotId> slots;
};

/// Leaves the body for the final suspension.
struct Exit {
  enum class Kind : std::uint8_t {
    Done,     ///< co_return, with no object left.
    Ending,   ///< co_return. Objects on the stack die first, so the runtime destroys the frame's.
    FlowsOff, ///< The closing brace: return_void() is yet to be called.
    Element   ///< The end of a pack's element, whose objects live on.
  };
  Kind kind = Kind::Done;
};

/// A statement with braces that have steps in them.
struct Scope {
  enum class Kind : std::uint8_t {
    Block,     ///< The user's own braces.
    Enclosure, ///< Braces that are of use only if something is declared in them.
    Flagged,   ///< Runs if `flag` is set.
    If,
    IfConstexpr,
    Switch,
    Try,
    While,
    Do,
    For,
    RangeFor ///< As the user wrote it, with its head in its arm.
  };
  struct Arm {
    Code head; ///< What comes before the opening brace, unless that is made from the fields below.
    Steps steps;
  };
  Kind kind = Kind::Block;
  std::vector<Arm> arms;

  std::optional<SlotRef> flag;
  Steps init; ///< One step at most.
  Code test, next;
  /// What a `continue` may leave alive.
  std::vector<SlotId> leftByContinue;

  bool isLoop() const { return kind >= Kind::While; }
  bool isBraces() const { return kind == Kind::Block || kind == Kind::Enclosure; }
  /// Whether C++ forbids a jump into it.
  bool isFenced() const { return kind == Kind::Try || kind == Kind::IfConstexpr; }
};

/// Returns to the resumer, and marks where the next resume lands.
struct Suspension {
  unsigned label = 0;
  enum class Kind : std::uint8_t {
    Always, ///< std::suspend_always. `suspend` is its operand, if that is yet to be evaluated.
    Void,   ///< This and the next two are what `suspend`, the call of await_suspend(), returns.
    Bool,
    Transfer,
    Any ///< That differs between instantiations, and `suspend` is the awaiter.
  };
  Kind kind = Kind::Always;
  Code ready = {}, suspend = {};
  /// The variables that are real locals between suspensions, and must now go to their fields.
  std::vector<SlotId> spills = {};
};

// Labels cannot be pack-expanded. So where a pattern suspends, or its temporaries must outlive a
// suspension, each element runs a machine of its own. That takes the next two steps.

/// Declares the generic lambda that makes the machine of one element.
struct ElementMaker {
  std::string name;
  Code parameters;
  unsigned machine = 0;
};

/// Runs the elements. All of them suspend at one label, which is zero if none can.
struct Expansion {
  unsigned label = 0;
  std::string maker;
  SlotId slot = 0;
};

struct Step {
  using What = std::variant<Statement, Declare, Build, Bind, Guard, Dismiss, Adopt, Destroy,
                            TryGuard, Exit, Scope, Suspension, ElementMaker, Expansion>;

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
  /// The label that a resume finds in this very step, or else zero.
  unsigned label() const;
};

Scope scopeOf(Scope::Kind kind, Steps steps, Code head = {});
/// Puts the steps from `first` on into braces.
void enclose(Steps &steps, std::size_t first, std::string note = {});

} // namespace decoro

#endif
