//===- nested.h - Tasks whose frames decoro may put into their callers' ---===//
#pragma once

#include "awaitables.h"

#include <utility>

/// Between these, destroying() is true.
void beginDying();
void endDying();

template <class Result, bool Eager> struct LeanPromise : ValuePromise {
  using Own = std::coroutine_handle<LeanPromise>;
  struct Leave : std::suspend_always {
    [[nodiscard]] Handle await_suspend(Own own) const noexcept { return own.promise().continuation; }
  };

  LeanPromise() : ValuePromise(5, Eager) {}
  Result get_return_object() { return Result(Own::from_promise(*this)); }
  [[nodiscard]] Leave final_suspend() const noexcept { return {}; }
};

/// All that it does with its handle is in sight, so its frame is proved to die with it.
template <bool Eager = false, class Result = void> class Lean {
public:
  using promise_type = LeanPromise<std::conditional_t<std::is_void_v<Result>, Lean, Result>, Eager>;

  explicit Lean(typename promise_type::Own handle) : handle_(handle) {}
  Lean(Lean &&other) noexcept : handle_(std::exchange(other.handle_, {})) { say("move task ", 0); }
  ~Lean() {
    if (handle_) {
      beginDying();
      handle_.destroy();
      endDying();
    }
  }

  [[nodiscard]] bool await_ready() const { return handle_.done(); }
  [[nodiscard]] Handle await_suspend(Handle caller) const {
    handle_.promise().continuation = caller;
    if (std::exchange(handle_.promise().started, true))
      return std::noop_coroutine();
    return handle_;
  }
  unsigned await_resume() const {
    if (handle_.promise().error)
      std::rethrow_exception(handle_.promise().error);
    return handle_.promise().read();
  }

private:
  typename promise_type::Own handle_;
};

/// No proof follows the handle into a base, so it is nested on the attribute's word.
struct [[clang::coro_await_elidable]] Marked : Lean<false, Marked> {
  using Lean::Lean;
};

/// Awaiting it hands the frame to a list, which destroys it only when the run is over.
class Detached {
public:
  using promise_type = LeanPromise<Detached, false>;
  struct Awaiter : std::suspend_always {
    [[nodiscard]] Handle await_suspend(Handle caller) const;
    unsigned await_resume() const;
    promise_type::Own handle;
  };

  explicit Detached(promise_type::Own handle) : handle_(handle) {}
  Detached(Detached &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Detached() {
    if (handle_) {
      beginDying();
      handle_.destroy();
      endDying();
    }
  }
  Awaiter operator co_await() { return {{}, adopt(std::exchange(handle_, {}))}; }

private:
  static promise_type::Own adopt(promise_type::Own handle);
  promise_type::Own handle_;
};
void destroyDetached();

/// Moves a task on its way to the co_await.
template <class T> T moved(T &&task) { return static_cast<T &&>(task); }

/// Awaits a task that its caller has made, and may have room for.
inline Marked relay([[clang::coro_await_elidable_argument]] Marked task) { co_return co_await task; }
