//===- decoro/core/parameters.h - The frame's copies of the parameters ----===//
//
// start() is given one field for each parameter, as a pointer to member: a slot, a pack, or nullptr
// for what needs no copy. This header turns those into one description for each argument. Its
// functions depend on the parameter's type alone, so coroutines share them.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_PARAMETERS_H
#define DECORO_CORE_PARAMETERS_H

#include <decoro/core/frame.h>

namespace decoro::detail {

/// Destroys a copy, unless told to keep it. Several, as temporaries, go last first.
template <class T> struct copy_guard {
  slot<T> &copy;
  const bool &keep;
  DECORO_HD DECORO_INLINE ~copy_guard() {
    if (!keep)
      copy.destroy();
  }
};
template <class Field> struct no_guard {
  Field &field;
  const bool &keep;
};

template <class T, class Type = declared<slot<T>>> struct copied {
  using guard = std::conditional_t<has_destructor<Type>, copy_guard<T>, no_guard<slot<T>>>;

  /// Initialises the copy from an xvalue of the parameter ([dcl.fct.def.coroutine]/13).
  DECORO_EITHER_SIDE
  template <class Arg> DECORO_HD DECORO_INLINE static void build(slot<T> &copy, Arg &argument) {
    if constexpr (is_same<T, T &> || is_same<T, T &&>)
      copy.bind(static_cast<T>(argument));
    else
      ::new (copy.storage()) Type(static_cast<Arg &&>(argument));
  }
  /// What the promise's constructor sees.
  template <class Arg> DECORO_HD DECORO_INLINE static Arg &seen(slot<T> &copy, Arg &) noexcept {
    return *copy;
  }
};
template <auto Field, class T> struct parameter : copied<T> {
  static constexpr auto field = Field;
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

template <class... Parameters> struct parameter_list {};
template <auto Field, class = decltype(Field)> struct given {};

/// Its `all` lists every parameter, and its `packed` those that <decoro/lowering/pack.h> adds.
template <class All, class Packed, class... Given> struct parameters_in {
  using all = All;
  using packed = Packed;
};
template <class... All, class Packed, auto Field, class... Rest>
struct parameters_in<parameter_list<All...>, Packed, given<Field, std::nullptr_t>, Rest...>
    : parameters_in<parameter_list<All..., uncopied>, Packed, Rest...> {};
template <class... All, class Packed, auto Field, class Frame, class T, class... Rest>
struct parameters_in<parameter_list<All...>, Packed, given<Field, slot<T> Frame::*>, Rest...>
    : parameters_in<parameter_list<All..., parameter<Field, T>>, Packed, Rest...> {};
template <auto... Fields>
using parameters_of = parameters_in<parameter_list<>, parameter_list<>, given<Fields>...>;

} // namespace decoro::detail

#endif // DECORO_CORE_PARAMETERS_H
