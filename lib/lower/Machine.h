//===- Machine.h - A lowered coroutine, as plain data ---------------------===//
//
// What the lowering decided, and why. Layout arranges the slots, the emitter prints the steps, and
// the explanations read both. Nothing here refers to Clang's AST.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_MACHINE_H
#define DECORO_LOWER_MACHINE_H

#include "source/Code.h"
#include "source/Edits.h"

#include "llvm/ADT/STLExtras.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace decoro {

using SlotId = std::size_t;

/// Room for one parameter, variable or temporary.
struct Slot {
  enum class Role : std::uint8_t { Parameter, Pack, Variable, Temporary, Awaiter, Flag };
  enum class Home : std::uint8_t {
    Field, ///< A member of the frame struct.
    Late,  ///< In the frame too, but added by the body, where its type becomes known.
    Stack  ///< Not needed after any suspension.
  };

  /// The field, or the local reference to a late or stack slot.
  std::string name;
  /// The user's name for it, if there is one.
  std::string variable;
  Role role = Role::Temporary;
  Home home = Home::Field;
  /// It is a reference on the stack, and a resume must find some address in it.
  bool isBrief = false;
  Code type;
  /// The alignment that the variable or its typedef asks for, if any.
  Code alignment;
  /// Its number among the late slots.
  unsigned lateNumber = 0;
  /// The source over which it holds something. Fields whose lives do not overlap may share storage.
  TokenRange life;
  /// For a temporary in an arm of `?:`, the other arms. It holds nothing if one of them is taken.
  std::vector<TokenRange> otherArms;
  bool isRuledOutAt(TokenIndex token) const {
    return llvm::any_of(otherArms, [token](TokenRange arm) { return arm.contains(token); });
  }
  /// One object's time in the slot. Variables of one name and type take turns in one slot.
  struct Stay {
    unsigned statesBefore; ///< How many of the machine's states come before it.
    TokenRange life;
  };
  std::vector<Stay> stays;
  /// The variable's name, or the expression whose value it holds.
  TokenRange origin;
  /// The largest over all instantiations: good for choosing an order, not for offsets.
  std::uint64_t size = 0;
  std::uint64_t align = 1;
  /// Why it is where it is, as a sentence.
  std::string reason;
};

struct Step;
using Steps = std::vector<Step>;

struct Statement {
  enum class Kind : std::uint8_t {
    Plain,    ///< Runs once, as any statement does.
    Build,    ///< The same, and declares nothing.
    Comment,  ///< The user's comments and blank lines.
    Replayed, ///< A declaration that no jump may pass, so a resume runs it again on its way.
    Inert,    ///< Does nothing at run time, and a jump may pass it.
    Label     ///< A `case` or a named label, with its colon.
  };
  Kind kind = Kind::Plain;
  Code code;
  /// The slot whose object this statement undertakes to destroy.
  std::optional<SlotId> guards;
  /// The guard that it declares, or else dismisses.
  std::string guard = {};
  bool dismisses = false;
};

/// A statement with braces that have steps in them: a block, a loop, an `if`, a `try`.
struct Scope {
  struct Arm {
    Code head; ///< What comes before the opening brace.
    Steps steps;
  };
  std::vector<Arm> arms;
  Code tail; ///< What follows the last closing brace.
  /// C++ forbids a jump into it.
  bool fence = false;
};

/// Returns to the resumer, and marks where the next resume lands.
struct Suspension {
  unsigned label = 0;
  /// Whose await_suspend to call. Empty for std::suspend_always.
  Code awaiter;
  /// It is the end of a pack's element.
  bool ends = false;
  /// The variables that are real locals between suspensions, and must now go to their fields.
  std::vector<SlotId> spills = {};
};

struct Machine;

/// A pack expansion that suspends, or whose temporaries must outlive a suspension. Labels cannot be
/// expanded, so each element runs a machine of its own, and all of them suspend at one label.
struct Expansion {
  unsigned label = 0;
  /// The decoro::expansion that steps the elements.
  std::string runner;
};

