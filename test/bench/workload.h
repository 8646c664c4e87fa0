// What each file of workloads/ defines, for main.cpp to measure.
#ifndef DECORO_BENCH_WORKLOAD_H
#define DECORO_BENCH_WORKLOAD_H

#include <cstdint>

using Checksum = std::uint64_t;

/// How many yields, tasks or requests one call of the functions below goes through.
int operations();
/// The work, done with coroutines.
Checksum with_coroutines();
/// The same work, done by a plain loop or a state machine: the limit for any compiler.
Checksum by_hand();

/// Returns `value`, in a way that keeps the optimiser from knowing what it is.
template <class T> T opaque(T value) {
  asm volatile("" : "+r"(value));
  return value;
}

#endif
