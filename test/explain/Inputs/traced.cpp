// A chain of two tasks, of which the inner moves to another thread, and one with an odd name.
#include "lazy.h"

#include <cstdio>
#include <thread>

struct Hop : std::suspend_always {
  void await_suspend(std::coroutine_handle<> self) const {
    // It resumes, and the whole chain ends, before this returns.
    std::thread([self] { self.resume(); }).join();
  }
};

Lazy inner(int n) {
  co_await Hop{};
  co_return n;
}

Lazy outer() {
  const long got = co_await inner(2);
  co_return got + 1;
}

#line 30 "<img src=x onerror=alert(1)>\\\"`.cpp"
Eager operator<(Hop, Hop) { co_return; }

int main() {
  std::printf("%ld\n", outer().finish());
  Hop{} < Hop{};
}