/// Declares the generic lambda that makes the machine of one element.
struct Part {
  std::string name;
  Code parameters;
  std::shared_ptr<Machine> machine;
};

struct Step {
  std::variant<Statement, Scope, Suspension, Expansion, Part> what;
  /// The token whose line the step belongs to.
  TokenIndex origin = 0;
  /// Which rule of the language it carries out.
  std::string note;
};

/// A place where the coroutine can be suspended. Label 0 is the initial suspension.
struct State {
  unsigned label = 0;
  TokenRange expression;
  unsigned line = 0;
};

/// How the frame struct arranges its fields.
struct Layout {
  /// The fields in order. The slots of one group share storage.
  std::vector<std::vector<SlotId>> groups;
  /// How many groups come before the label.
  std::size_t labelPosition = 0;
  unsigned labelBytes = 1;
  /// Whether a parameter gives up its field at the end of its life.
  bool parametersShare = false;
};

/// Whether a consumer may inline a generator, and if so whether it resumes others: a stage does.
enum class Inlinable : std::uint8_t { No, AsLeaf, AsStage };

/// What would pack the frame struct, were it not undone: `#pragma pack`, or -fpack-struct.
enum class Packing : std::uint8_t { None, ByPragma, ByFlag };

struct Machine {
  /// The qualified name of the function, for people.
  std::string title;
  /// The function's name, or a lambda's opening bracket.
  TokenIndex origin = 0;
  /// Where that is. The file has no folder, which translation units may spell differently.
  std::string file;
  unsigned line = 0;
  TokenRange body;

  /// Generated names, none of which means anything else in the body.
  struct Names {
    std::string runtime, standard; ///< `decoro::` and `std::`, qualified if they need to be.
    std::string frameType, frame, visit, resume, next;
    /// The frame that has the promise: `frame`, except in the machine of a pack's element.
    std::string root;
    std::string resumeLabel, waypointLabel; ///< Prefixes, which a number completes.
  } names;

  /// Declarations that go before the frame struct.
  std::vector<Code> preamble;
  Code base;
  /// Where the base class ends, in the largest instantiation.
  std::uint64_t baseSize = 0;
  std::uint64_t baseAlign = 1;
  /// False if a template parameter has the name of the label or of one of the struct's constants.
  /// The struct may then only inherit them.
  bool declaresMembers = true;
  std::vector<Slot> slots;
  unsigned lateSlots = 0;
  /// For the machine of a pack's element: the late slot that holds its value at the end.
  std::optional<unsigned> result;
  Layout layout;

  /// The declarations of the parameter packs among the body's own parameters.
  Code packParameter;
  /// Declarations at the top of the body, which no resume has to stop for.
  std::vector<Code> bindings;
  Steps steps;
  std::vector<State> states;
  /// Whether a step names the visit.
  bool usesVisit = false;
  /// Whether a step calls await_suspend(), which may name a coroutine to run next.
  bool mayTransfer = false;

  /// What decoro::start is given: where the frame keeps each argument, and the arguments.
  std::vector<std::string> copies;
  std::vector<std::string> arguments;
  /// It is a small generator, which a consumer may inline: see <decoro/direct.h>.
  Inlinable inlinable = Inlinable::No;
  /// Another translation unit may lower the same function differently.
  bool variesByUnit = false;
  /// GCC cannot parse a pragma in a default member initialiser or a default argument.
  bool takesPragmas = true;
  /// The function's attributes that the code of its body needs, each after a space.
  Code attributes;
  /// The body must not be inlined into the runtime's entry, which lacks them.
  bool staysApart = false;
  Packing packing = Packing::None;

  /// Changes to the user's text that the steps copy, and to the signature.
  Edits edits;
};

} // namespace decoro

#endif
