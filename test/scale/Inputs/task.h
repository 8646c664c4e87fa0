//===- task.h - The least that a measured program needs -------------------===//
#pragma once

#include <coroutine>

extern "C" int printf(const char *format, ...);

/// A checksum of what has happened, in order.
inline unsigned history = 0;

inline unsigned record(unsigned number) { return history = (history * 31) + number; }

struct Local {
  unsigned number;
  ~Local() { record(number); }
};

/// The coroutine that is waiting for `run` to resume it.
inline std::coroutine_handle<> waiting;

struct Wait : std::suspend_always {
  static void await_suspend(std::coroutine_handle<> coroutine) { waiting = coroutine; }
  static unsigned await_resume() { return record(1); }
};

struct Task : std::suspend_always {
  struct promise_type {
    std::coroutine_handle<> caller = std::noop_coroutine();

    Task get_return_object() { return {{}, Handle::from_promise(*this)}; }
    static std::suspend_always initial_suspend() { return {}; }
    static void return_void() {}
    static void unhandled_exception() { throw; }

    [[nodiscard]] std::suspend_never final_suspend() const noexcept {
      waiting = caller;
      return {};
    }
  };
  using Handle = std::coroutine_handle<promise_type>;

  void await_suspend(std::coroutine_handle<> caller) const {
    coroutine.promise().caller = caller;
    waiting = coroutine;
  }

  Handle coroutine;
};

inline void run(Task task) {
  for (waiting = task.coroutine; waiting != std::noop_coroutine();)
    waiting.resume();
}
