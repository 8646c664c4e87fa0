//===- Nesting.h - Which frames lie inside others -------------------------===//
//
// The lowering gives an awaited call a *room*, a slot that the callee is started through. Whether
// the callee's frame goes into it depends on the other machines, so that is settled afterwards.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_MACHINE_NESTING_H
#define DECORO_MACHINE_NESTING_H

#include "machine/Slot.h"

namespace decoro {

struct Machine;

struct Room {
  SlotId slot = 0;
  bool isAdded = false;
  /// The state of the co_await, and the callee's name in the call.
  unsigned label = 0;
  TokenIndex name = 0;
  /// The callee's number among the unit's machines, and its address.
  std::size_t callee = 0;
  Code address;
  /// The next compiler has not seen the callee's frame yet, so it is told a size.
  bool isMeasured = false;
  /// The user vouches that the frame dies in time, and wants it nested whatever its size.
  bool isMarked = false;
  /// decoro has proved that it does.
  bool isOwned = false;
  /// Why the frame is allocated, and why the body is not called directly. Each is a clause, or
  /// empty.
  std::string whyAllocated, whyIndirect;
};

/// What a coroutine's callers know of it.
struct Publicity {
  /// Its own address, if it can write that.
  Code address;
  /// Some room or decoro::frame_for starts it, and `isMeasured` if one of those has to be told a
  /// size.
  bool isKnown = false, isMeasured = false;
  /// Each place where the unit names it, if those have been looked for, and whether all have rooms.
  std::optional<std::vector<TokenIndex>> mentions;
  bool isOnlyNested = false;
  /// Whether a compiler can be made to inline its body, whether anything calls that directly, and
  /// how many tokens it has with those that it would inline in turn.
  bool canInline = false, isCalledDirectly = false;
  std::uint64_t tokens = 0;
  /// What the runtime adds after the fields and the late slots, and the most elements of a pack.
  std::uint64_t tailSize = 0, tailAlign = 1, packLength = 0;
  /// A size that the frame does not exceed, and how many frames may be in it at once.
  std::uint64_t size = 0, align = 1, frames = 1;
};

/// Settles each room, and has `complete` finish each machine after those that it has room for. A
/// callee that is not marked is nested only if it has at most `limit` bytes.
void nest(llvm::MutableArrayRef<Machine> machines, std::uint64_t limit,
          llvm::function_ref<void(std::size_t)> complete);

/// The template arguments, each after a comma, that tell the runtime what was measured.
std::string boundOf(const Machine &callee);

} // namespace decoro

#endif
