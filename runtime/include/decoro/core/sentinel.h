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
  ending,        ///< co_return, and some of the body's objects are yet to be destroyed.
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

/// For an await_suspend that returns a handle: that coroutine runs next.
DECORO_EITHER_SIDE
template <class Handle> DECORO_HD DECORO_INLINE next transfer_to(const Handle &target) noexcept {
  return {transferred, target.address()};
}

/// For one that returns nothing, the body says `await_suspend(...), suspended`. It still has to.
template <class Result> DECORO_HD outcome operator,(const Result &, outcome why) noexcept {
  static_assert(sizeof(Result) == 0, DECORO_OUTDATED);
  return why;
}

namespace detail {
template <class T, class Named = T> inline constexpr bool is_suspend_always = false;
template <class T> inline constexpr bool is_suspend_always<T, struct T::suspend_always> = true;
} // namespace detail

/// For std::suspend_always, whose three members do nothing else. A library that declares its own
/// <coroutine> may lack it, so it is known by its name.
template <class Awaiter> DECORO_HD DECORO_INLINE outcome suspend_on(const Awaiter &) noexcept {
  static_assert(detail::is_suspend_always<Awaiter>, DECORO_OUTDATED);
  return suspended;
}

/// Calls any await_suspend. The frame may be gone by the time that it returns anything but false.
DECORO_EITHER_SIDE
template <class Awaiter, class Result, class Promise>
DECORO_HD DECORO_INLINE next await_suspend(Awaiter &&awaiter, detail::frame<Result, Promise> &own) {
  using result = std::remove_reference_t<decltype(awaiter.await_suspend(own.handle()))>;
  if constexpr (detail::is_same<const volatile result, const volatile void>)
    return awaiter.await_suspend(own.handle()), suspended;
  else if constexpr (detail::is_same<const volatile result, const volatile bool>)
    return awaiter.await_suspend(own.handle()) ? suspended : not_suspended;
  else
    return {transferred, awaiter.await_suspend(own.handle()).address()};
}

} // namespace decoro

#endif // DECORO_CORE_SENTINEL_H
