// Locals and parameters stay usable in constant expressions, and each frame has its own constants
// wherever that could be noticed.
// RUN: %check-lowered --cxx '%gxx -std=c++17 %sanitize' --cxx '%clangxx -std=c++17 -O2' \
// RUN:   %if gcc8 %{ --cxx '%gcc8 -std=c++17 -O2' %} %s

#include "trace.h"

#include <array>
#include <cstring>
#include <string_view>
#include <tuple>
#include <vector>

const void *seen[8];
[[gnu::noinline]] void note(int index, const void *address) { seen[index] = address; }

struct Ring {
  static constexpr int capacity() { return 4; }
  constexpr int width() const { return 2; }
  std::vector<int> items;
};

Task shapes(std::array<int, 3> row) {
  char buffer[16] = "text";
  Ring ring;
  note(0, buffer);
  co_await Give(1);
  constexpr auto length = std::size(buffer);
  const std::size_t half = std::size(buffer) / 2;
  static_assert(row.size() == 3 && ring.capacity() == 4);
  std::array<char, row.size() + half> copy{};
  int table[ring.width()] = {};
  alignas(std::size(buffer)) char aligned = 0;
  const auto inner = [&] { return std::integral_constant<int, row.size()>::value + row[0]; };
  co_await Give(2);
  switch (row[2]) {
  case row.size():
    say("sizes", length + copy.size() + std::size(table) + aligned + inner());
  }
  say(buffer, ring.items.size());
}

template <class Flag, class... Indices> Task tags(Flag verbose, Indices... indices) {
  std::tuple<int, int> pair{4, 5};
  auto copy = verbose;
  co_await Give(1);
  if constexpr (verbose)
    say("verbose", (std::get<indices>(pair) + ... + 0));
  if constexpr (!copy())
    say("quiet");
}

// One instance has a constant where the other has to read the parameter.
template <class Count> Task either(Count count) {
  const int twice = 2 * count;
  co_await Give(1);
  say("twice", twice + count);
}

struct Counted {
  int values[2];
  mutable int reads = 0;
  int get(int index) const { return ++reads, values[index]; }
};

Task stateful() {
  constexpr Counted table{{1, 2}};
  constexpr Counted several[2] = {{{3, 4}}, {{5, 6}}};
  table.get(0);
  ++several[1].reads;
  co_await Give(1);
  static_assert(table.values[1] == 2);
  table.get(1);
  say("reads", table.reads * 10 + several[1].reads);
}

Task addressed(int index) {
  const int limit = 3;
  constexpr std::string_view name = "name";
  constexpr auto twice = [](int value) { return 2 * value; };
  note(index, &limit);
  note(index + 2, &name);
  note(index + 4, &twice);
  const auto get = [&limit] { return limit; };
  co_await Give(1);
  struct Local {
    static int read() { return limit; }
  };
  const char narrow{limit};
  int cells[limit + name.size()] = {limit, twice(limit)};
  static_assert(twice(limit) == 6 && std::is_same_v<decltype(limit), const int>);
  switch (get()) {
  case limit:
    say("limit", [] { return limit; }() + Local::read() + narrow + cells[1]);
  }
  say("same", seen[index] == &limit && seen[index + 2] == &name);
}

constexpr int primes[] = {2, 3, 5};
Task references() {
  const int &second = primes[1];
  alignas(64) const int table[] = {1, 2};
  const void *const self = &self;
  co_await Give(1);
  static_assert(second == 3);
  say("second", second + table[1] + (self == &self));
}

// An address that is only printed must not change either.
Task printed(int rounds) {
  char before[32], after[32];
  int sum = 0;
  std::snprintf(before, sizeof before, "%p", static_cast<void *>(&sum));
  for (int i = 0; i != rounds; ++i)
    sum += i;
  co_await Give(sum);
  std::snprintf(after, sizeof after, "%p", static_cast<void *>(&sum));
  say("printed", std::strcmp(before, after));
}

[[gnu::noinline]] void resumeDeeper(Task task) {
  volatile char room[256] = {};
  task.handle.resume();
  room[0] = room[1];
}

int main() {
  DRIVE(shapes({1, 2, 3}));
  DRIVE(tags(std::true_type(), std::integral_constant<int, 0>(), std::integral_constant<int, 1>()));
  DRIVE(tags(std::false_type()));
  DRIVE(either(std::integral_constant<int, 4>()));
  DRIVE(either(5));
  DRIVE(stateful());
  DRIVE(references());

  const Task tasks[] = {addressed(0), addressed(1), printed(3)};
  for (const Task task : tasks)
    task.handle.resume();
  say("apart", seen[0] != seen[1] && seen[2] != seen[3] && seen[4] != seen[5]);
  for (const Task task : tasks) {
    resumeDeeper(task);
    task.handle.destroy();
  }
}
