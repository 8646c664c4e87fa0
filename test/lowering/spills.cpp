// Scalars of hot loops are real locals, and a field is given up as soon as its variable is done.
// RUN: %check-lowered --cxx '%gxx -std=c++17 %sanitize' --cxx '%clangxx -std=c++17 -O2' \
// RUN:   %if gcc8 %{ --cxx '%gcc8 -std=c++17 -O2' %} %s
// RUN: %decoro --tracked --no-line-directives %s -- -std=c++17 -I%inputs | grep -v '^ *//' \
// RUN:   | FileCheck --check-prefix=SHAPE %s

#include "trace.h"

#include <cstring>

// SHAPE-LABEL: Task hot(
// SHAPE:       auto step = *f.step;
// SHAPE-NEXT:  auto left = *f.left;
// SHAPE-NEXT:  int sum;
// SHAPE-NOT:   *f.step =
// SHAPE:       *f.left = left;
// SHAPE-NEXT:  *f.sum = sum;
// SHAPE-NEXT:  f.label = 1;
// SHAPE:       sum = *f.sum;
Task hot(int step, int left) {
  int sum{1};
  while (left > 0) {
    for (int i = 0; i < 2; ++i, --left)
      sum += step;
    sum += co_await Give(sum);
  }
  say("sum", sum + left);
}

struct Declines : std::suspend_always {
  bool await_suspend(std::coroutine_handle<>) const { return false; }
};

Task rarely(const int limit) {
  for (int i = 0; i < limit; ++i)
    if (i % 3 == 1)
      co_yield i;
    else if (i == 2)
      co_await Declines{};
  for (int i = 9; i < 12; ++i)
    try {
      if (i == 10)
        co_await Give(i++);
    } catch (int) {
      say("caught at", i);
    }
}

Task hidden(int n) {
  int total = 0;
  for (; n > 0; --n)
    total += n;
  {
    int total = 70, n = 80;
    co_await Give(total);
    say("inner", total + n);
  }
  say("outer", total + n);
}

Task pointedTo() {
  int bits = 0;
  for (int i = 0; i < 3; ++i)
    bits += i;
  const int source = 77;
  std::memcpy(&bits, &source, co_await Give<std::size_t>(sizeof(bits)));
  say("bits", bits);
}

template <class... Ts> Task inElements(Ts... values) {
  int turns = 0;
  while (turns < 2)
    ++turns;
  int base = 5;
  (say("element", co_await Give(base + values + turns++)), ...);
}

// SHAPE-LABEL: Task chain(
// SHAPE:       union {
// SHAPE-NEXT:    > seed;
// SHAPE-NEXT:    > a;
// SHAPE-NEXT:    > b;
// SHAPE:       int last;
Task chain(long seed) {
  long a = say("seed", seed);
  co_await std::suspend_always{};
  long b = say("a", a + 1);
  co_await std::suspend_always{};
  int last = say("b", b + 1);
  co_yield last;
}

Task aroundItsOperand(int x) {
  int y = 3;
  y += co_await Give(y);
  x = co_await Give(x + y);
  int z = Noisy(co_await Give(x)).id;
  co_await Give(1);
  say("z", z);
}

/// Keeps the address of the copy of the parameter.
struct Watched : Task {
  struct promise_type : Task::promise_type {
    explicit promise_type(long &parameter) : watched(parameter) {}
    ~promise_type() { say("watched", watched); }
    Watched get_return_object() { return {Task::promise_type::get_return_object()}; }
    long &watched;
  };
};

Watched watched(long n) {
  for (int i = 0; i < 3; ++i)
    ++n;
  long other = say("other", 40);
  co_await Give(1);
  say("other", other);
}

/// One instance gets its parameter from this declaration, and one from the definition.
template <class T> Task declaredFirst(T value);
Task early() { return declaredFirst(6L); }
const long *kept = nullptr;
void keep(int) {}
void keep(const long &value) { kept = &value; }

template <class T> Task declaredFirst(T value) {
  kept = nullptr;
  keep(value);
  long other = say("other", 50);
  co_await std::suspend_always{};
  say("kept", other + (kept ? *kept : 0));
}

// A use that is no plain read does not make a constant parameter one that must be saved.
template <class T> Task constantParameters(const int first, T second) {
  for (int i = 0; i != 2; ++i)
    say("sum", ((void)first, first) + ((void)second, second));
  co_await Give<>(first + second);
  say("sum", first + second);
}

// A parameter that the C library writes to is saved like any other that changes.
Task scanned(int count) {
  for (int round = 0; round != 2; ++round) {
    for (int i = 0; i < count; ++i)
      say("round", i);
    std::sscanf("3", "%d", &count);
    co_await std::suspend_always{};
  }
}

int main() {
  DRIVE(scanned(1));
  DRIVE(constantParameters<int>(1, 2));
  DRIVE(constantParameters<const int>(1, 2));
  DRIVE(hot(3, 4));
  DRIVE(rarely(5));
  DRIVE(hidden(3));
  DRIVE(pointedTo());
  DRIVE(inElements(1, 2));
  DRIVE(chain(4));
  DRIVE(aroundItsOperand(2));
  DRIVE(watched(4));
  DRIVE(early());
  DRIVE(declaredFirst(6));
}
