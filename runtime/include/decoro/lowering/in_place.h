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

#include <decoro/lowering/operands.h>

DECORO_WRAPPERS_BEGIN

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
template <class T> inline constexpr bool can_copy = std::is_constructible<T, const T &>::value;
template <class T> inline constexpr bool can_move = std::is_constructible<T, T &&>::value;
template <class T>
inline constexpr bool by_address<T, true> =
    has_destructor<T> || !(can_copy<T> || can_move<T>) || (can_copy<T> && !__has_trivial_copy(T)) ||
    (can_move<T> && !__is_trivially_constructible(T, T &&));

template <class T> using passed = std::conditional_t<by_address<T>, T &&, T>;

template <class T, class Later> struct passing {
  using type = std::conditional_t<by_address<std::remove_cv_t<T>>, T &&, T>;
};

template <class... Parameters> struct call_parameters {
  static constexpr unsigned count = sizeof...(Parameters);
};

template <class Result, class... Parameters> struct function_call {
  using parameters = call_parameters<Parameters...>;
  Result (*function)(passed<Parameters>...);

  DECORO_EITHER_SIDE
  DECORO_CALLS_IN_PLACE DECORO_HD DECORO_INLINE Result
  operator()(passed<Parameters>... arguments) const {
    return function(static_cast<Parameters &&>(arguments)...);
  }
};

template <class Object, class Member, class Result, class... Parameters> struct member_call {
  using parameters = call_parameters<Parameters...>;
  Object &&object;
  Member member;

  DECORO_EITHER_SIDE
  DECORO_CALLS_IN_PLACE DECORO_HD DECORO_INLINE Result
  operator()(passed<Parameters>... arguments) const {
    return (static_cast<Object &&>(object).*member)(static_cast<Parameters &&>(arguments)...);
  }
};

} // namespace detail

template <class Result, class... Parameters>
DECORO_HD DECORO_INLINE detail::function_call<Result, Parameters...>
in_place(Result (*function)(Parameters...)) noexcept {
  return {reinterpret_cast<Result (*)(detail::passed<Parameters>...)>(function)};
}

// The object's cast has the old style because its base may be private, behind a using-declaration.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are qualifiers.
#define DECORO_IN_PLACE(QUALIFIERS, REFERENCE)                                                     \
  template <class Object, class Result, class Class, class... Parameters,                          \
            class Member = Result (Class::*)(detail::passed<Parameters>...) QUALIFIERS>            \
  DECORO_HD DECORO_INLINE detail::member_call<Class REFERENCE, Member, Result, Parameters...>      \
  in_place(Object &&object, Result (Class::*member)(Parameters...) QUALIFIERS) noexcept {          \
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

namespace detail {

template <unsigned Count, class Callable>
DECORO_HD DECORO_INLINE Callable &&call_of(Callable &&callable, long) noexcept {
  return static_cast<Callable &&>(callable);
}
template <unsigned Count, class Function,
          class Call = decltype(decoro::in_place(probe::value<Function>()))>
DECORO_HD DECORO_INLINE std::enable_if_t<Call::parameters::count == Count, Call>
call_of(Function &&function, int) noexcept {
  return decoro::in_place(function);
}
template <unsigned Count, class Object, class Member = decltype(&plain<Object>::operator()),
          class Call = decltype(decoro::in_place(probe::value<Object>(), probe::value<Member>()))>
DECORO_HD DECORO_INLINE std::enable_if_t<Call::parameters::count == Count, Call>
call_of(Object &&object, int) noexcept {
  return decoro::in_place(static_cast<Object &&>(object), &plain<Object>::operator());
}

template <unsigned Index, class List> struct parameter_at;
template <unsigned Index, class First, class... Rest>
struct parameter_at<Index, call_parameters<First, Rest...>>
    : parameter_at<Index - 1, call_parameters<Rest...>> {};
template <class First, class... Rest> struct parameter_at<0, call_parameters<First, Rest...>> {
  using type = First;
};

template <class Call, unsigned Index, class Argument> struct argument {
  using parameter = typename parameter_at<Index, typename Call::parameters>::type;
  using type = std::conditional_t<std::is_reference<parameter>::value, Argument, parameter>;
};
template <class Callable, unsigned Index, class Argument>
struct argument<Callable &, Index, Argument> {
  using type = Argument;
};
template <class Callable, unsigned Index, class Argument>
struct argument<Callable &&, Index, Argument> : argument<Callable &, Index, Argument> {};

} // namespace detail

/// For a callee whose type differs between instantiations. A function, or an object whose one call
/// operator is no template, is called in place if it has `Count` parameters. Any other is returned
/// as it is, for an ordinary call.
template <unsigned Count, class Callable>
DECORO_HD DECORO_INLINE decltype(auto) in_place_if_plain(Callable &&callable) noexcept {
  return detail::call_of<Count>(static_cast<Callable &&>(callable), 0);
}

/// What the slot of such a call's argument holds: the parameter, if the call is in place and takes
/// it by value, and otherwise the argument as it is.
template <unsigned Count, class Callable, unsigned Index, class Argument>
using argument_of =
    typename detail::argument<decltype(detail::call_of<Count>(detail::probe::value<Callable>(), 0)),
                              Index, Argument>::type;

/// The first parameter of a constructor's replica, which takes by reference what the original takes
/// by value. A replica deduces `Later`, so no other call considers it, and a T need not be complete
/// before the replica is called.
template <unsigned long Number, class Later = void> struct replica {
  explicit replica() = default;
};
template <class T, class Later = void> using passed = typename detail::passing<T, Later>::type;

/// A second owner of what an argument in a slot owns.
DECORO_EITHER_SIDE
template <class T> DECORO_HD DECORO_INLINE T copy_of(const T &original) { return original; }

} // namespace decoro

#pragma GCC diagnostic pop

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_IN_PLACE_H
