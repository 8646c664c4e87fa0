//===- decoro/lowering/in_place.h - Passing an object by value, as it lies --------------------===//
//
// In the Itanium ABI, a caller builds an argument whose copy or destructor is not trivial, passes
// its address, and destroys it at the end of the full-expression. Such a parameter is a reference
// in all but name, so an object in a frame can be one:
//
//   decoro::in_place(&log)(f.line.get())                  // log(std::string), with no move
//   decoro::in_place(socket, &Socket::put)(f.line.get())
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_IN_PLACE_H
#define DECORO_LOWERING_IN_PLACE_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

// The callee's type is not the one that it is called with.
#ifdef __clang__
#define DECORO_CALLS_IN_PLACE __attribute__((no_sanitize("function", "cfi")))
#else
#define DECORO_CALLS_IN_PLACE
#endif

#pragma GCC diagnostic push
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wdeprecated-builtins"
#endif
#pragma GCC diagnostic ignored "-Wcast-function-type"
#pragma GCC diagnostic ignored "-Wold-style-cast"

namespace decoro {
namespace detail {

template <class T> inline constexpr bool is_record = __is_class(T) || __is_union(T);
template <class T, bool = is_record<T>> inline constexpr bool by_address = false;
template <class T>
inline constexpr bool by_address<T, true> =
    has_destructor<T> || !(__is_constructible(T, const T &) || __is_constructible(T, T &&)) ||
    (__is_constructible(T, const T &) && !__has_trivial_copy(T)) ||
    (__is_constructible(T, T &&) && !__is_trivially_constructible(T, T &&));

template <class T> using passed = std::conditional_t<by_address<T>, T &&, T>;

template <class Result, class... Passed> struct function_call {
  Result (*function)(Passed...);

  DECORO_EITHER_SIDE
  DECORO_CALLS_IN_PLACE DECORO_HD DECORO_INLINE Result operator()(Passed... arguments) const {
    return function(static_cast<Passed &&>(arguments)...);
  }
};

template <class Object, class Member, class Result, class... Passed> struct member_call {
  Object &&object;
  Member member;

  DECORO_EITHER_SIDE
  DECORO_CALLS_IN_PLACE DECORO_HD DECORO_INLINE Result operator()(Passed... arguments) const {
    return (static_cast<Object &&>(object).*member)(static_cast<Passed &&>(arguments)...);
  }
};

} // namespace detail

template <class Result, class... Parameters>
DECORO_HD DECORO_INLINE detail::function_call<Result, detail::passed<Parameters>...>
in_place(Result (*function)(Parameters...)) noexcept {
  return {reinterpret_cast<Result (*)(detail::passed<Parameters>...)>(function)};
}

// The object's cast has the old style because its base may be private, behind a using-declaration.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are qualifiers.
#define DECORO_IN_PLACE(QUALIFIERS, REFERENCE)                                                     \
  template <class Object, class Result, class Class, class... Parameters,                          \
            class Member = Result (Class::*)(detail::passed<Parameters>...) QUALIFIERS>            \
  DECORO_HD DECORO_INLINE                                                                          \
      detail::member_call<Class REFERENCE, Member, Result, detail::passed<Parameters>...>          \
      in_place(Object &&object, Result (Class::*member)(Parameters...) QUALIFIERS) noexcept {      \
    return {(Class REFERENCE)object, reinterpret_cast<Member>(member)};                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
DECORO_IN_PLACE(, &)
DECORO_IN_PLACE(&, &)
DECORO_IN_PLACE(&&, &&)
DECORO_IN_PLACE(const, const &)
DECORO_IN_PLACE(const &, const &)
DECORO_IN_PLACE(const &&, const &&)
#undef DECORO_IN_PLACE

/// A second owner of what an argument in a slot owns.
DECORO_EITHER_SIDE
template <class T> DECORO_HD DECORO_INLINE T copy_of(const T &original) { return original; }

} // namespace decoro

#pragma GCC diagnostic pop

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_IN_PLACE_H
