// Three generators created where they are consumed, so a compiler may fuse them into a plain loop.

#include "../counter.h"
#include "../relays.h"
#include "../workload.h"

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
