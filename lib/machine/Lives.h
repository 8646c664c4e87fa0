//===- Lives.h - The states in which a slot holds something ---------------===//
#ifndef DECORO_MACHINE_LIVES_H
#define DECORO_MACHINE_LIVES_H

#include "machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace decoro {

struct Labels {
  unsigned first = 0, last = 0;
};

/// Labels are numbered in the order of the steps, so those of one stay are mostly consecutive.
inline std::vector<Labels> labelsAliveAt(const Machine &machine, const Slot &slot) {
  if (slot.role == Slot::Role::Parameter || slot.role == Slot::Role::Pack) {
    const auto during = llvm::ArrayRef(machine.states).take_while([&](const State &state) {
      return !machine.layout.parametersShare || slot.life.contains(state.expression.begin);
    });
    return {{0, static_cast<unsigned>(during.size())}};
  }
  std::vector<Labels> labels;
  for (const Slot::Stay &stay : slot.stays) {
    const auto during = llvm::ArrayRef(machine.states)
                            .drop_front(stay.statesBefore)
                            .take_while([&](const State &state) {
                              return stay.life.contains(state.expression.begin);
                            });
    if (slot.home == Slot::Home::Stack)
      continue;
    bool isOpen = false;
    for (const State &state : during) {
      const bool isAlive = !slot.isRuledOutAt(state.expression.begin);
      if (isAlive && isOpen)
        labels.back().last = state.label;
      else if (isAlive)
        labels.push_back({state.label, state.label});
      isOpen = isAlive;
    }
  }
  return labels;
}

} // namespace decoro

#endif
