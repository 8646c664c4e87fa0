// The pool reuses frames within its bound. Over a replaced operator new it has to be asked for.
// DEFINE: %{check} = -std=c++17 %cflags -I%inputs %t.cpp -o %t && %t
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: %gxx -O2 -DDECORO_POOL %{check} | FileCheck --check-prefixes=CHECK,POOL %s
// RUN: %gxx %{check} | FileCheck --check-prefixes=CHECK,HEAP %s
// RUN: %if gcc8 %{ %gcc8 -DDECORO_POOL %{check} | FileCheck --check-prefixes=CHECK,POOL %s %}

#include "counted_heap.h"
#include "expect.h"
#include "lazy.h"

template <int Bytes> Lazy fill() {
  volatile char bytes[Bytes] = {1};
  co_await std::suspend_always{};
  co_return bytes[0];
}

template <int Bytes> long allocations_in_ten_calls() {
  const long before = counted_heap::allocations;
  for (int i = 0; i < 10; ++i)
    EXPECT(fill<Bytes>().finish() == 1);
  return counted_heap::allocations - before;
}

struct Fallible {
  struct promise_type : Eager::promise_type {
    Fallible get_return_object() { return {true}; }
    static Fallible get_return_object_on_allocation_failure() { return {false}; }
  };
  bool started;
};
Fallible fallible() { co_return; }

Lazy burst[10'000];

int main() {
  counted_heap::exhausted = true;
  EXPECT(!fallible().started && throws<std::bad_alloc>(fill<8>));
  counted_heap::exhausted = false;
  EXPECT(fallible().started);

  // POOL: small: 1{{$}}
  // HEAP: small: 10{{$}}
  std::printf("small: %ld\n", allocations_in_ten_calls<8>());
  // CHECK: large: 10{{$}}
  std::printf("large: %ld\n", allocations_in_ten_calls<1024>());

  const long before = counted_heap::live_bytes;
  for (Lazy &task : burst)
    task = fill<400>();
  for (Lazy &task : burst)
    task = {};
  // 64 KiB, and what malloc adds to each block.
  // POOL: kept after a burst: 6{{[345]}} KiB
  // HEAP: kept after a burst: 0 KiB
  std::printf("kept after a burst: %ld KiB\n", (counted_heap::live_bytes - before) / 1024);
}
