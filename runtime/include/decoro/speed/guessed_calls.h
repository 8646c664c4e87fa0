//===- decoro/speed/guessed_calls.h - Direct calls under GCC --------------===//
//
// A resume tries each known leaf: `if (entry == &known) known(frame); else entry(frame);`. A wrong
// guess costs a comparison, so there are at most three. None is a relay, which GCC would inline
// into itself. A pipeline takes more instructions this way, and less time.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_SPEED_GUESSED_CALLS_H
#define DECORO_SPEED_GUESSED_CALLS_H

#include <decoro/direct.h>
#include <decoro/speed/known.h>

namespace decoro::detail {

template <class Machine, class Promise>
struct direct<Machine, Promise, DECORO_LEAF> : indirect, make_known<Promise, 3, Machine> {};

template <class Promise, int Entry, int Number = 0> DECORO_INLINE void enter_typed(void *frame) {
  using machine = known_at<Promise, Number>;
  if constexpr (Entry != 0)
    detail::has_nothing_left(frame) ? void() : DECORO_ENTER(frame, Entry, frame);
  else if constexpr (std::is_void<machine>::value)
    DECORO_ENTER(frame, Entry, frame);
  else if (DECORO_LIKELY(*static_cast<frame_entry *>(frame) == &machine::entries::enter))
    machine::entries::enter(frame);
  else
    enter_typed<Promise, Entry, Number + 1>(frame);
}

} // namespace decoro::detail

#endif // DECORO_SPEED_GUESSED_CALLS_H
