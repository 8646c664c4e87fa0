// The rest of C++20 and C++23 goes through unchanged, round the suspensions.
// RUN: %check-lowered --native '%clangxx -std=c++23' --cxx '%clangxx -std=c++23 -fno-coroutines -fsanitize=address' %s
#include "trace.h"

#include <compare>
#include <concepts>

struct Point {
  int x = 0, y = 0;
  auto operator<=>(const Point &) const = default;
};
struct Options {
  Noisy first = 1;
  int second = 2;
  Pinned third = 3;
};
struct Grid {
  int &operator[](int row, int column) { return cells[row][column]; }
  static Task operator()(int value) { co_yield value; }
  Task byValue(this Grid self) { co_yield self.cells[0][0]; }
  template <class Self> Task forwarded(this Self &&self) { co_yield self.cells[1][1]; }
  int cells[2][2] = {};
};
struct Plain {
  Noisy a;
  int b;
};
struct Span {
  const Noisy *begin() const { return object; }
  const Noisy *end() const { return object + 1; }
  const Noisy *object;
};
Span spanOf(const Noisy &object) { return {&object}; }
enum class Colour { red, green };
consteval int square(int n) { return n * n; }

Task abbreviated(std::integral auto value, auto... rest)
  requires(sizeof...(rest) < 3)
{
  std::integral auto copy = value + co_await Give<>(square(2));
  if constexpr (requires { copy + 1; })
    co_yield (copy + ... + rest);
  auto all = [... kept = rest] { return (0 + ... + kept); };
  co_yield 1;
  co_yield all();
}

Task features() {
  Options options{.first = 4, .second = co_await Give<>(5)};
  say("less", Point{co_await Give<>(1), 2} < Point{1, co_await Give<>(3)});
  say("differs", co_await Give<Point>(1) != Point{});
  for (Noisy init(6); const Noisy &each : spanOf(Noisy(7))) [[likely]]
    co_yield each;
  using enum Colour;
  switch (co_await Give<Colour>(1)) {
  [[unlikely]] case red:
    break;
  case green:
    co_yield auto(options.first);
  }
  Grid grid;
  grid[co_await Give<>(1), 1] = 8;
  Plain plain(9, co_await Give<>(10));
  delete new Plain(13, Plain(14, co_await Give<>(15)).b);
  constinit static int calls = 0;
  if !consteval {
    co_yield ++calls + plain.b + grid[1, 1];
  }
  auto [x, y] = co_await Give<Point>(11);
  auto capture = [x, &y]<class T>(T more) { return x + y + more; };
  decltype([] { return 12; }) fresh;
  co_await Give<>(0);
  say("closures", capture(fresh()));
}

// A variable of the init-statement lasts through every round, though it is last named early in one.
Task numbered() {
  const int values[] = {5, 6, 7};
  for (int index = 0; const int value : values) {
    say("index", index++);
    co_await Give<>(value);
  }
  for (int index = 0; const Noisy &each : spanOf(Noisy(7))) {
    say("index", ++index);
    co_await Give<>(each.id);
    long other = say("other", 9);
    co_await Give<>(1);
    say("other", other);
  }
}

int main() {
  DRIVE(numbered());
  DRIVE(abbreviated(1, 2, 3L));
  DRIVE(features());
  Grid grid;
  DRIVE(grid(1));
  DRIVE(grid.byValue());
  DRIVE(grid.forwarded());
  auto recursive = [depth = 2](this auto &self, int level) -> Task {
    co_yield depth + level;
    if (level != 0)
      DRIVE(self(level - 1));
  };
  DRIVE(recursive(1));
  DRIVE([]<class T>(T value) static -> Task { co_yield value; }(3));
}
