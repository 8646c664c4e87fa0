//===- decoro/lowering/locals.h - What keeps a local in a slot like a real one ----------------===//
//
// Some of these check what decoro read from a header, which may have changed since.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_LOCALS_H
#define DECORO_LOWERING_LOCALS_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

// The message of a check that a local is still the constant that decoro took it for.
#define DECORO_NOT_CONSTANT                                                                        \
  "decoro: this was taken for a constant; drop its 'const', and lower the file again"

namespace decoro {
namespace detail {

template <class T> struct checked_scalar {
  static_assert(std::is_scalar<T>::value, DECORO_OUTDATED);
  using type = T;
};

template <class T> struct checked_trivial {
  static_assert(!has_destructor<T>, DECORO_OUTDATED);
  using type = T;
};

template <class Range> struct counted {
  static_assert(sizeof(Range) == 0, DECORO_OUTDATED);
};
template <class T, std::size_t Length> struct counted<T[Length]> {
  static constexpr std::size_t length = Length;
};
/// std::array, whose header the user's code includes and this does not.
template <template <class, std::size_t> class Array, class T, std::size_t Length>
struct counted<Array<T, Length>> {
  static_assert(Length == 0 || sizeof(Array<T, Length>) == Length * sizeof(T), DECORO_OUTDATED);
  static constexpr std::size_t length = Length;
};

template <std::size_t Length, unsigned Bits> struct checked_length {
  static_assert(Length >> (Bits / 2) >> (Bits / 2) == 0, DECORO_OUTDATED);
  static constexpr std::size_t value = Length;
};

/// A T that is never built, and has an address that is a constant.
template <class T, bool = has_destructor<T>> union unbuilt {
  constexpr unbuilt() noexcept : nothing() {}
  char nothing;
  T object;
};
template <class T> union unbuilt<T, true> {
  constexpr unbuilt() noexcept : nothing() {}
  ~unbuilt() {}
  char nothing;
  T object;
};
template <class T> inline unbuilt<T> unbuilt_object;

} // namespace detail

/// Lets a new-expression initialise an array as a declaration does, from a string literal too.
template <class Slot> struct array_in {
  declared<Slot> elements;
};

/// For `new element_in<S>[length_in<S>]`. Clang 22 misreads a bound that an alias hides, in a
/// generic lambda of a template.
template <class Slot> using element_in = std::remove_extent_t<declared<Slot>>;
template <class Slot> inline constexpr std::size_t length_in = std::extent<declared<Slot>>::value;

/// A header's typedef, which is stored as a scalar.
template <class T> using scalar = typename detail::checked_scalar<T>::type;

/// A header's class, which nothing will destroy.
template <class T> using trivial = typename detail::checked_trivial<T>::type;

/// The value of a scalar `auto` variable, whose type decoro wrote out as T.
template <class T, class Deduced> DECORO_HD DECORO_INLINE Deduced as_auto(Deduced value) noexcept {
  static_assert(detail::deduces<std::remove_cv_t<T>, Deduced>, DECORO_OUTDATED);
  return value;
}

/// The same for an operand that is kept by its address.
template <class Reference, class Deduced>
DECORO_HD DECORO_INLINE Deduced &&as_is(Deduced &&operand) noexcept {
  static_assert(detail::is_same<Reference, Deduced &&>, DECORO_OUTDATED);
  return static_cast<Deduced &&>(operand);
}

/// The length of an array or a std::array, which an index of so many bits has to reach.
template <class Range, unsigned Bits = 8>
inline constexpr std::size_t length_of = detail::checked_length<
    detail::counted<std::remove_cv_t<std::remove_reference_t<Range>>>::length, Bits>::value;

/// Takes the place of a local in a constant expression, which can depend only on its type.
template <class T> DECORO_HD constexpr std::remove_reference_t<T> &stand_in() noexcept {
  return detail::unbuilt_object<std::remove_reference_t<T>>.object;
}

/// What to keep for a reference to a packed member: GCC binds it to a copy.
#if defined(__clang__)
template <class T> using bound_to_packed = const T &;
#else
template <class T> using bound_to_packed = const T;
#endif

/// What to keep for a `Reference` that is bound to an `Operand`: an address, or a temporary.
template <class Reference, class Operand, class T = std::remove_reference_t<Reference>>
using referred = std::conditional_t<
    std::is_convertible<std::remove_reference_t<Operand> *, const volatile T *>::value ||
        (std::is_lvalue_reference<Reference>::value &&
         std::is_convertible<Operand, const volatile T &>::value),
    Reference, T>;

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_LOCALS_H
