// The two coroutine types that the runtime's tests share.

#ifndef DECORO_TEST_LAZY_H
#define DECORO_TEST_LAZY_H

#include <coroutine>
#include <cstdlib>
#include <utility>

/// Starts when it is awaited or resumed, and hands control on by symmetric transfer.
class Lazy {
public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    struct Final : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle self) noexcept { return self.promise().caller; }
    };

    Lazy get_return_object() { return Lazy(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_value(long result) { value = result; }
    void unhandled_exception() { std::abort(); }

    std::coroutine_handle<> caller = std::noop_coroutine();
    long value = 0;
  };

  Lazy() = default;
  Lazy(Lazy &&other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  Lazy &operator=(Lazy other) noexcept {
    std::swap(handle, other.handle);
    return *this;
  }
  ~Lazy() {
    if (handle)
      handle.destroy();
  }

  bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) const {
    handle.promise().caller = caller;
    return handle;
  }
  long await_resume() const { return handle.promise().value; }

  /// Resumes until the end.
  long finish() const {
    while (!handle.done())
      handle.resume();
    return await_resume();
  }

  Handle handle;

private:
  explicit Lazy(Handle frame) : handle(frame) {}
};

/// Starts at once and frees itself at its end.
struct Eager {
  struct promise_type {
    Eager get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
};

#endif // DECORO_TEST_LAZY_H
