//===- decoro/protocol.h - Lookups that the language does by itself -------===//
//
// Where a template's instantiations resolve a co_await, a range-based for or a structured binding
// in different ways, the lowered template cannot spell one call. These functions choose as the
// language does.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_PROTOCOL_H
#define DECORO_PROTOCOL_H

#include <decoro/config.h>
#include <decoro/traits.h>

#include <cstddef>
#include <initializer_list>
#include <type_traits>

/// Finds the non-member `operator co_await`s that are visible where it is written.
#define DECORO_FIND_CO_AWAIT                                                                       \
  [](auto &&decoro_operand) -> decltype(DECORO_CO_AWAIT(                                           \
                                static_cast<decltype(decoro_operand)>(decoro_operand))) {          \
    return DECORO_CO_AWAIT(static_cast<decltype(decoro_operand)>(decoro_operand));                 \
  }

namespace decoro {
namespace detail::probe {

template <class T> using member_co_await = decltype(value<T>().DECORO_CO_AWAIT());
template <class T> using free_co_await = decltype(DECORO_CO_AWAIT(value<T>()));
template <class Function, class T> using call = decltype(value<Function>()(value<T>()));
template <class Promise, class T>
using await_transform = decltype(lvalue<Promise>().await_transform(value<T>()));
template <class Promise> using return_void = decltype(lvalue<Promise>().return_void());
template <class Range>
using member_range = decltype(void(lvalue<Range>().begin()), void(lvalue<Range>().end()));
template <class T> using member_arrow = decltype(value<T>().operator->());
template <class Index, class T>
using member_get = decltype(value<T>().template get<Index::value>());

} // namespace detail::probe

namespace detail {

/// Whether an awaitable needs a call to become an awaiter, as far as its own namespaces tell.
template <class T>
inline constexpr bool has_co_await =
    probe::valid<probe::member_co_await, T> || probe::valid<probe::free_co_await, T>;

/// Makes `get<I>(x)` parse as a call in C++17.
template <class> void get() = delete;

DECORO_EITHER_SIDE
template <std::size_t Index, class T> DECORO_HD DECORO_INLINE decltype(auto) element(T &&tuple) {
  if constexpr (probe::valid<probe::member_get, std::integral_constant<std::size_t, Index>, T>)
    return static_cast<T &&>(tuple).template get<Index>();
  else
    return get<Index>(static_cast<T &&>(tuple));
}

} // namespace detail

using detail::element;

/// The awaitable of `co_await operand` ([expr.await]/3.2).
DECORO_EITHER_SIDE
template <class Promise, class T>
DECORO_HD DECORO_INLINE decltype(auto) awaitable_of([[maybe_unused]] Promise &promise,
                                                    T &&operand) {
  if constexpr (detail::probe::valid<detail::probe::await_transform, Promise, T>)
    return promise.await_transform(static_cast<T &&>(operand));
  else
    return static_cast<T &&>(operand);
}

/// The awaiter of an awaitable ([expr.await]/3.3). If both a member and a non-member would do,
/// decoro has seen which is the better match.
DECORO_EITHER_SIDE
template <bool MemberFirst = true, class T, class Find = int>
DECORO_HD DECORO_INLINE decltype(auto) awaiter_of(T &&awaitable, [[maybe_unused]] Find find = {}) {
  using namespace detail::probe;
  if constexpr (valid<member_co_await, T> &&
                (MemberFirst || !(valid<detail::probe::call, Find, T> || valid<free_co_await, T>)))
    return static_cast<T &&>(awaitable).DECORO_CO_AWAIT();
  else if constexpr (valid<detail::probe::call, Find, T>)
    return find(static_cast<T &&>(awaitable));
  else if constexpr (valid<free_co_await, T>)
    return DECORO_CO_AWAIT(static_cast<T &&>(awaitable));
  else
    return static_cast<T &&>(awaitable);
}

/// `co_return result;` where the result's type may be void. `result` yields it.
DECORO_EITHER_SIDE
template <class Promise, class Result>
DECORO_HD DECORO_INLINE void co_return_with(Promise &promise, Result result) {
  if constexpr (std::is_void<decltype(result())>::value)
    result(), promise.return_void();
  else
    promise.return_value(result());
}

/// The iterators of a range-based for ([stmt.ranged]).
DECORO_EITHER_SIDE
template <class Range> DECORO_HD DECORO_INLINE decltype(auto) range_begin(Range &range) {
  if constexpr (std::is_array<Range>::value)
    return range + 0;
  else if constexpr (detail::probe::valid<detail::probe::member_range, Range>)
    return range.begin();
  else
    return begin(range);
}
DECORO_EITHER_SIDE
template <class Range> DECORO_HD DECORO_INLINE decltype(auto) range_end(Range &range) {
  if constexpr (std::is_array<Range>::value)
    return range + std::extent<Range>::value;
  else if constexpr (detail::probe::valid<detail::probe::member_range, Range>)
    return range.end();
  else
    return end(range);
}

template <class Range>
using begin_of = std::decay_t<decltype(decoro::range_begin(detail::probe::lvalue<Range>()))>;
template <class Range>
using end_of = std::decay_t<decltype(decoro::range_end(detail::probe::lvalue<Range>()))>;

template <class T> DECORO_HD DECORO_INLINE T &lvalue(T &&object) noexcept {
  return static_cast<T &>(object);
}

/// Checks that a template awaits what decoro saw it await, and so may suspend with no awaiter.
template <class Expected, class Awaiter>
DECORO_HD DECORO_INLINE void expect(const Awaiter &) noexcept {
  static_assert(std::is_same<Expected, Awaiter>::value,
                "decoro: this instantiation was not there when the file was lowered");
}

/// What to keep of an operand of type `Operand` that is read now and used later.
template <class Operand>
using pinned = std::conditional_t<std::is_scalar<std::remove_reference_t<Operand>>::value,
                                  std::decay_t<Operand>, Operand>;

/// What to keep of an operand that a reference to `Target` binds: itself, or a converted temporary.
template <class Target, class Operand>
using bound = std::conditional_t<
    std::is_convertible<std::remove_reference_t<Operand> *, const volatile Target *>::value,
    Operand, Target>;

/// A table of conversions: `From, To, From, To, ..., void`. Any other operand is kept as it is.
template <class... Table> struct conversions {
  template <class Operand> using of = Operand;
};
template <class From, class To, class... Table> struct conversions<From, To, Table...> {
  template <class Operand>
  using of =
      std::conditional_t<std::is_same<const std::remove_reference_t<Operand>, const From>::value,
                         To, typename conversions<Table...>::template of<Operand>>;
};

/// The value that a `switch` compares.
DECORO_EITHER_SIDE
template <class T> DECORO_HD DECORO_INLINE auto switch_value(T &&condition) {
  if constexpr (std::is_class<std::remove_reference_t<T>>::value)
    return +static_cast<T &&>(condition);
  else
    return condition;
}

/// Only its type matters.
template <class T> DECORO_HD T *element_pointer(std::initializer_list<T>) { return nullptr; }

/// A std::initializer_list over an array in the frame. Only compilers can construct one, but every
/// library that decoro supports keeps a pointer and a size in it.
template <class T, std::size_t Size>
DECORO_HD DECORO_INLINE std::initializer_list<T> list_of(const T (&array)[Size]) noexcept {
  const struct {
    const T *first;
    std::size_t size;
  } fields{array, Size};
  std::initializer_list<T> list;
  static_assert(sizeof(list) == sizeof(fields));
  __builtin_memcpy(static_cast<void *>(&list), &fields, sizeof(list));
  return list;
}

/// The pointer that `operand->` ends at. No operator-> on the way may return a temporary.
DECORO_EITHER_SIDE
template <class T> DECORO_HD DECORO_INLINE auto arrow(T &&operand) {
  if constexpr (detail::probe::valid<detail::probe::member_arrow, T>)
    return decoro::arrow(static_cast<T &&>(operand).operator->());
  else
    return operand;
}

/// One call of operator->, or none if `operand` is a pointer.
DECORO_EITHER_SIDE
template <class T> DECORO_HD DECORO_INLINE decltype(auto) arrow_step(T &&operand) {
  if constexpr (detail::probe::valid<detail::probe::member_arrow, T>)
    return static_cast<T &&>(operand).operator->();
  else
    return +operand;
}

/// std::move, whose header the user's code may not include.
template <class T> DECORO_HD DECORO_INLINE constexpr T &&move(T &object) noexcept {
  return static_cast<T &&>(object);
}

/// The type of a local in `co_return local;` or `throw local;`, which move if they can.
template <class Declared>
using movable = std::conditional_t<std::is_lvalue_reference<Declared>::value ||
                                       std::is_volatile<std::remove_reference_t<Declared>>::value,
                                   Declared &, Declared &&>;

} // namespace decoro

#endif // DECORO_PROTOCOL_H
