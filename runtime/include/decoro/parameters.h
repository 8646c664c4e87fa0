//===- decoro/parameters.h - The frame's copies of the parameters ---------===//
//
// start() is given one field for each parameter, as a pointer to member: a slot, a pack, or nullptr
// for what needs no copy. This header turns those into one accessor for each argument.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_PARAMETERS_H
#define DECORO_PARAMETERS_H

#include <decoro/config.h>
#include <decoro/slot.h>

#include <cstddef>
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

struct uncopied {
  static constexpr bool copied = false, in_pack = false;
};

template <auto Field> struct whole_field {
  static constexpr bool copied = true, in_pack = false;
  template <class Frame> DECORO_HD DECORO_INLINE static auto &in(Frame &frame) noexcept {
    return frame.*Field;
  }
};

template <auto Field, std::size_t Index> struct field_element {
  static constexpr bool copied = true, in_pack = true;
  template <class Frame> DECORO_HD DECORO_INLINE static auto &in(Frame &frame) noexcept {
    return detail::slot_at<Index>(frame.*Field);
  }
};

template <class... Parameters> struct parameter_list {};
template <class... A, class... B>
DECORO_HD parameter_list<A..., B...> operator+(parameter_list<A...>, parameter_list<B...>);

template <auto Field, std::size_t... Indices>
DECORO_HD parameter_list<field_element<Field, Indices>...> elements(indices<Indices...>);

template <auto Field> DECORO_HD parameter_list<uncopied> parameters_in(std::nullptr_t);
template <auto Field, class Frame, class T>
DECORO_HD parameter_list<whole_field<Field>> parameters_in(slot<T> Frame::*);
template <auto Field, class Frame, class... Ts>
DECORO_HD auto parameters_in(pack<Ts...> Frame::*)
    -> decltype(detail::elements<Field>(indices_below<sizeof...(Ts)>{}));

template <auto... Fields> struct parameters_of {
  using all = decltype((parameter_list<>{} + ... + detail::parameters_in<Fields>(Fields)));
};

template <class... Parameters>
DECORO_HD auto only_packed(parameter_list<Parameters...>) -> decltype((
    parameter_list<>{} + ... +
    std::conditional_t<Parameters::in_pack, parameter_list<Parameters>, parameter_list<>>{}));

/// Initialises a copy from an xvalue of the parameter ([dcl.fct.def.coroutine]/13).
DECORO_EITHER_SIDE
template <class Parameter, class Frame, class Argument>
DECORO_HD DECORO_INLINE void copy_parameter([[maybe_unused]] Frame &frame,
                                            [[maybe_unused]] Argument &argument) {
  if constexpr (Parameter::copied) {
    auto &copy = Parameter::in(frame);
    using type = declared<decltype(copy)>;
    if constexpr (std::is_reference<type>::value)
      copy.bind(static_cast<type>(argument));
    else
      ::new (copy.storage()) type(static_cast<Argument &&>(argument));
  }
}

/// What the promise's constructor sees of a parameter.
template <class Parameter, class Frame, class Argument>
DECORO_HD DECORO_INLINE Argument &parameter_copy([[maybe_unused]] Frame &frame,
                                                 [[maybe_unused]] Argument &argument) noexcept {
  if constexpr (Parameter::copied)
    return *Parameter::in(frame);
  else
    return argument;
}

/// Destroys the first `count` copies, last first.
template <class Frame>
DECORO_HD DECORO_INLINE void destroy_parameters(parameter_list<>, Frame &, std::size_t) noexcept {}
template <class First, class... Rest, class Frame>
DECORO_HD DECORO_INLINE void destroy_parameters(parameter_list<First, Rest...>, Frame &frame,
                                                std::size_t count) noexcept {
  if (count == 0)
    return;
  detail::destroy_parameters(parameter_list<Rest...>{}, frame, count - 1);
  if constexpr (First::copied)
    First::in(frame).destroy();
}

} // namespace detail
} // namespace decoro

#endif // DECORO_PARAMETERS_H
