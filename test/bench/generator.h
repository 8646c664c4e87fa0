// An everyday generator, written with no thought of decoro.
#ifndef DECORO_BENCH_GENERATOR_H
#define DECORO_BENCH_GENERATOR_H

#include <coroutine>
#include <exception>
#include <utility>

template <class T> class Generator {
public:
  struct promise_type {
    T value;

    Generator get_return_object() { return Generator(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T yielded) {
      value = yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
  using Handle = std::coroutine_handle<promise_type>;

  struct End {};
  struct Iterator {
    Handle handle;
    T operator*() const { return handle.promise().value; }
    void operator++() const { handle.resume(); }
    bool operator!=(End) const { return !handle.done(); }
  };

  Generator(Generator &&other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Generator() {
    if (handle)
      handle.destroy();
  }

  Iterator begin() {
    handle.resume();
    return {handle};
  }
  End end() { return {}; }

  /// For a generator that is known to have another value.
  T next() { return *begin(); }

private:
  explicit Generator(Handle owned) : handle(owned) {}
  Handle handle;
};

#endif
