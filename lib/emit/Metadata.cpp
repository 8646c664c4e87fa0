//===- Metadata.cpp - What a frame struct tells a debugger ------------------------------------===//
#include "emit/Metadata.h"

#include "machine/Lives.h"
#include "source/Bytes.h"

#include "llvm/ADT/StringExtras.h"

namespace decoro {

std::string metadataOf(const Machine &machine) {
  std::string lines = std::to_string(machine.line);
  for (const State &state : machine.states)
    lines += ' ' + std::to_string(state.line);

  std::vector<std::string> variables;
  for (const Slot &slot : machine.slots) {
    const std::string place =
        slot.home == Slot::Home::Late ? std::to_string(slot.lateNumber) : slot.name;
    if (!slot.variable.empty())
      for (const Labels alive : labelsAliveAt(machine, slot))
        variables.push_back(slot.variable + (place == slot.variable ? "" : "=" + place) + ":" +
                            std::to_string(alive.first) + "-" + std::to_string(alive.last));
  }
  return stringLiteral(machine.title) + ", " + stringLiteral(machine.file) + ", " +
         stringLiteral(lines) + ", " + stringLiteral(llvm::join(variables, " ")) +
         (machine.inlinable == Inlinable::No         ? ""
          : machine.inlinable == Inlinable::AsCallee ? ", DECORO_SMALL"
          : machine.inlinable == Inlinable::AsLeaf   ? ", DECORO_LEAF"
                                                     : ", DECORO_RELAY");
}

} // namespace decoro
