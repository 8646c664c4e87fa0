// Numbers pass through three generators, each of which owns the one before it.

#include "../counter.h"
#include "../workload.h"

namespace {

Generator<int> without_thirds(Generator<int> source) {
  for (int value : source)
    if (value % 3 != 0)
      co_yield value;
}

Generator<int> squared(Generator<int> source) {
  for (int value : source)
    co_yield (value * value);
}

} // namespace

int operations() { return 10'000; }

Checksum with_coroutines() {
  Checksum sum = 0;
  for (int value : squared(without_thirds(count(opaque(operations())))))
    sum += opaque(value);
  return sum;
}

Checksum by_hand() {
  Checksum sum = 0;
  for (int value = 0, limit = opaque(operations()); value < limit; ++value)
    if (value % 3 != 0)
      sum += opaque(value * value);
  return sum;
}
