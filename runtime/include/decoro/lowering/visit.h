//===- decoro/lowering/visit.h - A resume that takes more than one jump ---===//
//
// No jump may enter a `try` or an `if constexpr`. A resume stops in front of one, runs into it, and
// jumps again.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_VISIT_H
#define DECORO_LOWERING_VISIT_H

#include <decoro/lowering/cleanups.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {

/// One call of such a body. It lives on the stack.
struct visit {
  /// The suspension that the resume is heading for. Zero once it has arrived.
  unsigned label = 0;
  /// The body is returning to suspend.
  bool parked = false;

  /// Whether a resume was on its way, which now takes its last jump.
  DECORO_HD DECORO_INLINE bool arrives() noexcept {
    const bool heading = label != 0;
    label = 0;
    return heading;
  }
  template <class Result> DECORO_HD DECORO_INLINE Result park(Result result) noexcept {
    parked = true;
    return result;
  }
};

/// Destroys the objects of a `try` block that are still alive as it is left, and so before a
/// handler runs, unless the body leaves to suspend.
template <class Unwind> class try_guard {
public:
  DECORO_HD DECORO_INLINE try_guard(const visit &current, Unwind unwind) noexcept
      : visit_(current), unwind_(unwind) {}
  try_guard(const try_guard &) = delete;
  try_guard &operator=(const try_guard &) = delete;

  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE ~try_guard() noexcept(false) {
    if (visit_.parked)
      return;
    detail::rollback rest(unwind_); // One of the destructors may throw.
    unwind_();
    rest.keep = true;
  }

private:
  const visit &visit_;
  Unwind unwind_;
};

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_VISIT_H
