// A generator consumed in the function that creates it, where a compiler may make it a plain loop.

#include "../counter.h"
#include "../workload.h"

int operations() { return 10'000; }

Checksum with_coroutines() {
  Checksum sum = 0;
  for (int value : count(opaque(operations())))
    sum += opaque(value);
  return sum;
}

Checksum by_hand() {
  Checksum sum = 0;
  for (int value = 0, limit = opaque(operations()); value < limit; ++value)
    sum += opaque(value);
  return sum;
}
