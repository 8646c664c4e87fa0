//===- decoro/frame.h - What the body of a lowered coroutine works with ---===//
//
// The body is a lambda that takes the frame, runs to the next suspension, and says what comes next.
// A body with cleanups takes a `visit` too. A resume then walks down from the top to its label,
// past the guard of every object that is alive there, and so does destroy(), which turns round on
// arrival. The compiler's own scope exits do the rest.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_FRAME_H
#define DECORO_FRAME_H

#include <decoro/config.h>
#include <decoro/slot.h>
#include <decoro/traits.h>

#include <coroutine>
#include <cstddef>
#include <type_traits>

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

/// Stands for the closure of a lambda coroutine, which its body has no way to name.
struct closure {};

/// The largest frame that a coroutine may have: `using size_limit = frame_limit<N>;`.
template <std::size_t Bytes> struct frame_limit {
  static constexpr std::size_t bytes = Bytes;
};

/// Declares what a frame's struct usually does, where a template parameter has one of the names.
template <class Base, class Label, unsigned LateSlots, unsigned ResultSlot,
          std::size_t SizeLimit = ~std::size_t{}>
struct described : Base {
  using size_limit = frame_limit<SizeLimit>;
  enum { late_slots = LateSlots, result_slot = ResultSlot };
  Label label;
};

namespace detail {

/// The start of every frame, native ones too. Aligned so that its address has two bits to spare.
struct alignas(larger(alignof(void *), 4)) header {
  void (*resume_entry)(void *); ///< Null at the final suspension.
  void (*destroy_entry)(void *);
};

/// A string, as a type: see <decoro/debug.h>.
template <int... Bytes> struct text;

template <class Promise> struct plain_calls {
  using allocating = Promise;
  template <class...> static constexpr bool constructs = false;
};

/// The promise, or what stands for it.
template <class Calls, class Promise>
DECORO_HD DECORO_INLINE decltype(auto) through(Promise &promise) noexcept {
  if constexpr (is_same<Calls, plain_calls<Promise>>)
    return promise;
  else
    return Calls{promise};
}

template <class Result, class Promise> struct frame : header {
  using result_type = Result;
  using promise_type = Promise;
  using size_limit = frame_limit<~std::size_t{}>;
  /// What the runtime calls the promise through: see <decoro/calls.h>.
  using decoro_calls = plain_calls<Promise>;
  using decoro_metadata = text<> *;
  /// How many slots the body may add: see <decoro/late.h>.
  enum { late_slots = 0 };
  /// See <decoro/direct.h>.
  enum { inlinable = 0 };

  // Not trivial, so that the coroutine's own fields may use the padding after the promise.
  DECORO_HD DECORO_INLINE frame() noexcept {}

  DECORO_HD DECORO_INLINE std::coroutine_handle<Promise> handle() noexcept {
    return std::coroutine_handle<Promise>::from_address(this);
  }

  slot<Promise> promise;
};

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

/// The base of the frame of a coroutine with this signature. A member's object comes first.
template <class Result, class... Parameters>
using frame = detail::frame<
    Result, typename std::coroutine_traits<Result, std::remove_cv_t<Parameters>...>::promise_type>;

/// One call of the body. It lives on the stack.
struct visit {
  /// The suspension that the walk is heading for. Zero once the user's code is running.
  unsigned label;
  bool destroying = false;
  /// The body is returning to suspend, so guards must leave their objects alone.
  bool parked = false;

  template <class Awaiter, class Result, class Promise>
  DECORO_HD DECORO_INLINE next suspend(Awaiter &&awaiter, detail::frame<Result, Promise> &own) {
    const next result = detail::suspend(awaiter, own);
    parked = result.why != not_suspended;
    return result;
  }
  /// Suspends with no awaiter to tell, as std::suspend_always does.
  DECORO_HD DECORO_INLINE outcome suspend() noexcept {
    parked = true;
    return suspended;
  }
  /// Ends the machine of a pack's element.
  DECORO_HD DECORO_INLINE next finish() noexcept {
    parked = true;
    return done;
  }
  /// Ends the walk. False if it was made for destroy().
  DECORO_HD DECORO_INLINE bool resume() noexcept {
    label = 0;
    return !destroying;
  }
};

/// Destroys the object in a slot at the end of its scope, unless the body leaves to suspend.
template <class Slot> class guard {
public:
  DECORO_HD DECORO_INLINE guard(Slot &object, const visit &current) noexcept
      : slot_(object), visit_(current) {}
  /// For an object that is built on some paths only, or after things that must die before it.
  DECORO_HD DECORO_INLINE guard(Slot &object, const visit &current, const bool &built) noexcept
      : slot_(object), visit_(current), built_(&built) {}
  guard(const guard &) = delete;
  guard &operator=(const guard &) = delete;

  DECORO_HD DECORO_INLINE ~guard() noexcept(!detail::destructor_throws<declared<Slot>>) {
    if (!visit_.parked && !dismissed_ && (!built_ || *built_))
      slot_.destroy();
  }

  /// Something else destroys the object from here on.
  DECORO_HD DECORO_INLINE void dismiss() noexcept { dismissed_ = true; }

private:
  Slot &slot_;
  const visit &visit_;
  const bool *built_ = nullptr;
  bool dismissed_ = false;
};

} // namespace decoro

#endif // DECORO_FRAME_H
