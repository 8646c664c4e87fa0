// Frames that caller.cpp awaits, resumes and destroys.

#include "lazy.h"

#include <cstdio>

#define EXPORTED __attribute__((visibility("default")))

namespace {
struct Goodbye {
  ~Goodbye() { std::puts("goodbye"); }
};
} // namespace

EXPORTED Lazy successor(long number) { co_return number + 1; }

EXPORTED Lazy relay(Lazy (*next)(long), long levels) { co_return 1 + co_await next(levels - 1); }

EXPORTED Lazy parked() {
  const Goodbye goodbye;
  co_await std::suspend_always{};
  co_return 7;
}

EXPORTED Eager detached(std::coroutine_handle<> &handle) {
  struct Park : std::suspend_always {
    void await_suspend(std::coroutine_handle<> self) const { *place = self; }
    std::coroutine_handle<> *place;
  };
  const Goodbye goodbye;
  co_await Park{{}, &handle};
  std::puts("woken");
}
