// Numbers pass through three generators, none of which can see into the one before it.

#include "../counter.h"
#include "../hidden.h"
#include "../workload.h"

namespace {

bool advance_past_thirds(Counter &counter) {
  while (opaque(advance)(counter))
    if (counter.value % 3 != 0)
      return true;
  return false;
}

bool advance_squared(Counter &counter, int &square) {
  if (!opaque(advance_past_thirds)(counter))
    return false;
  square = counter.value * counter.value;
  return true;
}

} // namespace

int operations() { return 10'000; }

Checksum with_coroutines() {
  Checksum sum = 0;
  for (int value : hidden::squared(hidden::without_thirds(hidden::count(operations()))))
    sum += value;
  return sum;
}

Checksum by_hand() {
  Checksum sum = 0;
  Counter counter{operations()};
  for (int square = 0; opaque(advance_squared)(counter, square);)
    sum += square;
  return sum;
}
