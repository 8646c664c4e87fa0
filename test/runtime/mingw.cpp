// Under mingw, threads that have run coroutines end, and transfers take constant stack.
// REQUIRES: mingw, wine
// RUN: %decoro --launch x86_64-w64-mingw32-g++-posix -std=c++17 -static -I%inputs %s -o %t.exe
// RUN: export WINEPREFIX=$DECORO_CACHE/wine WINEDEBUG=-all && wine %t.exe | FileCheck %s

#include "lazy.h"

#include <atomic>
#include <cstdio>
#include <thread>

Lazy depth(long levels) { co_return levels == 0 ? 0 : 1 + co_await depth(levels - 1); }

int main() {
  std::atomic<long> total{0};
  for (int round = 0; round < 200; ++round) {
    std::thread workers[4];
    for (std::thread &worker : workers)
      worker = std::thread([&] { total += depth(5).finish(); });
    for (std::thread &worker : workers)
      worker.join();
  }
  std::printf("%ld %ld\n", total.load(), depth(100'000).finish()); // CHECK: 4000 100000
}
