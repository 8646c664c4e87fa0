// Stops in parked() with a chain of three coroutines, and a few on their own.
#include "lazy.h"

#include <cstdio>
#include <string>

#ifdef DECORO_DEBUG
#include <decoro/debug.h>
#endif

Lazy leaf(const int &depth) {
  std::string name = "leaf";
  co_await std::suspend_always{};
  long later = depth + static_cast<long>(name.size());
  co_await std::suspend_always{};
  co_return later; // resumed
}

Lazy inner;

template <class T, class... Rest> Lazy middle(T seed, Rest... rest) {
  struct Local {
    T value;
  } local{seed};
  for (int seed = 7; seed < 8; ++seed)
    local.value += co_await inner + seed;
  co_return local.value + (rest + ...);
}

struct Owner {
  int member = 40;
  Lazy root(int count) {
    double half = count / 2.0;
    const auto scaled = [factor = 3](long part) -> Lazy {
      co_await std::suspend_never{};
      co_return factor * part; // in lambda
    };
    const long sum = co_await middle(5L, 'a', 2);
    co_return co_await scaled(sum) + member + static_cast<long>(half); // in member
  }
};

Lazy quick() { co_return 1; }

int depth = 3;
std::coroutine_handle<> erased, null, noop, finished, fresh;
Lazy::Handle typed, between;

__attribute__((noinline)) void parked() { asm volatile("" ::: "memory"); }

int main() {
  Owner owner;
  inner = leaf(depth);
  const Lazy top = owner.root(9), over = quick(), unstarted = leaf(depth);
  top.handle.resume();
  over.finish();
  erased = inner.handle;
  typed = top.handle;
  between = Lazy::Handle::from_address(inner.handle.promise().caller.address());
  noop = std::noop_coroutine();
  finished = over.handle;
  fresh = unstarted.handle;
  parked();
#ifdef DECORO_DEBUG
  decoro::debug::dump(stdout);
#endif
  inner.handle.resume();
  inner.handle.resume();
  inner = {};
#ifdef DECORO_DEBUG
  std::printf("%zu are left\n", decoro::debug::live_coroutines().size());
#endif
}
