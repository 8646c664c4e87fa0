// The relays of a pipeline, each of which owns the generator before it.
#ifndef DECORO_BENCH_RELAYS_H
#define DECORO_BENCH_RELAYS_H

#include "generator.h"

inline Generator<int> without_thirds(Generator<int> source) {
  for (int value : source)
    if (value % 3 != 0)
      co_yield value;
}

inline Generator<int> squared(Generator<int> source) {
  for (int value : source) {
    int square = value * value;
    co_yield square;
  }
}

#endif
