//===- Nesting.cpp - Which frames lie inside others -----------------------===//

#include "machine/Nesting.h"

#include "machine/Machine.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"

namespace decoro {
namespace {

struct Caller {
  std::vector<Caller *> callees;
};

} // namespace
} // namespace decoro

template <> struct llvm::GraphTraits<decoro::Caller *> {
  using NodeRef = decoro::Caller *;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  static NodeRef getEntryNode(NodeRef root) { return root; }
  static ChildIteratorType child_begin(NodeRef node) { return node->callees.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->callees.end(); }
};

namespace decoro {
namespace {

/// The most tokens that a body may have, with those inlined into it, to be inlined in its turn.
constexpr std::uint64_t inliningLimit = 256;

bool isSmall(const Publicity &callee) { return callee.canInline && callee.tokens <= inliningLimit; }

/// Where the fields and the late slots end, if no late slot shares its storage.
std::uint64_t extentOf(const Machine &machine, std::uint64_t &align) {
  std::uint64_t end = machine.layout.end;
  for (const Slot &slot : machine.slots) {
    if (slot.home != Slot::Home::Stack)
      align = std::max(align, slot.align);
    if (slot.home == Slot::Home::Late)
      end += llvm::alignTo(slot.size, machine.baseAlign) + slot.align - 1;
  }
  return end;
}

/// If it falls short, the next compiler finds that the frame does not fit, and it is allocated.
void measure(Machine &machine, llvm::ArrayRef<Machine> machines) {
  Publicity &own = machine.publicity;
  own.align = std::max(machine.baseAlign, own.tailAlign);
  std::uint64_t end = extentOf(machine, own.align);
  // Besides its slots, an element has a label and a closure.
  for (const auto &element : machine.elements)
    end += own.packLength * (extentOf(*element, own.align) + 8 * machine.baseAlign);
  own.size = llvm::alignTo(llvm::alignTo(end, own.tailAlign) + own.tailSize, own.align);

  llvm::DenseMap<SlotId, std::uint64_t> frames;
  for (const Room &room : machine.rooms)
    if (room.whyAllocated.empty())
      frames[room.slot] = machines[room.callee].publicity.frames;
  for (const std::vector<SlotId> &group : machine.layout.groups)
    own.frames += *llvm::max_element(
        llvm::map_to_vector(group, [&](SlotId id) { return frames.lookup(id); }));
}

void settle(Room &room, Machine &caller, Machine &callee, bool isRecursive, std::uint64_t limit) {
  const Publicity &known = callee.publicity;
  if (room.whyAllocated.empty() && isRecursive)
    room.whyAllocated = "the call is recursive";
  else if (room.whyAllocated.empty() && !room.isMarked && known.size > limit)
    room.whyAllocated = "its frame has " + std::to_string(known.size) +
                        " bytes, and --nest-limit is " + std::to_string(limit);

  Slot &slot = caller.slots[room.slot];
  if (room.whyAllocated.empty()) {
    callee.publicity.isMeasured |= room.isMeasured;
    slot.type = (room.isOwned ? Helper::Nested : Helper::Elided) + "<" + room.address +
                (room.isMeasured ? boundOf(callee) : "") + ">";
    slot.size = known.size;
    slot.align = known.align;
    return;
  }
  slot.type = Helper::Allocated + "<" + room.address + ">";
  slot.reason = "it holds the address of the frame of `" + callee.title + "`";
  if (!room.isOwned && room.whyIndirect.empty())
    room.whyIndirect = "nothing shows that the caller owns the allocated frame";
  // No suspension comes between the start and the direct call.
  if (!slot.hasBuild) {
    slot.home = Slot::Home::Stack;
    caller.prologue.insert(caller.prologue.begin(), {Declare{room.slot}, caller.origin,
                                                     "It notes where a callee's frame is."});
  }
}

std::string sentenceFor(const Room &room, const Machine &callee, const Slot &slot) {
  return "`" + callee.title + "` is " +
         (room.whyAllocated.empty() ? "nested in `" + slot.name + "`"
                                    : "not nested: " + room.whyAllocated) +
         (room.whyIndirect.empty()
              ? ". Its body is called directly."
              : ". Its body is not called directly: " + room.whyIndirect + ".");
}

} // namespace

std::string boundOf(const Machine &callee) {
  const Publicity &known = callee.publicity;
  const bool isAligned = known.align > callee.baseAlign;
  return ", " + std::to_string(known.size) +
         (isAligned || known.frames != 1 ? ", " + std::to_string(known.frames) : "") +
         (isAligned ? ", " + std::to_string(known.align) : "");
}

void nest(llvm::MutableArrayRef<Machine> machines, std::uint64_t limit,
          llvm::function_ref<void(std::size_t)> complete) {
  std::vector<Caller> callers(machines.size() + 1);
  for (const auto &[machine, caller] : llvm::zip(machines, callers)) {
    callers.back().callees.push_back(&caller);
    for (const Room &room : machine.rooms) {
      caller.callees.push_back(&callers[room.callee]);
      machines[room.callee].publicity.isKnown = true;
    }
  }

  llvm::DenseSet<TokenIndex> nested;
  for (auto cycle = llvm::scc_begin(&callers.back()); cycle->front() != &callers.back(); ++cycle) {
    const llvm::DenseSet<const Caller *> members(cycle->begin(), cycle->end());
    for (const Caller *caller : *cycle) {
      const std::size_t number = caller - callers.data();
      Machine &machine = machines[number];
      for (Room &room : machine.rooms) {
        Machine &callee = machines[room.callee];
        settle(room, machine, callee, members.contains(&callers[room.callee]), limit);
        machine.states[room.label - 1].nesting.push_back(
            sentenceFor(room, callee, machine.slots[room.slot]));
        if (room.whyAllocated.empty())
          nested.insert(room.name);
        callee.publicity.isCalledDirectly |= room.whyIndirect.empty();
        if (room.whyIndirect.empty() && isSmall(callee.publicity))
          machine.publicity.tokens += callee.publicity.tokens;
      }
      complete(number);
      measure(machine, machines);
    }
  }
  for (Machine &machine : machines) {
    Publicity &own = machine.publicity;
    own.isOnlyNested = own.mentions && llvm::all_of(*own.mentions, [&](TokenIndex token) {
                         return nested.contains(token);
                       });
    if (own.isKnown)
      machine.inlinable =
          own.isCalledDirectly && isSmall(own) ? Inlinable::AsCallee : Inlinable::No;
  }
}

} // namespace decoro
