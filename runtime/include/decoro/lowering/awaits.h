//===- decoro/lowering/awaits.h - Lookups that co_await and co_return do by themselves --------===//
//
// Where a template's instantiations resolve one of these in different ways, the lowered template
// cannot spell one call. These functions choose as the language does.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_AWAITS_H
#define DECORO_LOWERING_AWAITS_H

#include <decoro/core.h>

/// Finds the non-member `operator co_await`s that are visible where it is written.
#define DECORO_FIND_CO_AWAIT                                                                       \
  [](auto &&decoro_operand) -> decltype(DECORO_CO_AWAIT(                                           \
                                static_cast<decltype(decoro_operand)>(decoro_operand))) {          \
    return DECORO_CO_AWAIT(static_cast<decltype(decoro_operand)>(decoro_operand));                 \
  }

DECORO_WRAPPERS_BEGIN

namespace decoro {
namespace detail::probe {

template <class Function, class T> using call = decltype(value<Function>()(value<T>()));
template <class Promise, class T>
using await_transform = decltype(lvalue<Promise>().await_transform(value<T>()));

} // namespace detail::probe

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

/// Checks that a template awaits what decoro saw it await, and so may suspend with no awaiter.
template <class Expected, class Awaiter>
DECORO_HD DECORO_INLINE void expect(const Awaiter &) noexcept {
  static_assert(std::is_same<Expected, Awaiter>::value,
                "decoro: this instantiation was not there when the file was lowered");
}

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_AWAITS_H
