// A callee's body says whether it keeps a variable's address. Each variable here that is reached
// through a kept address is followed by one that would take its place if it were thought dead.
// RUN: %check-lowered --cxx '%gxx -std=c++17 %sanitize' --cxx '%clangxx -std=c++17 -O2' \
// RUN:   %if gcc8 %{ --cxx '%gcc8 -std=c++17 -O2' %} %s
// RUN: %decoro --no-line-directives %s -- -std=c++17 -I%inputs | grep -v '^ *//' \
// RUN:   | FileCheck --check-prefix=SHAPE %s

#include "trace.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

int sumOf(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i != count; ++i)
    sum += values[i] + *(values + i);
  return sum;
}

// SHAPE-LABEL: struct onlyRead_frame
// SHAPE-NOT:   {{ (low|high|text|maybe|row|buffer);}}
// SHAPE:       auto resume
Task onlyRead(int seed) {
  long low = say("low", seed), high = say("high", seed + 1);
  std::vector<long> all;
  all.push_back(std::min(low, high));
  all.push_back(high);
  std::string_view text = "four";
  std::optional<long> maybe(low);
  std::array<int, 40> row{};
  row[3] = seed;
  int buffer[2] = {seed, say("second", 5)};
  const long total = text.size() + (maybe ? *maybe : 0) + row[3] + sumOf(buffer, 2);
  co_await Give<>(1);
  say("total", total + all[0] + all[1]);
}

const int *kept;

const int &same(const int &value) { return value; }
const int *addressOf(const int &value) { return &value; }
void keep(const int &value) { kept = &value; }
void keepLater(const int &value);
void keepPointer(const int *pointer) { kept = pointer; }
void keepStepped(const int *pointer) { kept = --(++pointer); }
void keepAliased(const int &value) {
  const int &alias = value;
  keep(alias);
}
void keepInLambda(const int &value) {
  [&] { keep(value); }();
}
void keepAtDepth(const int &value, int depth) { depth == 0 ? keep(value) : keepAtDepth(value, depth - 1); }
void swapAround(const int &first, const int &second, int depth) {
  depth == 0 ? keep(first) : swapAround(second, first, depth - 1);
}
void keepFromList(const int &value) {
  for (const int *pointer : {&value})
    kept = pointer;
}
void keepThrown(const int &value) try { throw &value; } catch (const int *pointer) { kept = pointer; }
template <class... Ts> void keepVariadic(Ts &&...values) { (keep(std::forward<Ts>(values)), ...); }

struct Ignores {
  virtual void take(const int &) {}
};
struct Keeps : Ignores {
  void take(const int &value) override { keep(value); }
};
struct View {
  View(const int &value) : pointer(&value) {}
  const int *pointer;
};
struct InheritedView : View {
  using View::View;
};
struct Reference {
  const int &value;
};
Reference referTo(const int &value) { return {value}; }

#define KEEPS(name, ...)                                                                           \
  Task name() {                                                                                    \
    int value = say("value", 7);                                                                   \
    __VA_ARGS__;                                                                                   \
    co_await Give<>(1);                                                                            \
    int other = say("other", 8);                                                                   \
    co_await Give<>(2);                                                                            \
    say("kept", *kept + 10 * other);                                                               \
  }

Keeps derived;
Ignores &base = derived;
KEEPS(returned, kept = &same(same(value)))
KEEPS(returnedPointer, kept = addressOf(value))
KEEPS(chosen, kept = &std::min(value, std::max(value, value)))
KEEPS(definedLater, keepLater(value))
KEEPS(byPointer, keepPointer(&value + 0))
KEEPS(stepped, keepStepped(&value))
KEEPS(aliased, keepAliased(value))
KEEPS(inLambda, keepInLambda(value))
KEEPS(recursive, keepAtDepth(value, 3))
KEEPS(swapped, swapAround(0, value, 1))
KEEPS(fromList, keepFromList(value))
KEEPS(thrown, keepThrown(value))
KEEPS(forwarded, keepVariadic(std::move(value)))
KEEPS(overridden, base.take(value))
KEEPS(constructed, kept = View(value).pointer)
KEEPS(inherited, kept = InheritedView(value).pointer)
KEEPS(inAggregate, kept = &referTo(value).value)
KEEPS(fromMemcpy, kept = static_cast<int *>(std::memcpy(&value, "\0\0\0", 1)))
KEEPS(throughPointerToFunction, (*&keep)(value))
void keepLater(const int &value) { keep(value); }

struct Registers {
  Registers() = default;
  explicit Registers(int number) : value(number) { kept = &value; }
  int value;
};
struct HoldsOne {
  Registers inner;
};
struct PointsInward {
  int value;
  const int *inward = &value;
};
struct Offers {
  void offer() const { keep(value); }
  int value;
};

template <class T, class Use> Task ownAddress(Use use) {
  T object{7};
  use(object);
  co_await Give<>(1);
  std::array<int, 4> other{say("other", 8), 8, 8, 8};
  co_await Give<>(2);
  say("kept", *kept + 10 * other[3]);
}

Task inMember() {
  HoldsOne object{Registers(7)};
  co_await Give<>(1);
  int other = say("other", 8);
  co_await Give<>(2);
  say("kept", *kept + 10 * other);
}

Task inClosure() {
  auto closure = [value = say("value", 7)] { keep(value); };
  closure();
  co_await Give<>(1);
  int other = say("other", 8);
  co_await Give<>(2);
  say("kept", *kept + 10 * other);
}

void bump(int &value) { ++value; }
void bumpAnyway(const int &value) { bump(const_cast<int &>(value)); }
int add(const int &first, int second) { return first + second; }

// A callee changes a parameter that a loop keeps in a real local, or reads it after a suspension.
Task changed(int first, int second, int third) {
  for (int round = 0; round != 2; ++round) {
    for (int i = 0; i != 2; ++i)
      bump(first), bumpAnyway(second), bump(third);
    constexpr int limit = 50;
    say("sum", add(std::min(third, limit), co_await Give<>(first + second)));
    say("sum", add(std::max(third, limit), co_await Give<>(first + second)));
  }
}

int main() {
  DRIVE(onlyRead(3));
  for (Task (*each)() : {returned, returnedPointer, chosen, definedLater, byPointer, stepped,
                         aliased, inLambda, recursive, swapped, fromList, thrown, forwarded,
                         overridden, constructed, inherited, inAggregate, fromMemcpy,
                         throughPointerToFunction, inMember, inClosure})
    DRIVE(each());
  DRIVE(ownAddress<Registers>([](Registers) {}));
  DRIVE(ownAddress<PointsInward>([](const PointsInward &object) { kept = object.inward; }));
  DRIVE(ownAddress<Offers>([](const Offers &object) { object.offer(); }));
  DRIVE(changed(1, 2, 3));
}
