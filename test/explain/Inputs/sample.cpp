// One coroutine of each kind that the views have to show.
#include "lazy.h"

#include <cstdio>
#include <string>

Lazy length(std::string text) {
  co_await std::suspend_always{};
  co_return static_cast<long>(text.size());
}

Lazy total(int rounds) {
  long sum = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string line = "round " + std::to_string(round);
    sum += co_await length(line);
    std::puts(line.c_str());
  }
  if (sum > 100) {
    double excess = sum - 100;
    co_await std::suspend_always{};
    sum -= static_cast<long>(excess);
  }
  co_return sum;
}

template <class T> Lazy twice(T value) {
  auto doubled = [value] { return value + value; };
  co_await std::suspend_always{};
  co_return sizeof(doubled());
}

struct Counter {
  int step = 2;
  Lazy next(int from) const {
    const auto add = [this](int to) -> Lazy { co_return to + step; };
    co_return co_await add(from);
  }
};

int main() {
  const Counter counter;
  const Lazy tasks[] = {total(0), twice('c'), twice(1.5L), counter.next(1)};
  for (const Lazy &task : tasks)
    std::printf("%ld\n", task.finish());
}
