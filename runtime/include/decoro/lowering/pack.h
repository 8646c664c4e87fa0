//===- decoro/lowering/pack.h - The frame's copies of a parameter pack ----===//

#ifndef DECORO_LOWERING_PACK_H
#define DECORO_LOWERING_PACK_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {
namespace detail {

template <std::size_t Index, class T> struct pack_element {
  slot<T> element;
};
template <class Indices, class... Ts> struct pack_elements;
template <std::size_t... Indices, class... Ts>
struct pack_elements<indices<Indices...>, Ts...> : pack_element<Indices, Ts>... {};

template <std::size_t Index, class T>
DECORO_HD DECORO_INLINE slot<T> &slot_at(pack_element<Index, T> &pack) noexcept {
  return pack.element;
}

} // namespace detail

/// The slots of a parameter pack. The body receives their objects as a pack of references.
template <class... Ts>
struct pack : detail::pack_elements<detail::indices_below<sizeof...(Ts)>, Ts...> {
#if defined(__GNUC__) && __GNUC__ < 8 && !defined(__clang__)
  // A lambda in the body would capture the function's own pack, which is gone by then.
  static_assert(sizeof...(Ts) == 0, "decoro: a coroutine with a parameter pack needs GCC 8");
#endif
};
namespace detail {

/// What <decoro/core/parameters.h> does for a slot, for one element of a pack.
template <std::size_t Index, class T> struct copied_element {
  using holder = pack_element<Index, T>;

  struct guard {
    holder &pack;
    const bool &keep;
    DECORO_HD DECORO_INLINE ~guard() {
      if (!keep)
        pack.element.destroy();
    }
  };
  template <class Arg> DECORO_HD DECORO_INLINE static void build(holder &pack, Arg &argument) {
    copied<T>::build(pack.element, argument);
  }
  template <class Arg> DECORO_HD DECORO_INLINE static Arg &seen(holder &pack, Arg &) noexcept {
    return *pack.element;
  }
};

template <auto Field, std::size_t Index, class T>
struct packed_parameter : copied_element<Index, T> {
  static constexpr auto field = Field;

  /// What the body is given.
  template <class Frame>
  DECORO_HD DECORO_INLINE static declared<slot<T>> &&get(Frame &frame) noexcept {
    return static_cast<pack_element<Index, T> &>(frame.*Field).element.get();
  }
};

template <auto Field, class Indices, class... Ts> struct given_pack {};

template <class All, class Packed, auto Field, class Frame, class... Ts, class... Rest>
struct parameters_in<All, Packed, given<Field, pack<Ts...> Frame::*>, Rest...>
    : parameters_in<All, Packed, given_pack<Field, indices_below<sizeof...(Ts)>, Ts...>, Rest...> {
};
template <class... All, class... Packed, auto Field, std::size_t... Indices, class... Ts,
          class... Rest>
struct parameters_in<parameter_list<All...>, parameter_list<Packed...>,
                     given_pack<Field, indices<Indices...>, Ts...>, Rest...>
    : parameters_in<parameter_list<All..., packed_parameter<Field, Indices, Ts>...>,
                    parameter_list<Packed..., packed_parameter<Field, Indices, Ts>...>, Rest...> {};

} // namespace detail

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_PACK_H
