//===- Machine.h - A lowered coroutine, as plain data ---------------------===//
//
// What the lowering decided, and why. complete() finishes it, the emitter prints
// the steps, and the explanations read them all. Nothing in this folder knows Clang's AST.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_MACHINE_MACHINE_H
#define DECORO_MACHINE_MACHINE_H

#include "machine/Graph.h"
#include "machine/Nesting.h"
#include "machine/Routes.h"
#include "machine/Slot.h"
#include "machine/Steps.h"
#include "source/Edits.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <vector>

namespace decoro {

/// A place where the coroutine can be suspended. Label 0 is the initial suspension.
struct State {
  unsigned label = 0;
  TokenRange expression;
  unsigned line = 0;
  /// The newest object that is alive there, in the machine's `living`.
  std::size_t newest = 0;
  /// A sentence for each call that is awaited there, on whether its frame is nested.
  std::vector<std::string> nesting = {};
};

/// One object among those that are alive, with the `older` ones as an index of another.
struct Living {
  SlotId slot = 0;
  /// It is in an arm of `?:`, `&&` or `||`.
  bool isConditional = false;
  std::size_t older = 0;
  unsigned depth = 0;
};

/// How the frame struct arranges its fields.
struct Layout {
  /// The fields in order. The slots of one group share storage.
  std::vector<std::vector<SlotId>> groups;
  /// How many groups come before the label.
  std::size_t labelPosition = 0;
  unsigned labelBytes = 1;
  /// Where the last field ends, as far as the sizes of the slots tell.
  std::uint64_t end = 0;
  /// Whether a parameter gives up its field at the end of its life.
  bool parametersShare = false;
};

/// Whether a consumer may inline a generator, and if so whether it resumes others: a relay does. Or
/// whether a caller may inline a task.
enum class Inlinable : std::uint8_t { No, AsLeaf, AsRelay, AsCallee };

/// What would pack the frame struct, were it not undone: `#pragma pack`, or -fpack-struct.
enum class Packing : std::uint8_t { None, ByPragma, ByFlag };

/// The slots of a pack's elements, which code names as a pack inside a lambda: see withPacks().
struct KeptPack {
  enum class Kind : std::uint8_t {
    Elements,  ///< The value of each element.
    Waiting,   ///< The operands that the last element of a fold has left for its operator.
    UnlessVoid ///< The holder itself, or nothing if it holds no object.
  };
  Kind kind;
  std::string name;
  SlotRef holder;
};

/// One argument of the call that starts the coroutine.
struct StartArgument {
  Code value;
  /// Where the frame keeps its copy, if it needs one.
  std::optional<SlotId> copy = {};
};

/// A `break`, `continue` or `goto` of the user's.
struct Jump {
  enum class Kind : std::uint8_t { Break, Continue, Goto };
  Kind kind;
  TokenIndex at;
  /// The first token of the statement that it leaves or repeats, or the name of its label.
  TokenIndex target;
};

struct Machine {
  Machine() = default;
  /// Its routes point into its steps, which stay where they are only in a move.
  Machine(Machine &&) noexcept = default;
  Machine &operator=(Machine &&) noexcept = default;

  /// Zero for a coroutine's own machine. The others are its `elements`.
  unsigned number = 0;
  /// The qualified name of the function, for people.
  std::string title;
  /// The function's name, or a lambda's opening bracket.
  TokenIndex origin = 0;
  /// Where that is. The file has no folder, which translation units may spell differently.
  std::string file;
  unsigned line = 0;
  /// The first token of the declaration, a template's head included.
  TokenIndex begin = 0;
  TokenRange body;

  /// Generated names, none of which means anything else in the body.
  struct Names {
    /// Whether the user's own names hide the namespace of the runtime, or `std`.
    bool hidesRuntime = false, hidesStandard = false;
    std::string frameType, frame, visit, resume, next, tryGuard;
    /// Members of the struct.
    std::string alive, unwind;

    /// Prefixes of labels, which a number completes.
    std::string resumeLabel, tryLabel, branchLabel, packLabel, declarationLabel;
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
  Steps prologue;
  Steps steps;
  std::vector<KeptPack> packs;
  std::vector<State> states;
  Graph graph;
  Routes routes;
  /// The slots that have a bit, in the order in which they are built.
  std::vector<SlotId> owners;
  unsigned bits = 0;
  /// The first stands for none.
  std::vector<Living> living{1};
  /// In source order. Only a coroutine's own machine has them.
  std::vector<Jump> jumps;
  /// Whether an await_suspend() may name a coroutine to run next.
  bool mayTransfer = false;

  std::vector<Room> rooms;
  Publicity publicity;

  std::vector<StartArgument> arguments;
  /// See <decoro/direct.h>.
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
  /// The machines for the elements of packs, however deeply they nest.
  std::vector<std::unique_ptr<Machine>> elements;

  /// For a coroutine's own machine.
  const Machine &numbered(unsigned wanted) const {
    return wanted == 0 ? *this : *elements[wanted - 1];
  }
  const Slot &slot(SlotRef ref) const { return numbered(ref.machine).slots[ref.id]; }
};

/// Places the cleanups and the names, lays out and routes the machine and its elements, and
/// verifies the result. Unless `fieldsShare`, each field has storage of its own.
void complete(Machine &machine, bool fieldsShare);

/// The objects that destroy() may find at that state, newest first, up to `most` of them.
std::vector<SlotId> aliveAt(const Machine &machine, const State &state,
                            std::size_t most = SIZE_MAX);

/// The jumps in the step's own code that leave it.
std::vector<Jump> jumpsOutOf(const Step &step, llvm::ArrayRef<Jump> jumps);

/// Whether `code` names one of the machine's kept packs.
bool hasPack(const Machine &machine, const Code &code);
/// An expression that evaluates `code` with each of those packs in scope. It yields what a function
/// would that returned `code` as a `result`.
Code withPacks(const Machine &machine, const Code &code, const Code &result = "decltype(auto)");

} // namespace decoro

#endif
