// What the tests of lowering share: objects that print their lives, and a driver that runs a
// coroutine to its end, destroys it at each suspension, and makes each suspension throw.

#ifndef DECORO_TEST_TRACE_H
#define DECORO_TEST_TRACE_H

#include <coroutine>
#include <cstdio>
#include <initializer_list>
#include <type_traits>
#include <utility>

inline int say(const char *what, int value = 0) {
  std::printf("%s %d\n", what, value);
  return value;
}

struct Noisy {
  Noisy(int number = 0) : id(say("make", number)) {}
  Noisy(const Noisy &other) : id(say("copy", other.id)) {}
  Noisy(Noisy &&other) noexcept : id(say("move", std::exchange(other.id, -1))) {}
  Noisy &operator=(const Noisy &other) {
    id = say("assign", other.id);
    return *this;
  }
  ~Noisy() { say("drop", id); }
  int id;
};

struct Pinned {
  Pinned(int number) : id(say("pin", number)) {}
  Pinned(const Pinned &) = delete;
  ~Pinned() { say(self == this ? "unpin" : "relocated", id); }
  int id;
  const Pinned *self = this;
};

inline bool resumeThrows = false;

/// Suspends, and then gives a T made from `value`.
template <class T = int> struct Give : std::suspend_always {
  explicit Give(int number) : value(number) {}
  void await_suspend(std::coroutine_handle<>) const { say("suspend", value); }
  T await_resume() const {
    if (std::exchange(resumeThrows, false))
      throw value;
    return static_cast<T>(say("resume", value));
  }
  int value;
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const Noisy &value) { return say("yield", value.id), std::suspend_always{}; }
    void return_void() { say("return"); }
    void unhandled_exception() { say("unhandled"); }
  };
  std::coroutine_handle<> handle;
};

template <class Make> void drive(const char *name, Make make) {
  for (int stop = 0, finished = 0; !finished; ++stop)
    for (const bool throws : {false, true}) {
      std::printf("== %s, %s after %d\n", name, throws ? "thrown" : "destroyed", stop);
      const std::coroutine_handle<> handle = make().handle;
      for (int step = 0; step != stop && !handle.done(); ++step)
        handle.resume();
      finished = handle.done();
      resumeThrows = throws;
      while (throws && !handle.done())
        handle.resume();
      resumeThrows = false;
      handle.destroy();
    }
}

#define DRIVE(...) drive(#__VA_ARGS__, [&] { return __VA_ARGS__; })

#endif // DECORO_TEST_TRACE_H
