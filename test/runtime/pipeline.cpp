// Clang makes one loop of a pipeline of generators that is consumed where it is created. Fused or
// not, each frame is destroyed once, whenever that happens.
// RUN: %check-lowered --cxx '%gxx -std=c++17 -O2' --cxx '%clangxx -std=c++17 -O2' \
// RUN:   --cxx '%clangxx -std=c++17 -O3 -flto -fuse-ld=lld' \
// RUN:   --cxx '%clangxx -std=c++17 -O2 -fsanitize=address' %s
// RUN: %decoro %s -o %t.cpp -- -std=c++17
// RUN: %clangxx -std=c++17 -O2 %cflags -S -emit-llvm %t.cpp -o - | FileCheck --check-prefix=IR %s

#include <coroutine>
#include <cstdio>
#include <exception>
#include <utility>

template <class Start> class Generator {
public:
  struct promise_type {
    Generator get_return_object() { return Generator(Handle::from_promise(*this)); }
    Start initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int yielded) {
      value = yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
    int value;
  };
  using Handle = std::coroutine_handle<promise_type>;

  struct End {};
  struct Iterator {
    int operator*() const { return handle.promise().value; }
    void operator++() const { handle.resume(); }
    bool operator!=(End) const { return !handle.done(); }
    Handle handle;
  };

  Generator(Generator &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Generator() {
    if (handle_)
      handle_.destroy();
  }
  Iterator begin() {
    handle_.resume();
    return {handle_};
  }
  End end() { return {}; }

private:
  explicit Generator(Handle owned) : handle_(owned) {}
  Handle handle_;
};

using Numbers = Generator<std::suspend_always>;

namespace {

Numbers below(int limit) {
  for (int i = 0; i < limit; ++i)
    co_yield i;
}

Numbers odd(Numbers source) {
  for (const int number : source)
    if (number % 2 != 0)
      co_yield number;
}

Numbers squared(Numbers source) {
  for (const int number : source)
    co_yield number *number;
}

} // namespace

// IR-LABEL: define {{.*}} @fused(
// IR-NOT:   {{void (%|@[^(]*(5enter|destroy_any))|first_entry}}
// IR:       {{^}}}
extern "C" int fused(int limit) {
  int total = 0;
  for (const int number : squared(odd(below(limit))))
    total += number;
  return total;
}

struct Witness {
  explicit Witness(int number) : id(number) {}
  Witness(Witness &&other) noexcept : id(std::exchange(other.id, 0)) {}
  ~Witness() {
    if (id != 0)
      std::printf("drop %d\n", id);
  }
  int id;
};

template <class Result> Result witnessed(Witness witness) {
  for (;;)
    co_yield witness.id;
}

Numbers with_cleanup(Numbers source) {
  const Witness local(2);
  for (const int number : source)
    co_yield number + local.id;
}

/// Makes the call of a generator fail once its return object owns the frame.
struct Refusal : std::suspend_always {
  void await_suspend(std::coroutine_handle<>) const { throw 1; }
};

int main(int argc, char **) {
  std::printf("%d\n", fused(argc + 9));
  for (const int number : squared(with_cleanup(witnessed<Numbers>(Witness(1))))) {
    std::printf("first %d\n", number);
    break;
  }
  odd(witnessed<Numbers>(Witness(3)));
  try {
    witnessed<Generator<Refusal>>(Witness(4));
  } catch (int) {
    std::puts("refused");
  }
}
