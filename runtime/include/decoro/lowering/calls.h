//===- decoro/lowering/calls.h - Calls that the coroutine writes for the runtime --------------===//
//
// A default argument such as std::source_location::current() has to speak of the coroutine, and
// `operator co_await` has to be looked up from there. Lowered code then writes the call itself, in
// a lambda whose first parameter says which call it is, and the runtime makes it through that.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_CALLS_H
#define DECORO_LOWERING_CALLS_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

#if defined(__GLIBC__) && !DECORO_CUDA
#define DECORO_NAME_ASSERTIONS                                                                     \
  static constexpr ::decoro::detail::assertion_in __assert_fail{DECORO_SIGNATURE};
namespace decoro::detail {
// NOLINTNEXTLINE(bugprone-reserved-identifier): under NDEBUG, <assert.h> may not declare it.
extern "C" DECORO_NO_RETURN void __assert_fail(const char *, const char *, unsigned,
                                               const char *) noexcept;

/// Takes the place of the function that assert() calls, which would be given the lambda's name.
struct assertion_in {
  const char *function;
  [[noreturn]] void operator()(const char *test, const char *file, unsigned line,
                               const char *) const noexcept {
    __assert_fail(test, file, line, function);
  }
};
} // namespace decoro::detail
#else
#define DECORO_NAME_ASSERTIONS
#endif

namespace decoro {

namespace call {
struct allocate {};
struct construct {};
struct get_return_object {};
struct initial_suspend {};
struct return_void {};
struct unhandled_exception {};
struct final_suspend {};
} // namespace call

template <class... Lambdas> struct calls : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas> calls(Lambdas...) -> calls<Lambdas...>;

namespace detail {

namespace probe {
template <class Calls, class... Args>
using written_call = decltype(lvalue<Calls>()(lvalue<Args>()...));
} // namespace probe

/// Stands for the promise wherever the runtime calls it.
template <class Promise, class Calls, bool Allocates> struct written_calls {
  using promise_type = Promise;
  Promise &promise;

  DECORO_HD DECORO_INLINE static written_calls through(Promise &called) noexcept {
    return {called};
  }

  template <class... Args>
  static constexpr bool has = probe::valid<probe::written_call, Calls, Args...>;

  /// The lambdas capture nothing, so any address will do for them.
  DECORO_EITHER_SIDE
  template <class... Args> DECORO_HD DECORO_INLINE static decltype(auto) make(Args &&...args) {
    slot<Calls> lambdas;
    return (*lambdas)(args...);
  }

#define DECORO_WRITTEN_CALL(name)                                                                  \
  DECORO_EITHER_SIDE                                                                               \
  template <class Tag = call::name> DECORO_HD DECORO_INLINE decltype(auto) name() const {          \
    if constexpr (has<Tag, Promise>)                                                               \
      return make(Tag{}, promise);                                                                 \
    else                                                                                           \
      return promise.name();                                                                       \
  }
  DECORO_WRITTEN_CALL(get_return_object)
  DECORO_WRITTEN_CALL(initial_suspend)
  DECORO_WRITTEN_CALL(return_void)
  DECORO_WRITTEN_CALL(unhandled_exception)
  DECORO_WRITTEN_CALL(final_suspend)
#undef DECORO_WRITTEN_CALL

  /// Hides the promise's own operator new.
  struct allocator : Promise {
    template <class... Args> DECORO_HD static void *operator new(std::size_t size, Args &...args) {
      return make(call::allocate{}, static_cast<Promise *>(nullptr), size, args...);
    }
  };
  using allocating = std::conditional_t<Allocates, allocator, Promise>;

  template <class... Args>
  static constexpr bool writes_construction = has<call::construct, slot<Promise>, Args...>;
  template <class... Args>
  DECORO_HD DECORO_INLINE static void construct(slot<Promise> &room, Args &...args) {
    if constexpr (writes_construction<Args...>)
      make(call::construct{}, room, args...);
    else
      plain_calls<Promise>::construct(room, args...);
  }
};

template <class Suspend> struct suspending {
  Suspend await_suspend;
};

/// The awaitable and the awaiter of the first or the last suspension, as one awaiter.
template <class Awaitable, class Find, class Ready, class Suspend, class Resume> class awaiting {
public:
  template <class Make>
  DECORO_HD DECORO_INLINE awaiting(Make make, Find find, Ready ready, Suspend suspend,
                                   Resume resume)
      : awaitable_(make()), awaiter_(find(static_cast<Awaitable &&>(awaitable_))), ready_(ready),
        suspend_(suspend), resume_(resume) {}
  awaiting(const awaiting &) = delete;

  DECORO_HD DECORO_INLINE bool await_ready() { return static_cast<bool>(ready_(awaiter_)); }
  template <class Handle> DECORO_HD DECORO_INLINE decltype(auto) await_suspend(Handle handle) {
    return suspend_(awaiter_, handle);
  }
  DECORO_HD DECORO_INLINE void await_resume() { static_cast<void>(resume_(awaiter_)); }

private:
  Awaitable awaitable_;
  decltype(probe::lvalue<Find>()(probe::value<Awaitable>())) awaiter_;
  Ready ready_;
  Suspend suspend_;
  Resume resume_;
};

} // namespace detail

/// The base of a frame whose coroutine writes some of the runtime's calls.
template <class Base, class Calls, bool Allocates = false> struct with_calls : Base {
  using decoro_calls = detail::written_calls<typename Base::promise_type, Calls, Allocates>;
  DECORO_HD DECORO_INLINE with_calls() noexcept {}
};

/// An awaiter with nothing but this await_suspend.
template <class Suspend>
DECORO_HD DECORO_INLINE detail::suspending<Suspend> suspending(Suspend suspend) noexcept {
  return {suspend};
}

template <class Make, class... Steps>
DECORO_HD DECORO_INLINE auto awaiting(Make make, Steps... steps) {
  return detail::awaiting<decltype(make()), Steps...>(make, steps...);
}

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_CALLS_H
