// A tree of nested tasks runs from a thread's own storage, with no device heap.
// REQUIRES: nvcc
// DEFINE: %{flags} = -std=c++17 -DDECORO_NO_HEAP -I%S/Inputs
// RUN: %decoro --tracked %s -o %t.cu -- %{flags}
// RUN: rm -rf %t.kept && mkdir %t.kept
// RUN: nvcc %{flags} -Werror all-warnings --keep --keep-dir %t.kept %cflags %t.cu -o %t
// RUN: %t | FileCheck --check-prefixes=CHECK%if gpu %{,GPU%} %s
// RUN: grep -q 'entry.*kernel' %t.kept/*.ptx && not grep '^.extern' %t.kept/*.ptx

#include "device_task.h"

#include <cstdio>
#include <decoro/frame_for.h>

BOTH Task<int> digit(int number) { co_return number % 10; }
BOTH Task<int> pair(int number) { co_return co_await digit(number) + co_await digit(number / 10); }
BOTH Task<int> sum(int number) { co_return co_await pair(number) + co_await pair(number / 100); }

BOTH int sum_of_digits(int number) {
  decoro::frame_for<sum> storage;
  return storage.start(number).get();
}

__device__ int result;
__global__ void kernel() { atomicAdd(&result, sum_of_digits(1230 + threadIdx.x)); }

int main() {
  // CHECK: host: 10
  std::printf("host: %d\n", sum_of_digits(1234));

  // GPU: device: 76
  int copy = 0;
  kernel<<<1, 8>>>();
  if (cudaMemcpyFromSymbol(&copy, result, sizeof copy) == cudaSuccess)
    std::printf("device: %d\n", copy);
}
