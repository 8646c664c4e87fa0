// Includes nothing but <coroutine>, and has each construct whose lowering names the library.

#include <coroutine>

extern "C" int printf(const char *, ...);

struct Loud {
  Loud(int number) : id(number) { printf("make %d\n", id); }
  Loud(const Loud &other) : id(other.id) { printf("copy %d\n", id); }
  Loud(Loud &&other) : id(other.id) { printf("move %d\n", id); }
  ~Loud() { printf("drop %d\n", id); }
  int id;
};

struct Give : std::suspend_always {
  explicit Give(int number) : value(number) {}
  int await_resume() const { return value; }
  int value;
};

struct Job {
  struct promise_type {
    Job get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const Loud &value) { return printf("yield %d\n", value.id), std::suspend_always{}; }
    void return_value(const Loud &value) { printf("return a copy of %d\n", value.id); }
    void return_value(Loud &&value) { printf("return %d\n", value.id); }
    void unhandled_exception() { printf("unhandled\n"); }
  };

  void finish() const {
    while (!handle.done())
      handle.resume();
    handle.destroy();
  }
  std::coroutine_handle<> handle;
};

struct Pair {
  Loud first, second;
};

Job returns_a_local(Loud parameter) {
  Loud local(co_await Give(1));
  if (parameter.id == 0)
    co_return parameter;
  co_return local;
}

Job aggregates() {
  const Pair pair{2, co_await Give(3)};
  const Loud array[] = {4, co_await Give(5)};
  for (const Loud &each : array)
    co_yield each;
  const auto &[first, second] = pair;
  co_yield first;
  co_return second;
}

Job builtin_types(decltype(nullptr) null) {
  auto size = sizeof(char);
  auto distance = &size + 1 - &size;
  auto copy = null;
  const Loud *const made = new Loud(co_await Give(6));
  delete made;
  co_return static_cast<int>(size + distance) + (copy == nullptr);
}

Job throws() {
  Loud thrown(7);
  try {
    co_yield 8;
    throw Loud(co_await Give(9));
  } catch (const Loud &caught) {
    printf("caught %d\n", caught.id);
  }
  co_return co_await Give(0) ? Loud(10) : Loud(11);
}

template <class T, class... Rest> Job generic(T &&first, Rest... rest) {
  auto sum = (first + ... + co_await Give(rest));
  T &&again = static_cast<T &&>(first);
  co_yield again;
  co_return sum;
}

struct Owner {
  Job member() && { co_return co_await Give(id); }
  int id = 12;
};

int main() {
  returns_a_local(0).finish();
  returns_a_local(1).finish();
  aggregates().finish();
  builtin_types(nullptr).finish();
  throws().finish();
  generic(1, 2, 3).finish();
  Owner().member().finish();
  const auto lambda = [base = 13](auto more) -> Job { co_return base + co_await Give(more); };
  lambda(1).finish();
}
