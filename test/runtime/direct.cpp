// An optimised resume() may call a small generator directly, and always calls the right one.
// RUN: %check-lowered --cxx '%gxx -std=c++17 -O2' --cxx '%clangxx -std=c++17 -O2' \
// RUN:   --cxx '%clangxx -std=c++17 -O2 -flto -fuse-ld=lld' \
// RUN:   --cxx '%clangxx -std=c++17 -O2 -flto=thin -fuse-ld=lld' \
// RUN:   %if gcc8 %{ --cxx '%gcc8 -std=c++17 -O2' %} %if gcc15 %{ --cxx '%gcc15 -std=c++17 -O2' %} %s
//
// Clang makes a plain loop of a generator that is consumed where it is created.
// RUN: %decoro %s -o %t.cpp -- -std=c++17
// RUN: %clangxx -std=c++17 -O2 %cflags -S -emit-llvm %t.cpp -o - | FileCheck --check-prefix=IR %s

#include <coroutine>
#include <cstddef>
#include <cstdio>
#include <initializer_list>
#include <utility>

struct Pooled {};

/// Gives every frame the same address, in plain sight of the optimiser.
struct OneBuffer {
  static void *operator new(std::size_t) {
    alignas(16) static char buffer[256];
    return buffer;
  }
  static void operator delete(void *) {}
};

template <class Storage> struct Numbers {
  struct promise_type : Storage {
    Numbers get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int yielded) {
      value = yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
    int value;
  };
  using Handle = std::coroutine_handle<promise_type>;

  /// Runs the generator to its end, and destroys it.
  int sum() const {
    int total = 0;
    for (handle.resume(); !handle.done(); handle.resume())
      total += handle.promise().value;
    handle.destroy();
    return total;
  }
  Handle handle;
};

template <int Step, class Storage = Pooled> Numbers<Storage> multiples(int count) {
  for (int i = 1; i <= count; ++i)
    co_yield i *Step;
}

// IR-LABEL: define {{.*}} @consumed_here(
// IR-NOT:   {{void (%|@[^(]*(5enter|destroy_any))|first_entry}}
// IR:       {{^}}}
extern "C" int consumed_here(int count) { return multiples<1>(count).sum(); }

/// Nothing uses this generator, so nothing may ask the linker for what it calls.
int undefined();
inline Numbers<Pooled> unused() { co_yield undefined(); }

/// More generators than a promise's list has room for, each reusing the frame of the last.
template <class Storage, int... Steps> void in_turn(std::integer_sequence<int, Steps...>) {
  (std::printf("%d\n", multiples<Steps, Storage>(4).sum()), ...);
}

int main(int argc, char **) {
  std::printf("%d\n", consumed_here(argc + 9));
  in_turn<Pooled>(std::make_integer_sequence<int, 18>{});
  in_turn<OneBuffer>(std::make_integer_sequence<int, 3>{});
  for (const int turn : {argc, argc + 1})
    std::printf("%d\n", (turn == 1 ? multiples<2>(3) : multiples<3>(3)).sum());
}
