//===- decoro/speed/request.h - Asking a resume entry for more than a resume ------------------===//
//
// A frame that may transfer takes requests in the low bits of its entry's argument, and so needs no
// third pointer. A generator never transfers, and the argument of its entry is always the frame.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_SPEED_REQUEST_H
#define DECORO_SPEED_REQUEST_H

#include <decoro/platform/entry.h>

#include <cstdint>
#include <new>

namespace decoro::detail {

enum request : std::uintptr_t {
  resume_request = 0,  ///< The argument is the frame.
  step_request = 1,    ///< It points to the frame's address, and gets the next frame's, or null.
  destroy_request = 2, ///< The argument is the frame.
  start_request = 3,   ///< A step_request from the call of the coroutine.
  request_bits = 3,
  /// From a caller that knows the machine. The result is marked if the final suspension gave it.
  direct_request = 4
};

DECORO_HD DECORO_INLINE request request_in(void *argument) noexcept {
  return static_cast<request>(reinterpret_cast<std::uintptr_t>(argument) & request_bits);
}
DECORO_HD DECORO_INLINE void *with_request(void *pointer, request asked) noexcept {
  return static_cast<unsigned char *>(pointer) + asked;
}
DECORO_HD DECORO_INLINE void *without_request(void *argument) noexcept {
  return static_cast<unsigned char *>(argument) - detail::request_in(argument);
}

/// A pointer whose address has room for a request. On AVR no `alignas` would move it on the stack.
struct request_cell {
  static constexpr std::uintptr_t slack = alignof(void *) > request_bits ? 0 : +request_bits;
  alignas(void *) unsigned char bytes[sizeof(void *) + slack];

  DECORO_HD DECORO_INLINE void *&get() noexcept {
    return *::new (bytes + (-reinterpret_cast<std::uintptr_t>(bytes) & slack)) void *;
  }
};

/// Carries out a request on a frame. Returns the frame to transfer to, or null.
using step_function = void *(*)(void *, request);

/// The destroy entry of every unfinished frame that takes requests, and so the mark of one. Each
/// shared library may have its own, and then takes the frames of the others for native ones.
DECORO_CALLS_ENTRY DECORO_HD inline DECORO_ENTRY(request_destroy, frame) {
  DECORO_ENTER(frame, 0, detail::with_request(frame, destroy_request));
}

} // namespace decoro::detail

#endif // DECORO_SPEED_REQUEST_H
