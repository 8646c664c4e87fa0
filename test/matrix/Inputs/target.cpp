// What every target runs: a generator, and a million transfers to a task and as many back. They
// never return to main in between, so the stack holds only if each takes none of it.

#include <coroutine>

extern "C" int printf(const char *, ...);

struct Task {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    struct Final : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle self) noexcept { return self.promise().caller; }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_value(long result) { value = result; }
    void unhandled_exception() { __builtin_trap(); }

    std::coroutine_handle<> caller = std::noop_coroutine();
    long value = 0;
  };

  explicit Task(Handle frame) : handle(frame) {}
  Task(const Task &) = delete;
  ~Task() { handle.destroy(); }

  bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) const {
    handle.promise().caller = caller;
    return handle;
  }
  long await_resume() const { return handle.promise().value; }

  Handle handle;
};

struct Generator {
  struct promise_type {
    Generator get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(long next) { return value = next, std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() { __builtin_trap(); }

    long value = 0;
  };

  std::coroutine_handle<promise_type> handle;
};

Generator squares(long count) {
  for (long number = 1; number <= count; ++number)
    co_yield number * number;
}

Task parity(long number) { co_return number & 1; }

Task odd_below(long limit) {
  long count = 0;
  for (long number = 0; number < limit; ++number)
    count += co_await parity(number);
  co_return count;
}

/// Runs tasks with the stack at each remainder of four, where the processor allows those.
template <int Bytes> [[gnu::noinline]] long run(long limit) {
  volatile char padding[Bytes] = {};
  const Task task = odd_below(limit);
  task.handle.resume();
  return task.await_resume() + padding[0];
}

int main() {
  long sum = 0;
  const Generator generator = squares(100);
  while (generator.handle.resume(), !generator.handle.done())
    sum += generator.handle.promise().value;
  generator.handle.destroy();
  const long shifted = run<2>(10) + run<3>(10) + run<4>(10);
  printf("squares %ld, odd %ld and %ld\n", sum, run<1>(1'000'000), shifted);
}
