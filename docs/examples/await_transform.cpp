// A promise whose await_transform can switch suspension off, like a debugger's "continue".

#include <coroutine>
#include <exception>
#include <iostream>
#include <utility>

/// Awaiting this suspends the coroutine, as long as breakpoints are on.
struct Breakpoint {};

class Program {
public:
  struct promise_type {
    bool breakpoints_on = true;

    struct Pause {
      bool wanted;
      bool await_ready() { return !wanted; }
      void await_suspend(std::coroutine_handle<>) {}
      void await_resume() {}
    };

    Pause await_transform(Breakpoint) { return {breakpoints_on}; }

    Program get_return_object() { return Program(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };

  Program(Program &&other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Program() {
    if (handle)
      handle.destroy();
  }

  void switch_breakpoints_off() { handle.promise().breakpoints_on = false; }

  void run() {
    handle.resume();
    std::cout << (handle.done() ? "finished\n" : "paused\n");
  }

private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Program(Handle owned) : handle(owned) {}
  Handle handle;
};

Program count_down(int from) {
  for (int left = from; left > 0; --left) {
    std::cout << left << ' ';
    co_await Breakpoint{}; // the promise decides whether this suspends
  }
}

int main() {
  Program program = count_down(6);
  program.run();
  program.run();
  program.switch_breakpoints_off();
  program.run();
}
