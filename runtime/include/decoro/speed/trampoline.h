//===- decoro/speed/trampoline.h - Symmetric transfer with no promise of a tail call ----------===//
//
// The resume entry calls the body, which returns the next frame. It has no locals, so GCC can be
// told to make a jump of its last call whatever the flags of the build. That serves any next frame:
// a native one, or one from another shared library. It is no promise, and some processors cannot do
// it, so frames that know each other are run by a loop instead, except in a build for speed on
// x86-64 or AArch64.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_SPEED_TRAMPOLINE_H
#define DECORO_SPEED_TRAMPOLINE_H

#include <decoro/speed/request.h>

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
#if DECORO_GCC_FOR_SPEED && __GNUC__ >= 12 && (defined(__x86_64__) || defined(__aarch64__))
#define DECORO_ALWAYS_JUMPS 1
#else
#define DECORO_ALWAYS_JUMPS 0
#endif

namespace decoro::detail {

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
  request_cell room;
  void *&cell = room.get();
  cell = step(pointer, asked);
  while (cell && static_cast<frame_entry *>(cell)[1] == detail::stored(&request_destroy))
    DECORO_ENTER(cell, 0, detail::with_request(static_cast<void *>(&cell), step_request));
  return cell;
}

template <class Machine> struct transfer {
  /// Has the body in it.
  DECORO_HD __attribute__((__noinline__)) static void *step(void *address, request asked) {
    [[maybe_unused]] typename Machine::described decoro_description;
    return Machine::step(address, asked);
  }

  /// The resume entry.
  DECORO_JUMPS DECORO_HD static DECORO_ENTRY(enter, argument) {
    [[maybe_unused]] typename Machine::described decoro_description;
    const bool plain = DECORO_ALWAYS_JUMPS &&
                       DECORO_LIKELY(!(reinterpret_cast<std::uintptr_t>(argument) & request_bits));
    if (void *const target =
            plain ? step(argument, resume_request) : detail::serve(argument, &step))
      DECORO_ENTER(target, 0, target);
  }
};

} // namespace decoro::detail

#endif // DECORO_SPEED_TRAMPOLINE_H
