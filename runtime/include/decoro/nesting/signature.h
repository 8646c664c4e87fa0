//===- decoro/nesting/signature.h - Taking arguments as a function would --===//
//
// A room's start() has the parameters of the coroutine, so each argument is converted, copied and
// destroyed as in the call that it stands for.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_NESTING_SIGNATURE_H
#define DECORO_NESTING_SIGNATURE_H

#include <decoro/lowering/in_place.h>

DECORO_WRAPPERS_BEGIN

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"

namespace decoro::detail {

/// Passes its parameters to `Self::begin`, as lvalues.
template <class Self, class Result, class... Parameters> class starter {
  friend Self;
  starter() = default;

public:
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE Result start(Parameters... arguments) {
    return static_cast<Self *>(this)->begin(arguments...);
  }
  /// For arguments that lie in slots: see <decoro/lowering/in_place.h>.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE Result start_in_place(passed<Parameters>... arguments) {
    return static_cast<Self *>(this)->begin(arguments...);
  }
};

template <class Room, class Object, class Result, class... Parameters>
struct member_starter
    : starter<member_starter<Room, Object, Result, Parameters...>, Result, Parameters...> {
  DECORO_HD DECORO_INLINE member_starter(Room &into, Object &self) noexcept
      : room(into), object(self) {}
  DECORO_EITHER_SIDE
  template <class... Args> DECORO_HD DECORO_INLINE Result begin(Args &...args) {
    return room.begin(object, args...);
  }
  Room &room;
  Object &object;
};

/// For a member function, `on(object).start(...)` evaluates the object first.
template <class Self, class Object, class Result, class... Parameters> class object_taker {
  friend Self;
  object_taker() = default;

public:
  // The cast has the old style because the base may be private, behind a using-declaration.
  template <class Given>
  DECORO_HD DECORO_INLINE member_starter<Self, Object, Result, Parameters...>
  on(Given &&object) noexcept {
    return {*static_cast<Self *>(this), (Object &)object};
  }
};

template <class Pointer> struct signature;
template <class Pointer> struct signature<const Pointer> : signature<Pointer> {};

template <class Result, bool Noexcept, class... Parameters>
struct signature<Result (*)(Parameters...) noexcept(Noexcept)> {
  using result_type = std::remove_cv_t<Result>;
  using plain = Result (*)(Parameters...);
  using with_object = result_type(Parameters &...);
  template <class Self> using base = starter<Self, result_type, Parameters...>;
  static constexpr bool is_member = false, is_noexcept = Noexcept;

  DECORO_EITHER_SIDE
  DECORO_HD static result_type call(plain function, Parameters &...arguments) {
    return function(static_cast<Parameters &&>(arguments)...);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are qualifiers.
#define DECORO_MEMBER_SIGNATURE(CONST, REFERENCE, OBJECT)                                          \
  template <class Result, class Class, bool Noexcept, class... Parameters>                         \
  struct signature<Result (Class::*)(Parameters...) CONST REFERENCE noexcept(Noexcept)> {          \
    using result_type = std::remove_cv_t<Result>;                                                  \
    using plain = Result (Class::*)(Parameters...) CONST REFERENCE;                                \
    using with_object = result_type(CONST Class &, Parameters &...);                               \
    template <class Self>                                                                          \
    using base = object_taker<Self, CONST Class, result_type, Parameters...>;                      \
    static constexpr bool is_member = true, is_noexcept = Noexcept;                                \
    DECORO_EITHER_SIDE                                                                             \
    DECORO_HD static result_type call(plain member, CONST Class &object,                           \
                                      Parameters &...arguments) {                                  \
      return (static_cast<CONST Class OBJECT>(object).*                                            \
              member)(static_cast<Parameters &&>(arguments)...);                                   \
    }                                                                                              \
  };
// NOLINTEND(bugprone-macro-parentheses)
DECORO_MEMBER_SIGNATURE(, , &)
DECORO_MEMBER_SIGNATURE(, &, &)
DECORO_MEMBER_SIGNATURE(, &&, &&)
DECORO_MEMBER_SIGNATURE(const, , &)
DECORO_MEMBER_SIGNATURE(const, &, &)
DECORO_MEMBER_SIGNATURE(const, &&, &&)
#undef DECORO_MEMBER_SIGNATURE

template <class First, class... Rest>
DECORO_HD DECORO_INLINE const void *first_address(First &first, Rest &...) noexcept {
  return __builtin_addressof(first);
}

} // namespace decoro::detail

#pragma GCC diagnostic pop

DECORO_WRAPPERS_END

#endif // DECORO_NESTING_SIGNATURE_H
