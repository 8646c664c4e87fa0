// The least generator of ints. It holds no coroutine itself.
#pragma once
#include <coroutine>

class Generator {
public:
  struct promise_type {
    int value = 0;
    Generator get_return_object() { return Generator(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) {
      value = next;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { __builtin_trap(); }
  };

  Generator(const Generator &) = delete;
  Generator &operator=(const Generator &) = delete;
  ~Generator() { handle_.destroy(); }

  int sum() {
    int total = 0;
    for (handle_.resume(); !handle_.done(); handle_.resume())
      total += handle_.promise().value;
    return total;
  }

private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Generator(Handle handle) : handle_(handle) {}
  Handle handle_;
};
