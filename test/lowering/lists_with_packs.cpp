// Lists and folds over packs, whose elements would notice a move.
// RUN: %check-lowered %s
#include "trace.h"

#include <array>

int sum(std::initializer_list<Noisy> list) {
  int total = 0;
  for (const Noisy &each : list)
    total += each.id;
  return total;
}

const Noisy &operator<<(const Noisy &left, int right) { return say("shift", right), left; }

template <class... Ts> Task arrays(Ts... values) {
  say("sum", sum({1, co_await Give(values)..., Noisy(9)}));
  std::array<Pinned, 1 + sizeof...(Ts)> pinned{co_await Give(values)..., 8};
  const Noisy row[] = {(0 + ... + co_await Give(values)), 7};
  co_await Give(row[0].id + pinned.back().id);
}

// With an empty pack, the fold is a prvalue.
template <class... Ts> Task fold(Ts... values) {
  const Noisy shifted = (Noisy(1) << ... << co_await Give(values));
  const Noisy awaited = (co_await Give<Noisy>(3) << ... << values);
  co_await Give((Noisy(2) << ... << co_await Give(values)).id + shifted.id);
}

template <class T> Task overList(T first) {
  for (const int each : {first, co_await Give(2)})
    co_await Give(each);
}

template <class... Ts> Task foldInPattern(Ts... values) {
  const int all[] = {1, co_await Give(values + (co_await Give(values) - ... - 1))...};
  say("last", all[sizeof...(Ts)]);
}

int main() {
  DRIVE(foldInPattern(4, 9));
  DRIVE(arrays());
  DRIVE(arrays(2, 3));
  DRIVE(fold());
  DRIVE(fold(4, 5));
  DRIVE(overList(1));
}
