// A list that initialises an `auto` or a range keeps its array, whatever is known of its type.
// RUN: %check-lowered %s

// The same, when lowering sees no instantiation.
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs -w -x c++-header
// RUN: %gxx -std=c++17 %sanitize %cflags -I%inputs %t.cpp -o %t && %t > %t.out
// RUN: %clangxx -std=c++20 -I%inputs %s -o %t && %t | diff %t.out -

#include "trace.h"

template <class T, class... Ts> Task lists(T first, Ts... rest) {
  for (const Noisy &each : {static_cast<Noisy>(first), Noisy(first + 1)})
    co_yield each;
  for (auto each : {first, co_await Give<T>(rest)...})
    say("each", co_await Give<>(each));
  auto copied = {first, first};
  const auto &bound = {first, co_await Give<T>(3)};
  co_await Give<>(4);
  say("sum", copied.begin()[1] + bound.begin()[1]);
}

Task unnamed() {
  const auto twice = [factor = Noisy(2)](int x) { return factor.id * x; };
  for (const auto &each : {twice, twice})
    co_yield each(5);
}

int main() {
  DRIVE(lists(1, 7, 8));
  DRIVE(unnamed());
}
