// Captures and names that the generated lambdas and structs must not disturb.
// RUN: %check-lowered --cxx '%gxx -std=c++17' --cxx '%clangxx -std=c++17' %s
#include "trace.h"

int idOf(const Noisy &object, int more) { return object.id + more; }

template <int label, class late_slots> Task parameters() {
  auto get = [] { return late_slots(label); };
  co_await Give(get());
  [object = Noisy{label}](int more) { say("sum", object.id + more); }(co_await Give(1));
  say("label", get());
}

template <class T> Task skipped(T jumps) {
  const int value = 1;
  if (jumps)
    goto inside;
  {
    int value;
    co_await Give(0);
  inside:
    value = 2;
    auto copy = [=] { return value; };
    auto named = [value, other = value + 1] { return value + other; };
    auto alias = [&] { return [&] { return value; }(); };
    value = co_await Give(5);
    say("captured", (copy() * 100) + (named() * 10) + alias());
  }
  say("outer", value);
}

struct Host {
  Noisy member = 3;
  Task copiesItself() {
    auto copy = [*this] { return member.id; };
    co_await Give(1);
    say("copied", copy());
  }
};

Task inFunctionTry() try {
  say("id", idOf(4, co_await Give(1)) + ({
              say("block");
              co_await Give(2);
            }));
} catch (int) {
  say("caught");
}

struct Boxed {
  explicit Boxed(const Noisy &) {}
  static void *operator new(std::size_t size) { return say("new"), ::operator new(size); }
  static void operator delete(void *memory) { ::operator delete(memory); }
};

int unbox(const Boxed *boxed) { return delete boxed, 1; }

// The statements in the initialiser of a capture are the coroutine's own.
Task inCapture() {
  auto get = [name = __func__, total = ({
                int sum = 0;
                for (int i = 0; i != 2; ++i)
                  sum += co_await Give(i + 1);
                sum;
              })] { return say(name, total); };
  co_await Give(get() + unbox(new Boxed(1)));
}

int main() {
  DRIVE(inCapture());
  DRIVE(parameters<7, int>());
  DRIVE(skipped(true));
  DRIVE(skipped(false));
  Host host;
  DRIVE(host.copiesItself());
  DRIVE(inFunctionTry());

  auto hidesType = [Noisy = 6]() -> Task { say("id", idOf({Noisy}, co_await Give(1))); };
  DRIVE(hidesType());
  auto counts = [step = 1](auto) mutable noexcept -> Task {
    static int calls = 0;
    co_await Give(calls += step);
  };
  DRIVE(counts(0));
}
