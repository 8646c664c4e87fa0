// A coroutine that starts on the main thread and finishes on a new one.

#include <coroutine>
#include <exception>
#include <iostream>
#include <thread>

/// A coroutine that starts at once and frees itself at its end.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

/// Awaiting this starts a thread in `worker`, which resumes the coroutine.
struct NewThread {
  std::thread &worker;

  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> coroutine) {
    // This awaiter lives in the frame, which the new thread may free at any moment: read it first.
    std::thread &destination = worker;
    destination = std::thread([coroutine] { coroutine.resume(); });
  }
  void await_resume() {}
};

void report(const char *event, std::thread::id home) {
  const bool at_home = std::this_thread::get_id() == home;
  std::cout << event << (at_home ? " on the main thread\n" : " on a new thread\n");
}

Detached travel(std::thread &worker) {
  std::thread::id home = std::this_thread::get_id();
  report("started", home);
  co_await NewThread{worker};
  // The frame came along, and `home` with it.
  report("finished", home);
}

int main() {
  std::thread worker;
  travel(worker);
  worker.join();
}
