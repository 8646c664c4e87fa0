// What need not be in a frame: a reference after its last use, the iterators of an array, a table of
// constants, a short list of parameters, a view that has given its iterators, and room for both arms
// of `?:`.
// RUN: %check-lowered --cxx '%gxx -std=c++17 %sanitize' --cxx '%clangxx -std=c++17 -O2' \
// RUN:   --cxx '%clangxx -std=c++17 %sanitize' %if gcc8 %{ --cxx '%gcc8 -std=c++17 -O2' %} %s
// RUN: %decoro --tracked --no-line-directives %s -- -std=c++17 -I%inputs | grep -v '^ *//' \
// RUN:   | FileCheck --check-prefix=SHAPE %s

#include "trace.h"

#include <array>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

std::vector<int> numbers{1, 2, 3};
std::vector<int> &allNumbers() { return say("all"), numbers; }
template <class T> T &same(T &value) { return value; }

// SHAPE-LABEL: struct briefReferences_frame
// SHAPE-NOT:   &>
// SHAPE:       auto resume
Task briefReferences() {
  for (const auto &number : allNumbers())
    if (number != 2)
      co_yield number;
  static const std::map<int, long> pairs{{1, 10}, {2, 20}};
  for (const auto &[key, value] : pairs)
    co_await Give<>(key + value);
  int &first = numbers.front();
  const auto later = [&] { return first; };
  co_await Give<>(1);
  say("captured", later());
}

template <class Range> Task briefInTemplate(Range range) {
  for (auto &&element : range)
    co_await Give<>(element);
  auto &&last = same(range[1]);
  const auto &temporary = Noisy(last);
  say("temporary", temporary.id);
  co_await Give<>(2);
}

// Each of these is reached after the suspension, although its name is not written there.
Task lastingReferences() {
  int &first = numbers.front();
  int &alias = first;
  std::pair<int, int> both{4, 5};
  auto &pair = same(both);
  auto &[left, right] = pair;
  Give<> give(6);
  auto &awaiter = same(give);
  say("given", co_await awaiter);
  auto &moved = same(give);
  say("given", co_await std::move(moved));
  say("aliases", alias + left + right);

  std::tuple<int &> tied{both.first};
  auto &[element] = same(tied);
  co_await Give<>(element);
  auto &[used, unused] = same(both);
  say("unused", unused);
  co_await Give<>(7);
  say("used", used);
}

// SHAPE-LABEL: struct tables_frame
// SHAPE-NOT:   {{begin_|\[[0-9]\]|array}}
// SHAPE:       auto resume
Task tables(int first, long second) {
  const int primes[] = {2, 3, 5};
  for (int prime : primes)
    co_yield prime;
  char letters[] = "ab";
  for (int i = 0; letters[i] != 0; ++i)
    co_await Give<>(letters[i]);
  for (const auto &word : {"one", "two"})
    co_await Give<>(say(word));
  const std::array<long, 4> mixed{first, second, 3};
  for (long value : mixed)
    co_await Give<>(value);
  say("first", mixed[0]);
}

struct Counter {
  mutable int count;
};

// None of these may be shared between frames, or built again.
Task changing(int first, int second) {
  int counts[] = {0, 0};
  const Counter counter{0};
  std::array<int, 2> copied{1, 2};
  auto bump = [=]() mutable { return ++copied[0]; };
  int ofChanged[] = {first++, first, 0, 0};
  const int ofChanging[] = {first, 0, 0, 0};
  const int pinned[] = {second, 1, 2, 3};
  int grown[] = {1, 2};
  for (int &value : grown) {
    value += ++counts[1] + ++counter.count + bump() + ++first;
    say("element", pinned[co_await Give<>(0)]);
  }
  say("all", counts[1] + counter.count + copied[0] + ofChanged[0] + ofChanging[0] + grown[1]);
  constexpr int local = 9;
  const int ofLocal[] = {second, local, 0, 0};
  co_await Give<>(1);
  say("local", ofLocal[0] + ofLocal[1]);
}

struct Grid {
  int cells[2][2] = {{1, 2}, {3, 4}};
  Task all() {
    for (auto &row : cells)
      for (int cell : row)
        co_yield cell;
  }
};

std::array<Noisy, 2> pairOf(int id) { return {{id, id + 1}}; }

Task counted(int seed) {
  int many[256] = {};
  many[255] = seed;
  for (int value : many)
    if (value != 0)
      co_yield value;
  for (auto &each : pairOf(seed))
    co_await Give<>(each.id);
  for (auto &each : {Noisy(seed).id, co_await Give<>(2)}) {
    static_assert(std::is_same_v<decltype(each), const int &>);
    co_await Give<>(each);
    say("after", each);
  }
  int values[] = {seed, 6};
  for (int values : values)
    co_yield values;
  for (int value : same(values)) {
    values[1] = 7;
    co_yield value;
  }
  for (int never : std::array<int, 0>{})
    co_yield never;
}

template <class Range, class... More> Task ofAnyLength(const Range &range, More... more) {
  for (int value : range)
    co_yield value;
  for (int value : {0, more...})
    co_yield value;
}

struct Digits {
  const char *begin() const { return text; }
  const char *end() const { return text + 2; }
  char text[16];
};

// SHAPE-LABEL: struct views_frame
// SHAPE-NOT:   line;
// SHAPE:       auto resume
Task views(std::string_view text) {
  for (char letter : text)
    co_await Give<>(letter);
  const std::string_view line = "cd";
  for (char letter : line)
    co_await Give<>(letter);
}

// These iterators do point into the range.
Task ownElements(Digits digits) {
  for (char digit : digits)
    co_await Give<>(digit);
  Digits local{"34"};
  local.text[0] = '5';
  for (char digit : local)
    co_await Give<>(digit);
}

// SHAPE-LABEL: struct arms_frame
// SHAPE:       union {
// SHAPE-NEXT:    temporary_1;
// SHAPE-NEXT:    temporary_2;
// SHAPE-NEXT:    temporary_3;
// SHAPE-NEXT:  };
Task arms(int which) {
  say("sum", (which == 0   ? Noisy(1).id
              : which == 1 ? Noisy(2).id
                           : Noisy(3).id) +
                 co_await Give<>(4));
}

Task twoChoices(bool first, bool second) {
  say("both", (first ? Noisy(1).id : co_await Give<>(2)) << (second ? co_await Give<>(3) : Noisy(4).id));
}

int main() {
  DRIVE(views("ab"));
  DRIVE(ownElements(Digits{{'1', '2'}}));
  for (const int which : {0, 1, 2})
    DRIVE(arms(which));
  for (const int bits : {0, 1, 2, 3})
    DRIVE(twoChoices(bits & 1, bits & 2));
  DRIVE(briefReferences());
  DRIVE(briefInTemplate(numbers));
  DRIVE(briefInTemplate(std::array<short, 2>{4, 5}));
  DRIVE(lastingReferences());
  DRIVE(tables(1, 2));
  DRIVE(tables(3, 4));
  DRIVE(changing(1, 2));
  Grid grid;
  DRIVE(grid.all());
  DRIVE(counted(5));
  const int two[] = {1, 2}, three[] = {3, 4, 5};
  DRIVE(ofAnyLength(two));
  DRIVE(ofAnyLength(three, 6, 7));
}
