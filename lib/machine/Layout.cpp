//===- Layout.cpp - The order of a frame's fields, and which share --------===//
//
// Both choices are greedy. Each field, largest first, joins the first union in which it is never
// alive together with another member. The unions then go in falling order of alignment, except
// that a smaller one is pulled forward to fill padding. The compiler computes the real offsets, so
// a poor choice costs bytes and nothing else.
//
// A parameter is worth seeing in a debugger after its last use, so it shares only if that makes the
// frame smaller.
//
//===----------------------------------------------------------------------===//

#include "machine/Layout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <map>

namespace decoro {
namespace {

enum class Sharing : std::uint8_t { Nothing, Locals, ParametersToo };

struct Group {
  std::vector<SlotId> members;
  /// Members that have one life, in different arms of `?:`.
  struct Tenancy {
    TokenRange life;
    llvm::SmallVector<const Slot *, 1> slots;
  };
  /// These never overlap. The key is the beginning.
  std::map<TokenIndex, Tenancy> lives;
  std::uint64_t size = 0, align = 1;

  bool admits(const Slot &slot, TokenRange life) const {
    const auto next = lives.lower_bound(life.end);
    if (next == lives.begin() || std::prev(next)->second.life.end <= life.begin)
      return true;
    const Tenancy &met = std::prev(next)->second;
    return met.life.begin == life.begin && met.life.end == life.end &&
           llvm::all_of(met.slots, [&slot](const Slot *other) {
             return slot.isRuledOutAt(other->origin.begin) &&
                    other->isRuledOutAt(slot.origin.begin);
           });
  }
};

std::vector<Group> share(const Machine &machine, Sharing sharing) {
  const std::vector<Slot> &slots = machine.slots;
  std::vector<SlotId> fields;
  for (SlotId id = 0; id != slots.size(); ++id)
    if (slots[id].home == Slot::Home::Field)
      fields.push_back(id);
  llvm::stable_sort(fields, [&](SlotId a, SlotId b) { return slots[a].size > slots[b].size; });

  std::vector<Group> groups;
  for (const SlotId id : fields) {
    const Slot &slot = slots[id];
    const TokenRange life = slot.role == Slot::Role::Parameter && sharing != Sharing::ParametersToo
                                ? machine.body
                                : slot.life;
    auto group = llvm::find_if(groups, [&](const Group &each) {
      return sharing != Sharing::Nothing && each.admits(slot, life);
    });
    if (group == groups.end())
      group = groups.emplace(groups.end());
    group->members.push_back(id);
    Group::Tenancy &tenancy = group->lives[life.begin];
    tenancy.life = life;
    tenancy.slots.push_back(&slot);
    group->size = std::max(group->size, slot.size);
    group->align = std::max(group->align, slot.align);
  }
  for (Group &group : groups)
    llvm::sort(group.members);
  return groups;
}

/// Returns the layout, and the size that it gives the frame.
std::pair<Layout, std::uint64_t> arrange(const Machine &machine, Sharing sharing) {
  Layout layout;
  layout.parametersShare = sharing == Sharing::ParametersToo;
  const std::size_t labels = machine.states.size();
  layout.labelBytes = labels <= UINT8_MAX ? 1 : labels <= UINT16_MAX ? 2 : 4;

  std::vector<Group> groups = share(machine, sharing);
  llvm::sort(groups, [](const Group &a, const Group &b) { return a.members[0] < b.members[0]; });
  // The frame's `nesting` and the bits of the owners follow the label.
  const unsigned counters = machine.publicity.isKnown ? 2 : 1;
  groups.push_back({{},
                    {},
                    std::uint64_t{counters} * layout.labelBytes + llvm::divideCeil(machine.bits, 8),
                    layout.labelBytes});
  llvm::stable_sort(groups, [](const Group &a, const Group &b) { return a.align > b.align; });

  std::uint64_t offset = machine.baseSize;
  for (auto next = groups.begin(); next != groups.end(); ++next) {
    const std::uint64_t aligned = llvm::alignTo(offset, next->align);
    if (aligned != offset) {
      const auto filler = std::find_if(next, groups.end(), [&](const Group &each) {
        return llvm::alignTo(offset, each.align) + each.size <= aligned;
      });
      if (filler != groups.end())
        std::rotate(next, filler, filler + 1);
    }
    offset = llvm::alignTo(offset, next->align) + next->size;
    if (next->members.empty())
      layout.labelPosition = layout.groups.size();
    else
      layout.groups.push_back(next->members);
  }
  layout.end = offset;
  // Late slots go on from the last field, with no padding.
  const bool isComplete = machine.lateSlots == 0 && !machine.result;
  return {layout, isComplete ? llvm::alignTo(offset, machine.baseAlign) : offset};
}

} // namespace

void layOut(Machine &machine, bool fieldsShare) {
  const auto [apart, apartSize] =
      arrange(machine, fieldsShare ? Sharing::Locals : Sharing::Nothing);
  machine.layout = apart;
  if (fieldsShare)
    if (const auto [shared, size] = arrange(machine, Sharing::ParametersToo); size < apartSize)
      machine.layout = shared;
}

} // namespace decoro
