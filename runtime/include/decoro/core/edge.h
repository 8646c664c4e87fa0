//===- decoro/core/edge.h - The initial and the final suspension ----------===//
//
// Neither is written in the body, so the runtime carries them out, and keeps their temporaries.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_EDGE_H
#define DECORO_CORE_EDGE_H

#include <decoro/core/sentinel.h>

namespace decoro::detail {

namespace probe {
template <class T> using member_co_await = decltype(value<T>().DECORO_CO_AWAIT());
template <class T> using free_co_await = decltype(DECORO_CO_AWAIT(value<T>()));
template <class Awaitable, class Promise>
using suspension =
    decltype(lvalue<Awaitable>().await_suspend(value<std::coroutine_handle<Promise>>()));
template <class Awaitable, class Promise>
using never_ready =
    std::enable_if_t<!Awaitable{}.await_ready() && is_same<void, suspension<Awaitable, Promise>>>;
} // namespace probe

/// The temporaries of `co_await awaitable`, where the awaitable is its own awaiter.
template <class Awaitable, bool = probe::valid<probe::member_co_await, Awaitable> ||
                                  probe::valid<probe::free_co_await, Awaitable>>
struct edge {
  /// Like std::suspend_always, it has no state, so the frame need not keep it.
  static constexpr bool stateless = __is_empty(Awaitable) && !has_destructor<Awaitable>;

  template <class Init> DECORO_HD DECORO_INLINE void build(Init init) { awaitable.build(init); }
  DECORO_HD DECORO_INLINE auto &awaiter() noexcept { return *awaitable; }
  DECORO_HD DECORO_INLINE void destroy() noexcept { awaitable.destroy(); }

  slot<Awaitable> awaitable;
};

DECORO_EITHER_SIDE
template <class T> DECORO_HD DECORO_INLINE decltype(auto) call_co_await(T &&operand) {
  if constexpr (probe::valid<probe::member_co_await, T>)
    return static_cast<T &&>(operand).DECORO_CO_AWAIT();
  else
    return DECORO_CO_AWAIT(static_cast<T &&>(operand));
}

/// The same, where an `operator co_await` makes the awaiter.
template <class Awaitable> struct edge<Awaitable, true> {
  static constexpr bool stateless = false;

  template <class Init> DECORO_HD DECORO_INLINE void build(Init init) {
    awaitable.build(init);
    rollback built([this] { awaitable.destroy(); });
    result.build([this]() -> decltype(auto) { return detail::call_co_await(awaitable.get()); });
    built.keep = true;
  }
  DECORO_HD DECORO_INLINE auto &awaiter() noexcept { return *result; }
  DECORO_HD DECORO_INLINE void destroy() noexcept {
    result.destroy();
    awaitable.destroy();
  }

  slot<Awaitable> awaitable;
  slot<decltype(detail::call_co_await(probe::value<Awaitable>()))> result;
};

/// Makes the awaitable of the initial or the final suspension.
template <class Promise, class Calls, bool Final> struct edge_call {
  Promise &promise;
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE decltype(auto) operator()() const {
    if constexpr (Final)
      return Calls::through(promise).final_suspend();
    else
      return Calls::through(promise).initial_suspend();
  }
};
template <class Call> using edge_of = edge<decltype(probe::value<Call>()())>;

/// Whether an edge's await_suspend returns a coroutine to run.
template <class Edge, class Promise>
inline constexpr bool transfers = __is_class(
    std::remove_reference_t<probe::suspension<decltype(probe::lvalue<Edge>().awaiter()), Promise>>);

/// Whether an edge is known to suspend every time, as on std::suspend_always.
template <class Edge, class Promise, bool = Edge::stateless>
inline constexpr bool always_suspends = false;
template <class Awaitable, class Promise>
inline constexpr bool always_suspends<edge<Awaitable, false>, Promise, true> =
    probe::valid<probe::never_ready, Awaitable, Promise>;

/// Evaluates an edge's awaitable in `room`, and suspends on it unless it is ready.
DECORO_EITHER_SIDE
template <class Call, class Result, class Promise>
DECORO_HD DECORO_INLINE next await_edge(frame<Result, Promise> &own, [[maybe_unused]] void *room) {
  if constexpr (edge_of<Call>::stateless) {
    auto awaiter = Call{*own.promise}();
    return awaiter.await_ready() ? not_suspended : detail::suspend(awaiter, own);
  } else {
    auto &edge = *static_cast<edge_of<Call> *>(room);
    edge.build(Call{*own.promise});
    rollback built([&edge] { edge.destroy(); });
    const next result =
        edge.awaiter().await_ready() ? not_suspended : detail::suspend(edge.awaiter(), own);
    built.keep = true;
    return result;
  }
}

DECORO_EITHER_SIDE
template <class Edge> DECORO_HD DECORO_INLINE void resume_edge(void *room) {
  Edge &edge = *static_cast<Edge *>(room);
  if constexpr (Edge::stateless) {
    static_cast<void>(edge.awaiter().await_resume());
  } else {
    const rollback finish([&edge] { edge.destroy(); });
    static_cast<void>(edge.awaiter().await_resume());
  }
}

} // namespace decoro::detail

#endif // DECORO_CORE_EDGE_H
