// Measures the workload that it is linked with. `--count` is for running under Callgrind.

#include "workload.h"

#include <benchmark/benchmark.h>

#include <iostream>
#include <string_view>

using Work = Checksum (*)();

/// run.py has Callgrind count the instructions of each call of this function.
extern "C" [[gnu::noinline]] void counted(Work work) { benchmark::DoNotOptimize(work()); }

namespace {

void timed(benchmark::State &state, Work work) {
  while (state.KeepRunningBatch(operations()))
    benchmark::DoNotOptimize(work());
}

BENCHMARK_CAPTURE(timed, with_coroutines, with_coroutines)->MeasureProcessCPUTime();
BENCHMARK_CAPTURE(timed, by_hand, by_hand)->MeasureProcessCPUTime();

} // namespace

int main(int argc, char **argv) {
  // This also warms up the allocators.
  if (with_coroutines() != by_hand()) {
    std::cerr << "the coroutines and the hand-written code give different results\n";
    return 1;
  }
  if (argc == 2 && std::string_view(argv[1]) == "--count") {
    opaque(counted)(with_coroutines);
    opaque(counted)(by_hand);
    std::cout << operations() << '\n';
    return 0;
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
