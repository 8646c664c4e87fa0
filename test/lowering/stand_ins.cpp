// A name that no resume stops for still means what it did, wherever it is written.
// RUN: %check-lowered %s -w
#include "trace.h"

#include <array>
#include <cassert>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#define SHOW(value) say(#value, value)
#define BELOW(a, b) ((a) < (b))

int which(int &) { return 1; }
int which(const int &) { return 2; }
int which(int &&) { return 3; }

struct Base {
  int value = 1;
  int kind() { return 1; }
  int kind() const { return 2; }
};
struct Derived : Base {
  int value = 2;
  int kind() { return 3; }
};

Task references() {
  std::vector<int> numbers{6, 8};
  int &first = numbers[0];
  const int &constant = numbers[1];
  auto &&moved = std::move(numbers[1]);
  const auto &extended = std::string("text");
  Derived derived;
  Base &base = derived;
  const Base &constantBase = *&derived;
  int *cursor = numbers.data();
  int *&pointer = *&cursor;
  co_await Give<>(1);
  say("overloads", which(first) * 100 + which(constant) * 10 + which(moved));
  say("bases", base.value * 100 + base.kind() * 10 + constantBase.kind());
  say("operators", 48 /first + pointer[1] + extended.size());
  say("increments", first++ * 100 + *pointer++);
  static_assert(std::is_same_v<decltype(constant), const int &>);
  static_assert(std::is_same_v<decltype(moved), int &&>);
  static_assert(std::is_same_v<decltype((moved)), int &>);
  SHOW(first);
  assert(first == 7);
  auto copy = [first, &constant] { return first + constant; };
  ++first;
  co_await Give<>(copy());
  while (BELOW(first, 10))
    first += co_await Give<>(1);
  say("last", first + *pointer);
}

Task shadows(int n) {
  co_await Give<>(n);
  {
    int &alias = n;
    const auto twice = [n] { return 2 * n; };
    std::string n = "inner";
    co_await Give<>(n.size() + alias);
    {
      const int n = 5;
      Noisy other(co_await Give<>(n + alias));
      SHOW(n);
    }
    SHOW(n.size());
    co_await Give<>(twice());
    if (alias) {
      say("outer", n.size());
      long n = alias;
      say("innermost", n);
    }
  }
  if (Noisy n{co_await Give<>(4)}; int alias = n.id)
    say("condition", co_await Give<>(alias) + n.id);
  SHOW(n);
}

struct Point {
  int x;
  unsigned y : 4;
};
struct Custom {
  int a = 1, b = 2;
  template <std::size_t I> int get() const { return say("get", I), I ? b : a; }
};
template <> struct std::tuple_size<Custom> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I> struct std::tuple_element<I, Custom> {
  using type = int;
};

// Its arguments are written twice, so they keep their names.
#define assertSame(a, b) say(#a " is " #b, a == b)

Task bindings() {
  std::map<int, std::string> names{{1, "one"}, {2, "two"}};
  for (const auto &[key, name] : names)
    if (name.size() == 3)
      say("key", which(key) * 10 + co_await Give<>(key));
  int kept = 4;
  auto [copy, reference] = std::tuple<int, int &>(kept, kept);
  const auto &[x, y] = Point{1, 2};
  std::array<int, 2> pair{7, 8};
  const auto &[low, high] = pair;
  auto [a, b] = Custom();
  const auto &[c, d] = Custom();
  co_await Give<>(1);
  ++reference;
  say("sum", copy + kept + x + y + which(x) + which(low) + high + which(a) + which(c) + b + d);
  co_await Give<>(2);
}

// Two names that are bound again after the last label, of which one hides the other.
Task hidesBinding(unsigned number) {
  auto &&[kept, hidden] = std::pair<Noisy, Noisy>(1, 2);
  for (int round = 0; round != 2; ++round) {
    unsigned &hidden = number;
    co_await Give<>(round);
    assertSame(kept.id, kept.id);
    assertSame(hidden, number);
  }
  assertSame(hidden.id, 2);
}

template <class Range, class Keep> Task filter(Range in, Keep keep) {
  for (auto x : in)
    if (keep(x))
      co_await Give<>(sizeof x);
  for (auto &&x : in)
    say("kept", co_await Give<>(1) + keep(x));
  auto first = *in.begin();
  const auto second = *in.begin();
  co_await Give<>(2);
  say("same", first == second);
}

// The label has the variable's name, in the variable's own initialiser.
Task labelInInitialiser(int limit) {
  auto again = [limit] {
    int count = 0;
  again:
    if (++count < limit)
      goto again;
    return count;
  };
  co_yield again();
  co_yield again();
}

// The inner variable's field would get the name that the late slot of the awaiter wants.
Task fieldBesideLateSlot(int awaiter_1) {
  struct Awaiter : Give<> {
    using Give<>::Give;
    Noisy held = 3;
  };
  {
    int awaiter_1 = 2;
    co_await Awaiter(awaiter_1);
    say("inner", awaiter_1);
  }
  say("outer", awaiter_1);
}

int main() {
  DRIVE(references());
  DRIVE(shadows(3));
  DRIVE(bindings());
  DRIVE(hidesBinding(5));
  DRIVE(fieldBesideLateSlot(1));
  DRIVE(labelInInitialiser(3));
  DRIVE(filter(std::vector<int>{1, 2}, [](int x) { return x > 1; }));
  DRIVE(filter(std::vector<bool>{true}, [](bool x) { return x; }));
  DRIVE(filter(std::vector<std::string>{"a long text that is on the heap"},
               [](const std::string &x) { return !x.empty(); }));
}
