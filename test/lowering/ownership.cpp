// A frame is nested only if it dies with its co_await, and a body is called directly only if nothing
// can tell. Each task type here differs from the usual one in one way.
// RUN: %check-lowered %s
// RUN: %decoro --dump=machine %s -- -std=c++17 -I%inputs | grep nested | FileCheck --check-prefix=WHY %s

#include "trace.h"

#include <vector>

using Any = std::coroutine_handle<>;
std::vector<Any> orphans;

struct Leave : std::suspend_always {
  template <class Promise> Any await_suspend(std::coroutine_handle<Promise> own) noexcept {
    return own.promise().caller;
  }
};
template <class Result, class Final = Leave> struct Promise {
  using Handle = std::coroutine_handle<Promise>;
  Result get_return_object() {
    const auto own = Handle::from_promise(*this);
    return Result{own};
  }
  std::suspend_always initial_suspend() { return {}; }
  Final final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() {
    if constexpr (Result::rethrows)
      throw;
  }
  Any caller = std::noop_coroutine();
};

#define TASK(Name, ...)                                                                            \
  using promise_type = Promise<Name, __VA_ARGS__>;                                                 \
  typename promise_type::Handle handle;                                                            \
  bool await_ready() const { return false; }                                                       \
  Any await_suspend(Any caller) const { return handle.promise().caller = caller, handle; }
#define USUAL(Name)                                                                                \
  TASK(Name, Leave)                                                                                \
  static constexpr bool rethrows = false;

struct Plain {
  USUAL(Plain)
  void await_resume() const {}
  ~Plain() { reset(); }
  void reset() {
    if (handle != nullptr) {
      handle.destroy();
      handle = nullptr;
    }
  }
};
struct Leaks {
  USUAL(Leaks)
  void await_resume() const {}
  ~Leaks() { orphans.push_back(handle); }
};
bool keepsFrames = true;
struct Sometimes {
  USUAL(Sometimes)
  void await_resume() const {}
  ~Sometimes() {
    if (keepsFrames) {
      orphans.push_back(handle);
      return;
    }
    handle.destroy();
  }
};
struct Releases {
  USUAL(Releases)
  void await_resume() { orphans.push_back(std::exchange(handle, nullptr)); }
  ~Releases() {
    if (handle)
      handle.destroy();
  }
};
struct Robbed;
void rob(Robbed &task);
struct Robbed {
  USUAL(Robbed)
  void await_resume() { rob(*this); }
  ~Robbed() {
    if (handle)
      handle.destroy();
  }
};
void rob(Robbed &task) { orphans.push_back(std::exchange(task.handle, nullptr)); }

template <bool Destroys> struct HandsOver {
  using promise_type = Promise<HandsOver>;
  static constexpr bool rethrows = false;
  struct Awaiter {
    bool await_ready() const { return false; }
    Any await_suspend(Any caller) const { return handle.promise().caller = caller, handle; }
    void await_resume() const {}
    ~Awaiter() { orphans.push_back(handle); }
    typename promise_type::Handle handle;
  };
  struct Owner {
    bool await_ready() const { return false; }
    Any await_suspend(Any caller) const { return handle.promise().caller = caller, handle; }
    void await_resume() const {}
    ~Owner() { handle.destroy(); }
    typename promise_type::Handle handle;
  };
  std::conditional_t<Destroys, Owner, Awaiter> operator co_await() && { return {std::exchange(handle, {})}; }
  ~HandsOver() {
    if (handle)
      handle.destroy();
  }
  typename promise_type::Handle handle;
};

struct Rethrows {
  TASK(Rethrows, Leave)
  static constexpr bool rethrows = true;
  void await_resume() const {}
  ~Rethrows() { handle.destroy(); }
};
struct Resumes : std::suspend_always {
  template <class Promise> Any await_suspend(std::coroutine_handle<Promise> own) noexcept {
    own.promise().caller.resume();
    return std::noop_coroutine();
  }
};
struct Active {
  TASK(Active, Resumes)
  static constexpr bool rethrows = false;
  void await_resume() const {}
  ~Active() { handle.destroy(); }
};

template <class Result> Result make(Noisy) { co_return; }
Rethrows fail() {
  throw 1;
  co_return;
}

Plain awaitEach() {
  for (int round = 1; round != 3; ++round) {
    // WHY: `make` is nested in `make_1`. Its body is called directly.
    co_await make<Plain>(round);
    // WHY: `make` is nested in `make_2`. Its body is called directly.
    co_await make<HandsOver<true>>(round);
    // WHY: `make` is nested in `make_3`. Its body is not called directly: the await_suspend() of its final
    co_await make<Active>(round);
    // WHY-COUNT-5: is not nested: nothing shows that its frame dies with the co_await.
    co_await make<Leaks>(round * 10);
    co_await make<Sometimes>(round * 11);
    co_await make<Releases>(round * 12);
    co_await make<Robbed>(round * 13);
    co_await make<HandsOver<false>>(round * 14);
  }
}

Plain awaitFailure() {
  try {
    // WHY: `fail` is nested in `fail_1`. Its body is not called directly: its unhandled_exception() may throw.
    co_await fail();
  } catch (int) {
    say("the caller has caught it");
  }
}

int main() {
  awaitEach().handle.resume();
  try {
    awaitFailure().handle.resume();
  } catch (int) {
    say("the resumer has caught it");
  }
  for (const Any each : orphans)
    each.destroy();
}
