// The runtime chooses some of its headers by `#if`. A standalone file has them all, and works
// whichever the build chooses.
// RUN: %decoro --standalone %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: for cxx in %gxx %clangxx; do \
// RUN:   for flags in -DDECORO_NO_POOL '-O2 -DDECORO_POOL' '-O2 -DDECORO_DEBUG'; do \
// RUN:     $cxx -std=c++17 $flags %t.cpp -o %t && %t || exit; \
// RUN:   done; \
// RUN: done

#include "lazy.h"

#include <decoro/debug.h>

Lazy descend(long depth) { co_return depth == 0 ? 0 : 1 + co_await descend(depth - 1); }

int main() {
  Lazy task = descend(3);
#ifdef DECORO_DEBUG
  if (decoro::debug::live_coroutines().size() != 1)
    return 1;
#endif
  return task.finish() == 3 ? 0 : 1;
}
