//===- decoro/speed/tail_call.h - Symmetric transfer by a tail call -------===//
//
// Where the compiler guarantees a tail call, a resume entry ends in one to the next frame.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_SPEED_TAIL_CALL_H
#define DECORO_SPEED_TAIL_CALL_H

#include <decoro/speed/request.h>

namespace decoro::detail {

template <class Machine> struct transfer {
  /// The resume entry, with the body in it.
  DECORO_CALLS_ENTRY static DECORO_ENTRY(enter, argument) {
    [[maybe_unused]] typename Machine::described decoro_description;
    const request asked = detail::request_in(argument);
    void *const pointer = detail::without_request(argument);
    // As a tail call, this spares a small body from saving registers.
    if (DECORO_UNLIKELY(asked == destroy_request))
      return Machine::release_unfinished(pointer);
    void *const target =
        Machine::step(asked & step_request ? *static_cast<void **>(pointer) : pointer, asked);
    if (asked & step_request)
      *static_cast<void **>(pointer) = target;
    else if (target) [[clang::musttail]]
      return DECORO_ENTER(target, 0, target);
  }

  /// Runs to the next suspension, and leaves the transfer to its caller.
  DECORO_ALWAYS static void *step(void *cell, request asked) {
    enter(detail::with_request(static_cast<void *>(&cell), asked));
    return cell;
  }
};

} // namespace decoro::detail

#endif // DECORO_SPEED_TAIL_CALL_H
