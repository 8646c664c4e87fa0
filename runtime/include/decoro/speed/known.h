//===- decoro/speed/known.h - Lists of machines that grow as a file is compiled ---------------===//
//
// Each inlinable generator adds itself to a list for its promise type, which
// coroutine_handle<Promise> consults. The lists differ between translation units. Whichever is
// used, the same code runs.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_SPEED_KNOWN_H
#define DECORO_SPEED_KNOWN_H

#include <type_traits>

#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

namespace decoro::detail {

template <class Promise, int Number> struct known_key {
  friend auto known_machine(known_key);
};

/// The list's machine at `Number`, or void, at the time when `Asker` first asks.
template <class Promise, int Number, class Asker, class = void> struct known {
  using type = void;
};
template <class Promise, int Number, class Asker>
struct known<Promise, Number, Asker,
             std::void_t<decltype(known_machine(known_key<Promise, Number>{}))>> {
  using type = std::remove_pointer_t<decltype(known_machine(known_key<Promise, Number>{}))>;
};

/// Instantiating this adds `Machine` to the list, if there is room.
template <class Promise, int Room, class Machine, int Number = 0,
          class = typename known<Promise, Number, Machine>::type>
struct make_known : make_known<Promise, Room, Machine, Number + 1> {};
template <class Promise, int Room, class Machine, int Number>
struct make_known<Promise, Room, Machine, Number, void> {
  friend auto known_machine(known_key<Promise, Number>) { return static_cast<Machine *>(nullptr); }
};
template <class Promise, int Room, class Machine>
struct make_known<Promise, Room, Machine, Room, void> {};

/// The list's machine at `Number`, or void, once the file has been read.
template <class Promise, int Number> using known_at = typename known<Promise, Number, void>::type;

} // namespace decoro::detail

#pragma GCC diagnostic pop

#endif // DECORO_SPEED_KNOWN_H
