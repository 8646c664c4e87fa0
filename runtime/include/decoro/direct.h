//===- decoro/direct.h - The hook that lets a resume be a direct call -----===//
//
// A resume calls a pointer in the frame, and that call may change the pointer, so an optimiser
// never learns which body a loop resumes. decoro marks small generators as `inlinable`: as a leaf,
// or as a relay, which resumes others. Only a build for speed with decoro's own <coroutine> makes
// use of it.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DIRECT_H
#define DECORO_DIRECT_H

#include <decoro/platform/entry.h>

#include <cstddef>

#define DECORO_LEAF 1
#define DECORO_RELAY 2
/// A task whose body is copied into its callers: see <decoro/nesting/callee.h>.
#define DECORO_SMALL 3

namespace decoro::detail {

/// A frame that is only ever called through its pointers.
struct indirect {
  /// What gives out its block in the pool's place.
  template <class Pool, std::size_t Size, std::size_t Align> using source = Pool;
  /// Called as it reaches its final suspension.
  template <class Frame> DECORO_HD DECORO_ALWAYS static void finish(Frame &) noexcept {}
};
template <class Machine, class Promise, int Inlinable> struct direct : indirect {};

/// Whether the optimiser can see that destroy() would do nothing, as after a direct call.
DECORO_HD DECORO_ALWAYS bool has_nothing_left(void *frame) noexcept {
  const bool is_over = static_cast<frame_entry *>(frame)[1] == detail::stored(&do_nothing);
  return DECORO_IS_CONSTANT(is_over) && is_over;
}

} // namespace decoro::detail

// UBSan evaluates what the optimiser is only meant to assume.
#if defined(__has_feature) && defined(__clang__)
#if __has_feature(undefined_behavior_sanitizer)
#define DECORO_DIRECT 0
#endif
#endif
#if !defined(DECORO_DIRECT) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) &&             \
    !DECORO_NATIVE && !DECORO_CUDA && !defined(__NVCC__)
#define DECORO_DIRECT 1
#elif !defined(DECORO_DIRECT)
#define DECORO_DIRECT 0
#endif

// Each way defines enter_typed(), which is enter_frame() for a frame with this promise.
#if DECORO_DIRECT && defined(__clang__)
#include <decoro/speed/proved_calls.h>
#elif DECORO_DIRECT
#include <decoro/speed/guessed_calls.h>
#else
namespace decoro::detail {
template <class Promise, int Entry>
DECORO_CALLS_ENTRY DECORO_HD DECORO_INLINE void enter_typed(void *frame) {
  DECORO_ENTER(frame, Entry, frame);
}
} // namespace decoro::detail
#endif

#endif // DECORO_DIRECT_H
