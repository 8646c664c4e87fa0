// A counting generator, and the state machine that one would write in its place.
#ifndef DECORO_BENCH_COUNTER_H
#define DECORO_BENCH_COUNTER_H

#include "generator.h"

inline Generator<int> count(int limit) {
  for (int i = 0; i < limit; ++i)
    co_yield i;
}

struct Counter {
  int limit;
  int value = -1;
};

/// Moves on to the next value, and returns whether there is one.
inline bool advance(Counter &counter) { return ++counter.value < counter.limit; }

#endif
