// 100,000 live coroutines, resumed in turn.

#include "../counter.h"
#include "../workload.h"

#include <climits>
#include <vector>

namespace {

std::vector<Generator<int>> start_all() {
  std::vector<Generator<int>> all;
  all.reserve(operations());
  for (int i = 0; i < operations(); ++i)
    all.push_back(count(INT_MAX));
  return all;
}

} // namespace

int operations() { return 100'000; }

Checksum with_coroutines() {
  static std::vector<Generator<int>> generators = start_all();
  Checksum sum = 0;
  for (Generator<int> &generator : generators)
    sum += generator.next() + 1;
  return sum;
}

Checksum by_hand() {
  static std::vector<Counter> counters(operations(), {INT_MAX});
  Checksum sum = 0;
  for (Counter &counter : counters) {
    opaque(advance)(counter);
    sum += counter.value + 1;
  }
  return sum;
}
