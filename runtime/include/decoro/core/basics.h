//===- decoro/core/basics.h - Small tools, which a reader may skip --------===//
//
// Some restate a part of the standard library that is not freestanding in C++17, or that takes a
// dozen instantiations to answer.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_BASICS_H
#define DECORO_CORE_BASICS_H

#include <decoro/config.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
// Lowered code says std::move where the source moves implicitly.
#if __has_include(<utility>)
#include <utility>
#endif

namespace decoro::detail {

template <class A, class B> inline constexpr bool is_same = false;
template <class T> inline constexpr bool is_same<T, T> = true;

#ifdef __clang__
template <class T> inline constexpr bool has_destructor = !__is_trivially_destructible(T);
#else
template <class T> inline constexpr bool has_destructor = !__has_trivial_destructor(T);
#endif
template <> inline constexpr bool has_destructor<void> = false;

template <class T, bool = has_destructor<T>> inline constexpr bool destructor_throws = false;
template <class T>
inline constexpr bool destructor_throws<T, true> = !std::is_nothrow_destructible<T>::value;

template <std::size_t... Values> struct indices {
  /// Twice as many, and then `More`, which is 0 or 1.
  template <std::size_t More>
  using doubled =
      std::conditional_t<More == 0, indices<Values..., sizeof...(Values) + Values...>,
                         indices<Values..., sizeof...(Values) + Values..., 2 * sizeof...(Values)>>;
};
template <std::size_t Count> struct counting {
  using type = typename counting<Count / 2>::type::template doubled<Count % 2>;
};
template <> struct counting<0> {
  using type = indices<>;
};
template <std::size_t Count> using indices_below = typename counting<Count>::type;

DECORO_HD constexpr std::size_t larger(std::size_t a, std::size_t b) { return a > b ? a : b; }
DECORO_HD constexpr std::size_t round_up(std::size_t n, std::size_t to) {
  return (n + to - 1) / to * to;
}

DECORO_HD DECORO_INLINE void *offset(void *base, std::size_t bytes) noexcept {
  return static_cast<unsigned char *>(base) + bytes;
}
template <class T> DECORO_HD DECORO_INLINE T *object_at(void *base, std::size_t bytes) noexcept {
  return static_cast<T *>(detail::offset(base, bytes));
}

/// Runs `undo` at the end of the scope, unless told to keep what was done.
template <class Undo> struct rollback {
  Undo undo;
  bool keep = false;

  DECORO_HD DECORO_INLINE explicit rollback(Undo action) noexcept : undo(action) {}
  rollback(const rollback &) = delete;
  DECORO_HD DECORO_INLINE ~rollback() {
    if (!keep)
      undo();
  }
};

/// Each alias in this namespace is well-formed when a type can be used in the way that it shows.
namespace probe {

template <class T> DECORO_HD T &lvalue() noexcept;
template <class T> DECORO_HD T &&value() noexcept;

template <class Void, template <class...> class Use, class... Ts>
inline constexpr bool test = false;
template <template <class...> class Use, class... Ts>
inline constexpr bool test<std::void_t<Use<Ts...>>, Use, Ts...> = true;

template <template <class...> class Use, class... Ts>
inline constexpr bool valid = test<void, Use, Ts...>;

} // namespace probe
} // namespace decoro::detail

#endif // DECORO_CORE_BASICS_H
