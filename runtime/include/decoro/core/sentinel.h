//===- decoro/core/sentinel.h - How a body says that it has suspended -----===//
//
// The body is a lambda that takes the frame, jumps to its label, and runs to the next suspension.
// There it returns, as any function does. The value says that it has suspended and not ended.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_SENTINEL_H
#define DECORO_CORE_SENTINEL_H

#include <decoro/core/frame.h>

namespace decoro {

/// Why a body returned.
enum outcome : unsigned {
  not_suspended, ///< await_suspend said false. The body carries on, and never returns this.
  suspended,     ///< Control goes back to whoever resumed the coroutine.
  transferred,   ///< Suspended, and another coroutine runs in its place.
  done,          ///< co_return.
  flowed_off     ///< The closing brace, which stands for `co_return;`.
};

/// What a body returns if it may transfer to another coroutine.
struct next {
  DECORO_HD DECORO_INLINE constexpr next(outcome reason, void *target = nullptr) noexcept
      : why(reason), frame(target) {}
  DECORO_HD DECORO_INLINE constexpr explicit operator bool() const noexcept {
    return why != not_suspended;
  }

  outcome why;
  void *frame; ///< The coroutine to run, if `why` is `transferred`.
};

namespace detail {

/// Calls await_suspend. The frame may be gone by the time that it returns anything but false.
DECORO_EITHER_SIDE
template <class Awaiter, class Result, class Promise>
DECORO_HD DECORO_INLINE next suspend(Awaiter &awaiter, frame<Result, Promise> &own) {
  using result = std::remove_reference_t<decltype(awaiter.await_suspend(own.handle()))>;
  if constexpr (is_same<const volatile result, const volatile void>)
    return awaiter.await_suspend(own.handle()), suspended;
  else if constexpr (is_same<const volatile result, const volatile bool>)
    return awaiter.await_suspend(own.handle()) ? suspended : not_suspended;
  else
    return {transferred, awaiter.await_suspend(own.handle()).address()};
}

} // namespace detail
} // namespace decoro

#endif // DECORO_CORE_SENTINEL_H
