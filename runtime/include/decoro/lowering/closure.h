//===- decoro/lowering/closure.h - The first argument of a lambda's coroutine -----------------===//
//
// Clang leaves a lambda's closure out of the arguments of operator new and of the promise's
// constructor, and some promises can be used in no other way.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_CLOSURE_H
#define DECORO_LOWERING_CLOSURE_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {

/// Stands for the closure of a lambda coroutine, which its body has no way to name.
struct closure {};

namespace detail {

template <class Storage> struct allocator_without_closure {
  template <class Direct, class... Args>
  DECORO_HD DECORO_INLINE static void *allocate(const closure &, Args &...args) {
    return Storage::template allocate<Direct>(args...);
  }
};

struct constructor_without_closure {
  DECORO_EITHER_SIDE
  template <class Promise, class... Args>
  DECORO_HD DECORO_INLINE static void construct(slot<Promise> &room, const closure &,
                                                Args &...args) {
    ::new (room.storage()) Promise(args...);
  }
};

template <class Promise, class... Args>
inline constexpr bool allocates_only_without_closure =
    !has_placement_new<Promise, const closure, Args...> && !has_placement_new<Promise> &&
    has_placement_new<Promise, Args...>;

template <class Storage, class Calls, class... Args>
struct builders<Storage, Calls, const closure, Args...> {
  using promise = typename Calls::promise_type;
  using allocator =
      std::conditional_t<allocates_only_without_closure<typename Calls::allocating, Args...>,
                         allocator_without_closure<Storage>, Storage>;
  using constructor =
      std::conditional_t<Calls::template writes_construction<const closure, Args...> ||
                             has_constructor<promise, const closure, Args...> ||
                             probe::valid<probe::construct, promise>,
                         Calls, constructor_without_closure>;
};

} // namespace detail

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_CLOSURE_H
