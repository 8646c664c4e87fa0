// Generators that the caller cannot see into, which yield three values and are destroyed.

#include "../counter.h"
#include "../hidden.h"
#include "../workload.h"

int operations() { return 2'000; }

Checksum with_coroutines() {
  Checksum sum = 0;
  for (int i = 0; i < operations(); ++i)
    for (int value : hidden::count(3))
      sum += value;
  return sum;
}

Checksum by_hand() {
  Checksum sum = 0;
  for (int i = 0; i < operations(); ++i)
    for (Counter counter{3}; opaque(advance)(counter);)
      sum += counter.value;
  return sum;
}
