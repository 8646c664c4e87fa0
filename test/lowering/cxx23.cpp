// C++23 extends every temporary of a range, and takes `return reference;` as a move.
// REQUIRES: gcc15
// RUN: %check-lowered --native '%clangxx -std=c++23' --cxx '%gcc15 -std=c++23 -fno-coroutines' %s

#include "trace.h"

struct Loud : Give<> {
  using Give::Give;
  Pinned life = 9;
};

struct Two {
  Two(const Noisy &first) : items{first.id, 2} {}
  const int *begin() const { return items; }
  const int *end() const { return items + 2; }
  int items[2];
};

Task range() {
  for (const int each : Two(co_await Loud(1)))
    co_yield each;
  say("after");
}

template <class T> struct Host {
  Task copies() {
    const auto inner = [*this](int more) -> Task { say("sum", value + co_await Give<>(more)); };
    DRIVE(inner(2));
    co_return;
  }
  T value = 1;
};

int main() {
  DRIVE(range());
  Host<int> host;
  DRIVE(host.copies());
}
