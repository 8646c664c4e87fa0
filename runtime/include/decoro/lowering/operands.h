//===- decoro/lowering/operands.h - Operands that are evaluated now and used later ------------===//

#ifndef DECORO_LOWERING_OPERANDS_H
#define DECORO_LOWERING_OPERANDS_H

#include <decoro/core.h>

#include <initializer_list>

DECORO_WRAPPERS_BEGIN

namespace decoro {
namespace detail::probe {
template <class T> using member_arrow = decltype(value<T>().operator->());
} // namespace detail::probe

/// Makes any type a single name, as in `decoro::type<int[2]>{1, 2}`.
template <class T> using type = T;

template <class T> using plain = std::remove_cv_t<std::remove_reference_t<T>>;
/// An argument for a parameter of type T, in a `decltype`.
template <class T> DECORO_HD T sample() noexcept;

template <class T> DECORO_HD DECORO_INLINE T &lvalue(T &&object) noexcept {
  return static_cast<T &>(object);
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

/// A std::initializer_list over an array in the frame. Microsoft's library has a constructor for
/// that. The others keep a pointer and a size, which is checked at no cost where there is an
/// optimiser.
template <class T, std::size_t Size>
DECORO_HD DECORO_INLINE std::initializer_list<T> list_of(const T (&array)[Size]) noexcept {
  if constexpr (std::is_constructible<std::initializer_list<T>, const T *, const T *>::value) {
    return std::initializer_list<T>(array + 0, array + Size);
  } else {
    const struct {
      const T *first;
      std::size_t size;
    } fields{array, Size};
    std::initializer_list<T> list;
    static_assert(sizeof(list) == sizeof(fields));
    DECORO_COPY_BYTES(static_cast<void *>(&list), &fields, sizeof(list));
    if (list.begin() != array || list.size() != Size)
      DECORO_TRAP();
    return list;
  }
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

template <class T> DECORO_HD DECORO_INLINE const T &as_const(T &object) noexcept { return object; }

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_OPERANDS_H
