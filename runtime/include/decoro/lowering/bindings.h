//===- decoro/lowering/bindings.h - Structured bindings of any type -------===//
//
// A resume declares a structured binding again, and that must not call `get` again. Where decoro
// cannot tell whether a type is tuple-like, it binds the names to elements_of(object), kept in a
// slot: the object itself, or else a tuple-like of what each `get` returned.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_BINDINGS_H
#define DECORO_LOWERING_BINDINGS_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {
namespace detail {

namespace probe {
template <class Index, class T>
using member_get = decltype(value<T>().template get<Index::value>());
} // namespace probe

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

} // namespace decoro

// A freestanding library may lack <utility>, and then has no tuple-like types.
#if __has_include(<utility>)

namespace decoro::detail {

template <std::size_t Index, class T> struct held_element {
  T value;
};

template <class Reference, class Indices> struct held_elements;
template <class Reference, std::size_t... Indices>
struct held_elements<Reference, indices<Indices...>>
    : held_element<Indices, decltype(detail::element<Indices>(probe::value<Reference>()))>... {
  template <std::size_t Index> DECORO_HD auto &get() noexcept { return at<Index>(*this); }

  template <std::size_t Index, class T>
  DECORO_HD static T &at(held_element<Index, T> &held) noexcept {
    return held.value;
  }
};

template <class Reference, std::size_t... Indices>
DECORO_HD held_elements<Reference, indices<Indices...>> hold_elements(Reference object,
                                                                      indices<Indices...>) {
  return {{detail::element<Indices>(static_cast<Reference>(object))}...};
}

namespace probe {
template <class T> using tuple_size = decltype(std::tuple_size<T>::value);
} // namespace probe

} // namespace decoro::detail

// NOLINTBEGIN(bugprone-std-namespace-modification): these may be specialised.
namespace std {
template <class Reference, size_t... Indices>
struct tuple_size<decoro::detail::held_elements<Reference, decoro::detail::indices<Indices...>>>
    : integral_constant<size_t, sizeof...(Indices)> {};
template <size_t Index, class Reference, class Indices>
struct tuple_element<Index, decoro::detail::held_elements<Reference, Indices>>
    : tuple_element<Index, remove_reference_t<Reference>> {};
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

#define DECORO_HAS_TUPLES 1
#else
#define DECORO_HAS_TUPLES 0
#endif

namespace decoro {

template <class T> DECORO_HD DECORO_INLINE decltype(auto) elements_of(T &&object) {
#if DECORO_HAS_TUPLES
  using whole = std::remove_reference_t<T>;
  if constexpr (detail::probe::valid<detail::probe::tuple_size, whole>)
    return detail::hold_elements<T &&>(static_cast<T &&>(object),
                                       detail::indices_below<std::tuple_size<whole>::value>{});
  else
#endif
    return static_cast<T &>(object);
}

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_BINDINGS_H
