//===- decoro/core/frame.h - What every frame starts with -----------------===//
//
// A coroutine's frame is a struct. Lowered code derives it from decoro::frame, and adds a `label`,
// the number of the suspension to go on from, and a slot for each thing that outlives one:
//
//   header | promise | the coroutine's fields | late slots, or an edge's awaiter | the closure
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_FRAME_H
#define DECORO_CORE_FRAME_H

#include <decoro/core/hooks.h>
#include <decoro/core/slot.h>

#include <coroutine>

namespace decoro {
namespace detail {

/// The start of every frame, native ones too. Aligned so that its address has two bits to spare.
struct alignas(larger(alignof(void *), 4)) header {
  void (*resume_entry)(void *); ///< Null at the final suspension.
  void (*destroy_entry)(void *);
};

template <class Promise> struct plain_calls;

template <class Result, class Promise> struct frame : header {
  using result_type = Result;
  using promise_type = Promise;

  // A coroutine's struct may say otherwise.
  using size_limit = void;                   ///< See <decoro/lowering/layout.h>.
  using decoro_calls = plain_calls<Promise>; ///< See <decoro/lowering/calls.h>.
  enum { late_slots = 0 };                   ///< See <decoro/lowering/late.h>.

  // Not trivial, so that the coroutine's own fields may use the padding after the promise.
  DECORO_HD DECORO_INLINE frame() noexcept {}

  DECORO_HD DECORO_INLINE std::coroutine_handle<Promise> handle() noexcept {
    DECORO_WATCHED(registry::offer(this));
    return std::coroutine_handle<Promise>::from_address(this);
  }

  slot<Promise> promise;
};

namespace probe {
/// Only a frame whose body may be called directly has this: see <decoro/nesting/callee.h>.
template <class Frame> using nesting = decltype(Frame::nesting);
template <class Frame> using unwind = decltype(lvalue<Frame>().unwind());
/// It is the call operator where a template parameter has taken that name.
template <class Frame> using unwind_by_call = decltype(lvalue<Frame>()());
} // namespace probe

/// Whether the body has objects to destroy: see <decoro/lowering/cleanups.h>.
template <class Frame>
inline constexpr bool has_cleanups =
    probe::valid<probe::unwind, Frame> || probe::valid<probe::unwind_by_call, Frame>;

DECORO_EITHER_SIDE
template <class Frame> DECORO_HD DECORO_ALWAYS void unwind([[maybe_unused]] Frame &frame) {
  if constexpr (probe::valid<probe::unwind, Frame>)
    frame.unwind();
  else if constexpr (has_cleanups<Frame>)
    frame();
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
/// Where the last field of the struct ends, without the padding after it.
template <class Frame> struct fields_of {
  struct probe : Frame {
    char after;
  };
  static constexpr std::size_t end = offsetof(probe, after);
};
#pragma GCC diagnostic pop

/// How far the fields and the late slots reach.
template <class Frame, bool = Frame::late_slots != 0> struct extent : fields_of<Frame> {
  static constexpr std::size_t alignment = alignof(Frame);
  using late_types = void();
};

} // namespace detail

/// The base of the frame of a coroutine with this signature. A member's object comes first.
template <class Result, class... Parameters>
using frame = detail::frame<
    Result, typename std::coroutine_traits<Result, std::remove_cv_t<Parameters>...>::promise_type>;

} // namespace decoro

#endif // DECORO_CORE_FRAME_H
