// A lazy task for the host and the device.
#pragma once

#include <coroutine>

#define BOTH __host__ __device__

template <class T> struct Task {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct Final : std::suspend_always {
    BOTH std::coroutine_handle<> await_suspend(Handle self) noexcept {
      return self.promise().caller;
    }
  };
  struct promise_type {
    BOTH Task get_return_object() { return {Handle::from_promise(*this)}; }
    BOTH std::suspend_always initial_suspend() { return {}; }
    BOTH Final final_suspend() noexcept { return {}; }
    BOTH void return_value(T result) { value = result; }
    BOTH void unhandled_exception() {}

    std::coroutine_handle<> caller = std::noop_coroutine();
    T value{};
  };

  BOTH ~Task() { frame.destroy(); }
  BOTH bool await_ready() const { return false; }
  BOTH Handle await_suspend(std::coroutine_handle<> caller) const {
    frame.promise().caller = caller;
    return frame;
  }
  BOTH T await_resume() const { return frame.promise().value; }
  BOTH T get() const {
    frame.resume();
    return await_resume();
  }

  Handle frame;
};
