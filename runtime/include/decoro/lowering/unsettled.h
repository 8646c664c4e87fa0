//===- decoro/lowering/unsettled.h - Calls that were lowered without their types --------------===//
//
// A header that is lowered alone shows decoro no instantiations. So each operand of a dependent
// call is kept as it is written, which is right unless the call converts it or takes it by value.
// These checks stop an instantiation unless they find that it does neither: the callee has a
// signature that takes each operand as it lies, or a plain copy of it.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_UNSETTLED_H
#define DECORO_LOWERING_UNSETTLED_H

#include <decoro/lowering/awaits.h>
#include <decoro/lowering/in_place.h>
#include <decoro/lowering/operands.h>

DECORO_WRAPPERS_BEGIN

#define DECORO_UNSETTLED                                                                           \
  "decoro: this call may make a temporary that must outlive a suspension, which a header that "    \
  "was lowered alone cannot keep; lower the source that includes it, or give the result a "        \
  "variable before the statement"

/// Offers the address of a function, or of a member of the class in question, to each check.
#define DECORO_FUNCTION(...)                                                                       \
  [](auto decoro_check) -> decltype(decoro_check.take(&__VA_ARGS__)) { return {}; }
#define DECORO_MEMBER(...) DECORO_FUNCTION(decltype(decoro_check)::owner::__VA_ARGS__)

