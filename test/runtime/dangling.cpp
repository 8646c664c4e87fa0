// ASan reports a resume of a destroyed coroutine, even after another frame of its size was made.
// DEFINE: %{check} = -std=c++17 -fsanitize=address %cflags -I%inputs %t.cpp -o %t \
// DEFINE:   && not %t 2>&1 | FileCheck %s
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: %gxx %{check}
// RUN: %clangxx -O2 %{check}
// CHECK: AddressSanitizer: heap-use-after-free

#include "lazy.h"

Lazy answer() { co_return 42; }

int main() {
  void *volatile address = answer().handle.address();
  const Lazy next = answer();
  std::coroutine_handle<>::from_address(address).resume();
}
