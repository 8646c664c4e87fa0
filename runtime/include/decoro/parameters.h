//===- decoro/parameters.h - The frame's copies of the parameters ---------===//
//
// start() is given one field for each parameter, as a pointer to member: a slot, a pack, or nullptr
// for what needs no copy. This header turns those into one description for each argument. Its
// functions depend on the parameter's type alone, so coroutines share them.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_PARAMETERS_H
#define DECORO_PARAMETERS_H

#include <decoro/config.h>
#include <decoro/frame.h>
#include <decoro/slot.h>
#include <decoro/traits.h>

#include <cstddef>
#include <new>
#include <type_traits>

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
struct pack : detail::pack_elements<detail::indices_below<sizeof...(Ts)>, Ts...> {};

namespace detail {

template <class T> DECORO_HD DECORO_INLINE slot<T> &slot_at(slot<T> &whole) noexcept {
  return whole;
}

/// Destroys a copy, unless told to keep it. Several, as temporaries, go last first.
template <class Holder> struct copy_guard {
  Holder &holder;
  const bool &keep;
  DECORO_HD DECORO_INLINE ~copy_guard() {
    if (!keep)
      detail::slot_at(holder).destroy();
  }
};
template <class Holder> struct no_guard {
  Holder &holder;
  const bool &keep;
};

/// A parameter of type T, in the slot or the element of a pack that `Holder` is.
template <class Holder, class T> struct copy_in {
  using guard = std::conditional_t<has_destructor<T>, copy_guard<Holder>, no_guard<Holder>>;

  /// Initialises the copy from an xvalue of the parameter ([dcl.fct.def.coroutine]/13).
  DECORO_EITHER_SIDE
  template <class Argument>
  DECORO_HD DECORO_INLINE static void build(Holder &holder, Argument &argument) {
    if constexpr (is_same<T, T &> || is_same<T, T &&>)
      detail::slot_at(holder).bind(static_cast<T>(argument));
    else
      ::new (detail::slot_at(holder).storage()) T(static_cast<Argument &&>(argument));
  }
  /// What the promise's constructor sees.
  template <class Argument>
  DECORO_HD DECORO_INLINE static Argument &seen(Holder &holder, Argument &) noexcept {
    return *detail::slot_at(holder);
  }
  DECORO_HD DECORO_INLINE static T &&get(Holder &holder) noexcept {
    return detail::slot_at(holder).get();
  }
};

/// A parameter with no copy. Its field only stands in for one.
struct uncopied {
  static constexpr auto field = &header::resume_entry;
  using guard = no_guard<void (*)(void *)>;

  template <class Argument>
  DECORO_HD DECORO_INLINE static void build(void (*)(void *), Argument &) {}
  template <class Argument>
  DECORO_HD DECORO_INLINE static Argument &seen(void (*)(void *), Argument &argument) noexcept {
    return argument;
  }
};

template <auto Field, class Holder, class T> struct parameter : copy_in<Holder, declared<slot<T>>> {
  static constexpr auto field = Field;
};

template <class... Parameters> struct parameter_list {};

template <class All, class Packed, class... Rest> struct parameters_in {
  using all = All;
  using packed = Packed;
};

template <auto Field, class = decltype(Field), class Indices = void> struct given {};

template <class... All, class Packed, auto Field, class... Rest>
struct parameters_in<parameter_list<All...>, Packed, given<Field, std::nullptr_t>, Rest...>
    : parameters_in<parameter_list<All..., uncopied>, Packed, Rest...> {};

template <class... All, class Packed, auto Field, class Frame, class T, class... Rest>
struct parameters_in<parameter_list<All...>, Packed, given<Field, slot<T> Frame::*>, Rest...>
    : parameters_in<parameter_list<All..., parameter<Field, slot<T>, T>>, Packed, Rest...> {};

template <class All, class Packed, auto Field, class Frame, class... Ts, class... Rest>
struct parameters_in<All, Packed, given<Field, pack<Ts...> Frame::*>, Rest...>
    : parameters_in<All, Packed, given<Field, pack<Ts...>, indices_below<sizeof...(Ts)>>, Rest...> {
};
template <class... All, class... Packed, auto Field, class... Ts, std::size_t... Indices,
          class... Rest>
struct parameters_in<parameter_list<All...>, parameter_list<Packed...>,
                     given<Field, pack<Ts...>, indices<Indices...>>, Rest...>
    : parameters_in<parameter_list<All..., parameter<Field, pack_element<Indices, Ts>, Ts>...>,
                    parameter_list<Packed..., parameter<Field, pack_element<Indices, Ts>, Ts>...>,
                    Rest...> {};

/// Its `all` lists every parameter, and its `packed` those that are elements of a pack.
template <auto... Fields>
using parameters_of = parameters_in<parameter_list<>, parameter_list<>, given<Fields>...>;

} // namespace detail
} // namespace decoro

#endif // DECORO_PARAMETERS_H