namespace decoro {
namespace detail {

template <class... Ts> struct list {};

/// Whether a `Parameter` takes an `Argument` with no temporary and no constructor in between.
template <class Parameter, class Argument, class T = std::remove_reference_t<Parameter>,
          class Given = std::remove_reference_t<Argument>>
inline constexpr bool takes_as_it_lies =
    std::is_reference<Parameter>::value
        ? std::is_convertible<Given *, const volatile T *>::value
        : !__is_class(T) || (!by_address<T> && is_same<T, std::remove_cv_t<Given>>);

template <class... Parameters> constexpr bool takes_all(list<Parameters...>, list<>) {
  return (std::is_arithmetic<Parameters>::value && ...); // These have default arguments.
}
template <class Parameter, class... Parameters, class Argument, class... Arguments>
constexpr bool takes_all(list<Parameter, Parameters...>, list<Argument, Arguments...>) {
  return takes_as_it_lies<Parameter, Argument> &&
         detail::takes_all(list<Parameters...>{}, list<Arguments...>{});
}
template <class... Arguments> constexpr bool takes_all(list<>, list<Arguments...>) {
  return sizeof...(Arguments) == 0;
}
constexpr bool takes_all(list<>, list<>) { return true; }

/// Takes the address of a function that is not overloaded.
template <class Owner> struct any_signature {
  using owner = Owner;
  template <class R, class... Ps> static list<Ps...> take(R (*)(Ps...));
  template <class R, class C, class... Ps> static list<Ps...> take(R (C::*)(Ps...));
  template <class R, class C, class... Ps> static list<Ps...> take(R (C::*)(Ps...) const);
};

/// Takes that of an overload with these parameters. Whichever the call chooses matches as well.
template <class Owner, class R, class... Ps> struct this_signature {
  using owner = Owner;
  template <class Pointer> struct as {
    using owner = Owner;
    static int take(Pointer);
  };
  template <class Offer, class... Pointers>
  static constexpr bool any = (probe::valid<probe::call, Offer, as<Pointers>> || ...);
  template <class Offer>
  static constexpr bool exists =
      any<Offer, R (*)(Ps...), R (Owner::*)(Ps...), R (Owner::*)(Ps...) const,
          R (Owner::*)(Ps...) &, R (Owner::*)(Ps...) const &, R (Owner::*)(Ps...) &&>;
};

struct no_owner {};

// NOLINTBEGIN(bugprone-branch-clone): each branch keeps the next from being instantiated.
/// Whether an overload takes the arguments in one of the exact ways. With `Copies`, that has to be
/// one that takes some object by value.
template <bool Copies, class Offer, class Owner, class R, class... Ps>
constexpr bool has_overload(list<Ps...>, list<>) {
  if constexpr (Copies == (by_address<Ps> || ...))
    return this_signature<Owner, R, Ps...>::template exists<Offer>;
  else
    return false;
}
template <bool Copies, class Offer, class Owner, class R, class... Ps, class A, class... As>
constexpr bool has_overload(list<Ps...>, list<A, As...>) {
  constexpr list<As...> rest;
  if constexpr (has_overload<Copies, Offer, Owner, R>(list<Ps..., A &&>{}, rest))
    return true;
  else if constexpr (has_overload<Copies, Offer, Owner, R>(
                         list<Ps..., const std::remove_reference_t<A> &>{}, rest))
    return true;
  else if constexpr (std::is_abstract<plain<A>>::value)
    return false;
  else
    return has_overload<Copies, Offer, Owner, R>(list<Ps..., std::decay_t<A>>{}, rest);
}

template <class Offer, class Owner, class R, class... Arguments> constexpr bool calls_directly() {
  constexpr list<Arguments...> all;
  if constexpr (probe::valid<probe::call, Offer, any_signature<Owner>>)
    return detail::takes_all(probe::call<Offer, any_signature<Owner>>{}, all);
  else if constexpr (sizeof...(Arguments) > 4)
    return false;
  else if constexpr (has_overload<false, Offer, Owner, R>(list<>{}, all))
    return !has_overload<true, Offer, Owner, R>(list<>{}, all);
  else
    return false;
}
// NOLINTEND(bugprone-branch-clone)

/// Converts to a T and to nothing else.
template <class T> struct exactly {
  template <class U, class = std::enable_if_t<is_same<plain<T>, std::remove_cv_t<U>>>>
  operator U &() const;
};

namespace probe {
template <class T, class... Arguments> using braced = decltype(T{exactly<Arguments>{}...});
} // namespace probe

} // namespace detail

/// For a call of a function by its name.
template <class Result, class... Arguments, class Offer>
DECORO_HD DECORO_INLINE void check_call(Offer) noexcept {
  static_assert(detail::calls_directly<Offer, detail::no_owner, Result, Arguments...>(),
                DECORO_UNSETTLED);
}

/// For a call of a member, an operator, or whatever `Object` is.
template <class Result, class Object, class... Arguments, class Offer>
DECORO_HD DECORO_INLINE void check_member(Offer) noexcept {
  using Owner = plain<Object>;
  if constexpr (__is_class(Owner) || __is_union(Owner))
    static_assert(detail::calls_directly<Offer, Owner, Result, Arguments...>(), DECORO_UNSETTLED);
  else if constexpr (std::is_function<std::remove_pointer_t<Owner>>::value)
    static_assert(detail::takes_all(decltype(detail::any_signature<void>::take(sample<Object>())){},
                                    detail::list<Arguments...>{}),
                  DECORO_UNSETTLED);
  else
    static_assert(!(__is_class(plain<Arguments>) || ...), DECORO_UNSETTLED);
}

/// For `T(...)`, `T{...}` and a cast.
template <class T, class... Arguments> DECORO_HD DECORO_INLINE void check_construction() noexcept {
  if constexpr (__is_class(plain<T>) &&
                !(sizeof...(Arguments) == 1 &&
                  (std::is_base_of<plain<T>, plain<Arguments>>::value && ...)))
    static_assert(!std::is_reference<T>::value && !(detail::by_address<plain<Arguments>> || ...) &&
                      detail::probe::valid<detail::probe::braced, T, Arguments...>,
                  DECORO_UNSETTLED);
}

/// For `operand->`.
template <class Operand> DECORO_HD DECORO_INLINE void check_arrow() noexcept {
  static_assert(std::is_pointer<decltype(decoro::arrow_step(sample<Operand>()))>::value,
                DECORO_UNSETTLED);
}

/// awaitable_of(), checked.
DECORO_EITHER_SIDE
template <class Promise, class T, class Offer>
DECORO_HD DECORO_INLINE decltype(auto) checked_awaitable_of(Promise &promise, T &&operand,
                                                            [[maybe_unused]] Offer offer) {
  using namespace detail::probe;
  if constexpr (valid<await_transform, Promise, T>)
    decoro::check_member<await_transform<Promise, T>, Promise, T &&>(offer);
  return decoro::awaitable_of(promise, static_cast<T &&>(operand));
}

/// awaiter_of(), checked. `offer` has the non-member operators that were in sight, if any.
DECORO_EITHER_SIDE
template <class T, class Find, class Offer = int>
DECORO_HD DECORO_INLINE decltype(auto) checked_awaiter_of(T &&awaitable, Find find,
                                                          [[maybe_unused]] Offer offer = {}) {
  namespace probe = detail::probe;
  if constexpr (probe::valid<probe::call, Find, T> || probe::valid<probe::free_co_await, T>) {
    static_assert(!probe::valid<probe::member_co_await, T>, DECORO_UNSETTLED);
    decoro::check_call<decltype(decoro::awaiter_of(sample<T &&>(), find)), T &&>(offer);
  }
  return decoro::awaiter_of(static_cast<T &&>(awaitable), find);
}

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_UNSETTLED_H
