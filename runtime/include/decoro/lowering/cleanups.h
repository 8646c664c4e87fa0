//===- decoro/lowering/cleanups.h - Destroying what is alive at a suspension ------------------===//
//
// A body with cleanups takes a `visit` too. A resume then walks down from the top to its label,
// past the guard of every object that is alive there, and so does destroy(), which turns round on
// arrival. The compiler's own scope exits do the rest.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_CLEANUPS_H
#define DECORO_LOWERING_CLEANUPS_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {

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

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_CLEANUPS_H
