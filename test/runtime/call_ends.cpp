// What the call of a coroutine does, and in which order, when the coroutine ends or throws before
// it first suspends. No native build is right in all of it, so the standard is the judge.
// DEFINE: %{check} = %cflags %t.cpp -o %t && %t | FileCheck %s
// RUN: %decoro %s -o %t.cpp -- -std=c++17
// RUN: %gxx -std=c++17 %sanitize %{check}
// RUN: %clangxx -std=c++17 -O2 %{check}
// RUN: %if gcc8 %{ %gcc8 -std=c++17 -O2 %{check} %}

#include <coroutine>
#include <cstdio>

enum class Fails : char { never, in_body, in_conversion, at_start };
Fails fails;

struct Noisy {
  explicit Noisy(const char *text) : name(text) {}
  Noisy(const Noisy &) = default;
  ~Noisy() { std::printf(" ~%s", name); }
  const char *name;
};

struct Pause {
  bool await_ready() const noexcept { return !wanted; }
  void await_suspend(std::coroutine_handle<> self) const noexcept { paused = self; }
  void await_resume() const noexcept {}

  bool wanted;
  static inline std::coroutine_handle<> paused;
};

/// Does not suspend after all.
struct Declines : std::suspend_always {
  bool await_suspend(std::coroutine_handle<>) const noexcept { return false; }
};

template <class Final> struct Converted {
  struct promise_type {
    struct Receipt {
      operator Converted() const {
        std::printf(" convert(%d)", promise->value);
        if (fails == Fails::in_conversion)
          throw 1;
        return {};
      }
      promise_type *promise;
      Noisy noisy{"receipt"};
    };

    Receipt get_return_object() { return {this}; }
    std::suspend_never initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_value(int result) { value = result; }
    void unhandled_exception() { throw; }

    int value = 0;
    Noisy noisy{"promise"};
  };
};

template <class Final> Converted<Final> answer(Noisy, bool pause) {
  co_await Pause{pause};
  if (fails == Fails::in_body)
    throw 1;
  co_return 42;
}

template <class Final> void convert(Fails how, bool pause) {
  fails = how;
  try {
    answer<Final>(Noisy("parameter"), pause);
    if (pause)
      Pause::paused.resume();
  } catch (int) {
    std::printf(" caught");
  }
  std::puts(".");
}

int results, promises;

template <class Start> struct Pinned {
  struct promise_type {
    promise_type() { ++promises; }
    ~promise_type() { --promises; }
    Pinned get_return_object() { return Pinned(); }
    Start initial_suspend() {
      if (fails == Fails::at_start)
        throw 1;
      return {};
    }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };

  Pinned() { ++results; }
  Pinned(Pinned &&) = delete;
  ~Pinned() { --results; }
  Pinned *self = this;
};

template <class Start> Pinned<Start> pinned() {
  if (fails == Fails::in_body)
    throw 1;
  co_return;
}

template <class Start> void pin(Fails how) {
  fails = how;
  try {
    const Pinned<Start> result = pinned<Start>();
    std::printf("in place %d,", result.self == &result);
  } catch (int) {
    std::printf("caught,");
  }
  std::printf(" results %d, promises %d\n", results, promises);
}

int main() {
  // CHECK: convert(42) ~receipt ~promise ~parameter ~parameter.
  convert<std::suspend_never>(Fails::never, false);
  // CHECK-NEXT: convert(42) ~receipt ~promise ~parameter ~parameter.
  convert<Declines>(Fails::never, false);
  // CHECK-NEXT: convert(0) ~receipt ~parameter ~promise ~parameter.
  convert<std::suspend_never>(Fails::never, true);
  // CHECK-NEXT: convert(42) ~receipt ~promise ~parameter ~parameter caught.
  convert<std::suspend_never>(Fails::in_conversion, false);
  // CHECK-NEXT: ~receipt ~promise ~parameter ~parameter caught.
  convert<std::suspend_never>(Fails::in_body, false);

  pin<std::suspend_never>(Fails::never);     // CHECK-NEXT: in place 1, results 0, promises 0
  pin<std::suspend_never>(Fails::in_body);   // CHECK-NEXT: caught, results 0, promises 0
  pin<std::suspend_always>(Fails::at_start); // CHECK-NEXT: caught, results 0, promises 0
}
