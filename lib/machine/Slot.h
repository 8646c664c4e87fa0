//===- Slot.h - Room for one object ---------------------------------------===//
#ifndef DECORO_MACHINE_SLOT_H
#define DECORO_MACHINE_SLOT_H

#include "machine/Terms.h"

#include "llvm/ADT/STLExtras.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace decoro {

/// Room for one parameter, variable or temporary.
struct Slot {
  enum class Role : std::uint8_t { Parameter, Pack, Variable, Temporary, Awaiter, Flag, Room };
  enum class Home : std::uint8_t {
    Field, ///< A member of the frame struct.
    Late,  ///< In the frame too, but added by the body, where its type becomes known.
    Stack  ///< Not needed after any suspension.
  };

  /// The field, the enumerator of a late slot, or a local.
  std::string name;
  /// The user's name for it, if there is one.
  std::string variable;
  Role role = Role::Temporary;
  Home home = Home::Field;

  /// If not empty, it is a field only in case a resume has to pass its Bind. Otherwise it goes to
  /// the stack, under this name.
  std::string nameOnStack;

  Code type;
  /// The alignment that the variable or its typedef asks for, if any.
  Code alignment;
  /// Its number among the late slots.
  unsigned lateNumber = 0;
  /// The late slot that it goes after.
  std::optional<SlotId> after;
  /// It is late, and holds a temporary.
  bool isScratch = false;
  /// False if no one step completes its object: it is left uninitialised, or built member by
  /// member, or its initialiser may still throw once it has been built.
  bool hasBuild = true;
  bool needsDestruction = false;
  /// Its object has a destructor and outlives a suspension, so this bit says whether it is alive.
  std::optional<unsigned> bit;
  /// For a flag: the one under which it is set, and the one for the other arm of its `?:`.
  std::optional<SlotRef> within, opposite;
  /// Where the user's text reads or writes the object by name.
  std::vector<TokenIndex> uses;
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

} // namespace decoro

#endif
