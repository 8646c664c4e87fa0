// Transfers to callee.cpp and back more often than the stack could bear if each took any of it.

#include "lazy.h"

#include <cstdio>

Lazy successor(long number);
Lazy relay(Lazy (*next)(long), long levels);
Lazy parked();
Eager detached(std::coroutine_handle<> &handle);

Lazy count(long limit) {
  long number = 0;
  while (number != limit)
    number = co_await successor(number);
  co_return number;
}

Lazy descend(long levels) { co_return levels == 0 ? 0 : co_await relay(descend, levels); }

int main() {
  std::printf("%ld\n", count(200'000).finish());
  std::printf("%ld\n", descend(100'000).finish());
  std::printf("%ld\n", parked().finish());
  parked().handle.resume();
  parked();

  std::coroutine_handle<> handle;
  detached(handle);
  handle.resume();
  detached(handle);
  handle.destroy();
}
