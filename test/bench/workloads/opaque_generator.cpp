// Yields from a generator that the caller cannot see into.

#include "../counter.h"
#include "../hidden.h"
#include "../workload.h"

int operations() { return 10'000; }

Checksum with_coroutines() {
  Checksum sum = 0;
  for (int value : hidden::count(operations()))
    sum += value;
  return sum;
}

Checksum by_hand() {
  Checksum sum = 0;
  for (Counter counter{operations()}; opaque(advance)(counter);)
    sum += counter.value;
  return sum;
}
