//===- decoro/transfer.h - Symmetric transfer in constant stack -----------===//
//
// Where the compiler guarantees a tail call, a resume entry ends in one to the next frame.
//
// Elsewhere the entry is a relay: it calls the body, which returns the next frame, and has no
// locals, so GCC can be told to make a jump of its last call whatever the flags of the build. That
// serves any next frame: a native one, or one from another shared library. It is no promise, and
// some processors cannot do it, so frames that know each other are run by a loop instead, except in
// a build for speed on x86-64 or AArch64.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_TRANSFER_H
#define DECORO_TRANSFER_H

#include <decoro/config.h>
#include <decoro/entry.h>

#include <cstdint>

#if defined(__clang__) && __clang_major__ >= 13 && !DECORO_CUDA &&                                 \
    (defined(__x86_64__) || defined(__i386__) || defined(__aarch64__))
#define DECORO_TAIL_CALL 1
#else
#define DECORO_TAIL_CALL 0
#endif

// DECORO_JUMPS has a function optimised, and keeps instrumentation from following its last call.
#if defined(__clang__) || defined(__NVCC__)
#define DECORO_JUMPS DECORO_CALLS_ENTRY
#else
#ifdef __OPTIMIZE_SIZE__
#define DECORO_JUMPS_LEVEL "Os"
#else
#define DECORO_JUMPS_LEVEL "O2"
#endif
#if __GNUC__ >= 12
#define DECORO_JUMPS_UNCOVERED __no_sanitize_coverage__
#else
#define DECORO_JUMPS_UNCOVERED
#endif
#define DECORO_JUMPS                                                                               \
  __attribute__((__optimize__(DECORO_JUMPS_LEVEL, "optimize-sibling-calls"),                       \
                 __no_sanitize__("address", "thread", "undefined"), __no_instrument_function__,    \
                 __no_profile_instrument_function__, DECORO_JUMPS_UNCOVERED))
#endif

// Before GCC 12, nothing keeps -fsanitize-coverage from following that call.
#if DECORO_HINTS && __GNUC__ >= 12 && (defined(__x86_64__) || defined(__aarch64__))
#define DECORO_ALWAYS_JUMPS 1
#else
#define DECORO_ALWAYS_JUMPS 0
#endif

namespace decoro::detail {

/// The low bits of the argument of a resume entry, for a frame that takes requests.
enum request : std::uintptr_t {
  resume_request = 0,  ///< The argument is the frame.
  step_request = 1,    ///< It points to the frame's address, and gets the next frame's, or null.
  destroy_request = 2, ///< The argument is the frame.
  start_request = 3,   ///< A step_request from the call of the coroutine.
  request_bits = 3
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

/// Carries out a request on a frame. Returns the frame to transfer to, or null.
using step_function = void *(*)(void *, request);

/// The destroy entry of every unfinished frame that takes requests, and so the mark of one. Each
/// shared library may have its own, and then takes the frames of the others for native ones.
DECORO_CALLS_ENTRY DECORO_HD inline DECORO_ENTRY(request_destroy, frame) {
  DECORO_ENTER(frame, 0, detail::with_request(frame, destroy_request));
}

/// Carries out a request, and runs each frame with the mark that is transferred to. Returns the
/// first without it, or null.
DECORO_CALLS_ENTRY DECORO_HD __attribute__((__noinline__)) inline void *serve(void *argument,
                                                                              step_function step) {
  const request asked = detail::request_in(argument);
  void *const pointer = detail::without_request(argument);
  if (asked & step_request) {
    *static_cast<void **>(pointer) = step(*static_cast<void **>(pointer), asked);
    return nullptr;
  }
  void *cell = step(pointer, asked);
  while (cell && static_cast<frame_entry *>(cell)[1] == detail::stored(&request_destroy))
    DECORO_ENTER(cell, 0, detail::with_request(&cell, step_request));
  return cell;
}

} // namespace decoro::detail

#endif // DECORO_TRANSFER_H
