// The elements of an array that is never completed die after all their temporaries, as they do on
// GCC and Clang outside coroutines.
// RUN: %check-lowered %s
#include "trace.h"

#include <array>

Noisy after(const Noisy &temporary) { return temporary.id + 10; }

Task plain() {
  const Noisy all[3] = {after(1), after(co_await Give(2)), after(co_await Give(3))};
  co_yield all[0].id;
}

int fail() { throw 1; }
Task throwsLater() {
  try {
    const Noisy all[] = {after(co_await Give<Noisy>(1)), fail()};
  } catch (int) {
  }
  const std::array<Noisy, 2> all = {after(co_await Give<Noisy>(2)), fail()};
}

Task wrapped() {
  const std::array<Noisy, 2> all = {after(1), after(co_await Give(2))};
  co_yield all[0].id;
}

Task rows() {
  const Noisy all[2][2] = {{after(1), after(2)}, {after(3), after(co_await Give(4))}};
  co_yield all[0][0].id;
}

Task listed() {
  for (const Noisy &each : {after(1), after(2), after(co_await Give(3))})
    co_yield each.id;
}

template <class... Numbers> Task expanded(Numbers... numbers) {
  const Noisy all[] = {after(0), after(co_await Give(numbers))...};
  co_yield all[0].id;
}

int main() {
  DRIVE(plain());
  DRIVE(throwsLater());
  DRIVE(wrapped());
  DRIVE(rows());
  DRIVE(listed());
  DRIVE(expanded(1, 2, 3));
}
