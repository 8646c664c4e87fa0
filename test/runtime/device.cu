// Device coroutines with frames on the device's heap, symmetric transfer, lambdas and templates.
// The host runs the __host__ __device__ ones; a GPU, if there is one, runs them all.
// REQUIRES: nvcc
// RUN: %decoro --tracked %s -o %t.cu -- -I%S/Inputs
// RUN: rm -rf %t.kept && mkdir %t.kept
// RUN: nvcc -std=c++17 -Werror all-warnings --keep --keep-dir %t.kept %cflags -I%S/Inputs %t.cu -o %t
// RUN: %t | FileCheck --check-prefixes=CHECK%if gpu %{,GPU%} %s
//
// The device code calls nothing outside itself but the heap.
// RUN: grep -h '^.extern' %t.kept/*.ptx | grep -oE '\w+ *$' | sort | xargs | grep -x 'free malloc'
// RUN: grep -q 'decoro::nested<' %t.cu

#include "device_task.h"

#include <cstdio>

BOTH Task<int> fibonacci(int n) {
  if (n < 2)
    co_return n;
  co_return co_await fibonacci(n - 1) + co_await fibonacci(n - 2);
}

struct Counted {
  int &count;
  BOTH ~Counted() { ++count; }
};

template <class T> BOTH Task<T> repeat(int times, T step, int &destroyed) {
  const auto next = [&](T sum) -> Task<T> { co_return sum + step; };
  T sum{};
  for (int i = 0; i < times; ++i) {
    const Counted counted{destroyed};
    sum = co_await next(sum);
  }
  co_return sum;
}

// Far more transfers than a GPU thread's stack has room for calls.
BOTH int everywhere() {
  int destroyed = 0;
  const long sum = repeat(10'000, 2L, destroyed).get();
  return fibonacci(10).get() + static_cast<int>(sum) + destroyed;
}

struct Lane {
  __device__ bool await_ready() const { return false; }
  __device__ bool await_suspend(std::coroutine_handle<>) const { return false; }
  __device__ int await_resume() const { return static_cast<int>(threadIdx.x); }
};
struct Pinned {
  __device__ explicit Pinned(int start) : value(start) {}
  Pinned(const Pinned &) = delete;
  int value;
};

__device__ Task<int> on_device_only() {
  const Pinned lane = Pinned(co_await Lane{});
  const int answer = co_await fibonacci(lane.value);
  co_return answer + lane.value;
}

Task<int> on_host_only() { co_return std::printf("host: %d\n", everywhere()); }

__device__ int results[2];

__global__ void kernel() {
  atomicAdd(&results[0], everywhere());
  atomicAdd(&results[1], on_device_only().get());
}

int main() {
  // CHECK: host: 30055
  on_host_only().get();

  // GPU: device: 240440 61
  int copy[2] = {};
  cudaDeviceSetLimit(cudaLimitStackSize, 8192);
  kernel<<<1, 8>>>();
  const cudaError_t status = cudaMemcpyFromSymbol(copy, results, sizeof copy);
  if (status == cudaSuccess)
    std::printf("device: %d %d\n", copy[0], copy[1]);
  else
    std::printf("the kernel did not run: %s\n", cudaGetErrorString(status));
}
