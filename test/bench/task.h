// An everyday lazy task with symmetric transfer, written with no thought of decoro.
#ifndef DECORO_BENCH_TASK_H
#define DECORO_BENCH_TASK_H

#include <coroutine>
#include <exception>
#include <utility>

// `run.py --marked` defines it.
#ifndef TASK_ATTRIBUTE
#define TASK_ATTRIBUTE
#endif

struct DefaultAllocation {};

/// `Allocation` is a base of the promise, which may give it an operator new.
template <class T, class Allocation = DefaultAllocation> class TASK_ATTRIBUTE Task {
public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeCaller : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle task) noexcept { return task.promise().caller; }
  };

  struct promise_type : Allocation {
    std::coroutine_handle<> caller;
    T result{};

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void return_value(T value) { result = std::move(value); }
    void unhandled_exception() { std::terminate(); }
  };

  Task(Task &&other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Task() {
    if (handle)
      handle.destroy();
  }

  bool await_ready() noexcept { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) noexcept {
    handle.promise().caller = caller;
    return handle;
  }
  T await_resume() { return std::move(handle.promise().result); }

  /// Runs a task that waits for nothing but other tasks.
  T run() {
    await_suspend(std::noop_coroutine()).resume();
    return await_resume();
  }

private:
  explicit Task(Handle owned) : handle(owned) {}
  Handle handle;
};

#endif
