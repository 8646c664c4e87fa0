//===- Checks.h - The three checks of the verifier ------------------------===//
#ifndef DECORO_MACHINE_VERIFY_CHECKS_H
#define DECORO_MACHINE_VERIFY_CHECKS_H

#include "machine/Machine.h"

#include "llvm/ADT/SetVector.h"

#include <set>

namespace decoro {

using Faults = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

void checkSlots(const Machine &machine, Faults &faults);
void checkObjects(const Machine &machine, llvm::ArrayRef<Jump> jumps, Faults &faults);
void checkRoutes(const Machine &machine, Faults &faults);

/// For each slot that shares storage, the index of its group in the layout.
inline std::vector<std::optional<std::size_t>> unionsOf(const Machine &machine) {
  std::vector<std::optional<std::size_t>> unions(machine.slots.size());
  for (const auto &[index, group] : llvm::enumerate(machine.layout.groups))
    for (const SlotId id : group.size() > 1 ? llvm::ArrayRef(group) : llvm::ArrayRef<SlotId>())
      unions[id] = index;
  return unions;
}

/// Whether two flags are never both set, as they belong to the two arms of one `?:`.
inline bool excludeEachOther(const Machine &machine, std::optional<SlotRef> a,
                             std::optional<SlotRef> b) {
  const auto slot = [&](SlotRef flag) -> const Slot & { return machine.slots[flag.id]; };
  for (; a; a = slot(*a).within)
    for (std::optional<SlotRef> other = b; other; other = slot(*other).within)
      if (slot(*a).opposite == other || slot(*other).opposite == a)
        return true;
  return false;
}

} // namespace decoro

#endif
