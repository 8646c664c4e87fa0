// A task type that brings no storage, and two things for tasks to wait on.

#ifndef FIRMWARE_TASK_H
#define FIRMWARE_TASK_H

#include "board.h"

#include <coroutine>
#include <utility>

#ifdef FIRMWARE_NATIVE
#include <decoro/storage.h>
/// A native frame has no constant size. These were found by trial.
template <class Promise> using Storage = decoro::static_pool<Promise, 40, 4>;
#else
struct NoStorage {};
template <class Promise> using Storage = NoStorage;
#endif

/// Starts when it is awaited, or by start().
class Task {
public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct BackToCaller : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle self) const noexcept {
      return self.promise().caller;
    }
  };

  struct promise_type : Storage<promise_type> {
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    BackToCaller final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
    static void unhandled_allocation_failure() { board::halt("no room for a frame"); }

    std::coroutine_handle<> caller = std::noop_coroutine();
  };

  Task(const Task &) = delete;
  Task &operator=(const Task &) = delete;
  ~Task() { frame_.destroy(); }

  void start() const { frame_.resume(); }
  bool done() const { return frame_.done(); }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) const {
    frame_.promise().caller = caller;
    return frame_;
  }
  void await_resume() const {}

private:
  explicit Task(Handle frame) : frame_(frame) {}

  Handle frame_;
};

/// Lets an interrupt handler wake one task. The task then runs in the main loop, not in the
/// handler.
class Signal {
public:
  struct Wait : std::suspend_always {
    Signal *signal;
    void await_suspend(std::coroutine_handle<> task) const {
      const board::InterruptsOff lock;
      signal->waiting_ = task;
    }
  };
  Wait operator co_await() { return {{}, this}; }

  /// For the interrupt handler.
  void raise() {
    if (waiting_)
      woken_ = std::exchange(waiting_, nullptr);
  }

  /// For the main loop: the task that was woken, or null after a sleep until the next interrupt.
  std::coroutine_handle<> poll() {
    const board::InterruptsOff lock;
    if (!woken_)
      board::sleep();
    return std::exchange(woken_, nullptr);
  }

private:
  std::coroutine_handle<> waiting_;
  std::coroutine_handle<> woken_;
};

/// Carries numbers to one task, which must be waiting in receive() whenever one is sent.
class Mailbox {
public:
  struct Receive : std::suspend_always {
    Mailbox *box;
    void await_suspend(std::coroutine_handle<> task) const { box->receiver_ = task; }
    unsigned await_resume() const { return box->value_; }
  };
  Receive receive() { return {{}, this}; }

  /// Runs the receiver until it next waits.
  void send(unsigned value) {
    value_ = value;
    std::exchange(receiver_, nullptr).resume();
  }

private:
  std::coroutine_handle<> receiver_;
  unsigned value_ = 0;
};

#endif // FIRMWARE_TASK_H
