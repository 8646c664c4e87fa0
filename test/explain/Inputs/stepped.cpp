// A generator inside a chain of two tasks, for a debugger to step through.
#include "lazy.h"

#include <cstdio>
#include <utility>

struct Numbers {
  struct promise_type {
    Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int number) { return value = number, std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() {}
    int value;
  };
  ~Numbers() { handle.destroy(); }
  bool advance() const {
    handle.resume();
    return !handle.done();
  }
  std::coroutine_handle<promise_type> handle;
};

Numbers count(int limit) {
  for (int i = 1; i <= limit; ++i) {
    co_yield i;
    std::printf("after %d\n", i);
  }
}

template <class T> Lazy sum(T limit) {
  const Numbers numbers = count(limit);
  long total = 0;
  while (numbers.advance())
    total += numbers.handle.promise().value;
  co_return total;
}

Lazy outer(int limit) {
  const long first = co_await sum(limit);
  std::printf("got %ld\n", first);
  co_return first;
}

const int &pick(const std::pair<int, long> &pair) { return pair.first; }

Lazy names(std::pair<int, long> given) {
  const int &first = pick(given);
  int n = 1;
  auto [low, high] = std::pair<int, long>(given.first + 10, 20);
  for (int n = 7; n < 8; ++n) {
    std::printf("%d %d %d\n", first, n, low);
    co_await std::suspend_always{};
  }
  co_return first + n + low + high;
}

int main() {
  outer(2).finish();
  names({3, 4}).finish();
}
