//===- decoro/traits.h - Questions about types ----------------------------===//
//
// Some restate a trait of the standard library, whose own takes a dozen instantiations to answer.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_TRAITS_H
#define DECORO_TRAITS_H

#include <decoro/config.h>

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

#endif // DECORO_TRAITS_H
