// Symmetric transfer takes bounded stack where an optimiser may or may not make a jump of it. The
// second chain has a large buffer on the stack, whose address escapes.
// DEFINE: %{check} = -std=c++17 %cflags -I%inputs %t.cpp -o %t && (ulimit -s 256 && %t) | FileCheck %s
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: %gxx -O1 %{check}
// RUN: %gxx -O2 %{check}

#include "lazy.h"

#include <cstdio>

void (*volatile touch)(char *) = [](char *bytes) { bytes[0] = 1; };

template <int Bytes> Lazy descend(long depth) {
  {
    char buffer[Bytes];
    touch(buffer);
  }
  co_return depth == 0 ? 0 : 1 + co_await descend<Bytes>(depth - 1);
}

int main() {
  std::printf("%ld\n", descend<1>(100'000).finish());      // CHECK: 100000
  std::printf("%ld\n", descend<32'768>(100'000).finish()); // CHECK: 100000
}
