//===- Marks.h - The lines of the output that an explanation points at ------------------------===//
#ifndef DECORO_EMIT_MARKS_H
#define DECORO_EMIT_MARKS_H

#include "machine/Machine.h"

#include <cstdint>
#include <string>

namespace decoro {

enum class Mark : std::uint8_t {
  Begin,   ///< The body's opening brace.
  End,     ///< Its closing brace.
  Frame,   ///< The head of the frame struct.
  Field,   ///< By slot.
  Start,   ///< The call that starts the coroutine.
  Suspend, ///< By label.
  Resume   ///< By label.
};

/// The key of a Code::mark.
inline std::string keyOf(const Machine &machine, Mark what, std::size_t index = 0) {
  return std::to_string(machine.body.begin) + ' ' + std::to_string(static_cast<int>(what)) + ' ' +
         std::to_string(index);
}

/// The machine of a pack's element has no marks: its lines count as its coroutine's.
inline Code markOf(const Machine &machine, Mark what, std::size_t index = 0) {
  return machine.result ? Code() : Code::mark(keyOf(machine, what, index));
}

} // namespace decoro

#endif
