// The list of live coroutines stays right while threads make and free frames, and has no link
// where two promises merely point at each other.
// RUN: %decoro %s -o %t.cpp -- -I%inputs -DDECORO_DEBUG
// RUN: %gxx -std=c++17 %sanitize -pthread %cflags -I%inputs -DDECORO_DEBUG %t.cpp -o %t && %t
#include "lazy.h"

#include <cassert>
#include <decoro/debug.h>
#include <thread>

Lazy pause(int) {
  co_await std::suspend_always{};
  co_return 0;
}

int main() {
  using decoro::debug::live_coroutines;
  {
    const Lazy older = pause(0), younger = pause(1);
    older.handle.resume();
    younger.handle.resume();
    const auto churn = [] {
      for (int i = 0; i != 5000; ++i)
        pause(i).finish();
    };
    std::thread other(churn);
    churn();
    other.join();

    older.handle.promise().caller = younger.handle;
    younger.handle.promise().caller = older.handle;
    const auto live = live_coroutines();
    assert(live.size() == 2 && live[0].address == older.handle.address());
    assert(live[0].function == "pause" && live[0].file == "registry.cpp" && live[0].line == 12);
    assert(!live[1].awaited_by && !live[0].awaited_by);
  }
  assert(live_coroutines().empty());
}
