// Promises and awaiters of unusual shapes.
// RUN: %check-lowered %s
#include "trace.h"

template <class Self, class Result> struct Basic {
  Result get_return_object() { return {std::coroutine_handle<Self>::from_promise(static_cast<Self &>(*this))}; }
  std::suspend_always initial_suspend() { return {}; }
  std::suspend_always final_suspend() noexcept { return {}; }
  void unhandled_exception() { say("unhandled"); }
};

struct Forwarding {
  struct promise_type : Basic<promise_type, Forwarding> {
    template <class T = Noisy> void return_value(T &&) { say("is lvalue", std::is_lvalue_reference_v<T>); }
    template <class T> Give<> yield_value(T &&) { return Give<>(std::is_lvalue_reference_v<T>); }
  };
  std::coroutine_handle<> handle;
};
Forwarding forwarding(int which, Noisy &&reference) {
  static Noisy shared;
  int scalar = 0;
  const int constant = 1;
  Noisy array[1];
  auto [element] = array;
  co_yield scalar;
  co_yield "text";
  co_yield co_yield say;
  switch (which) {
  case 0: co_return scalar;
  case 1: co_return constant;
  case 2: co_return shared;
  case 3: co_return reference;
  case 4: co_return element;
  case 5: co_return array[0];
  case 6: co_return array;
  }
  co_return {};
}

struct Truth {
  explicit operator bool() const { return say("converted"); }
  bool operator!() const { return say("negated"); }
};
struct Odd {
  static Truth await_ready() { return {}; }
  template <class P> const bool await_suspend(std::coroutine_handle<P> &&, int = say("default")) & { return true; }
  [[nodiscard]] Pinned await_resume() & { return 1; }
  void operator&() = delete;
};
struct Inherits : Odd {};
struct Hands {
  struct Base {
    Inherits operator co_await() && { return {}; }
  };
  struct Derived : private Base {
    using Base::operator co_await;
  };
};

struct Maybe {
  struct promise_type;
  struct Proxy {
    Proxy(promise_type &promise);
    Proxy(const Proxy &) = delete;
    operator Maybe() const { return {value}; }
    int value = -1;
  };
  struct promise_type {
    Proxy get_return_object() { return *this; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(int value) { *result = value; }
    void unhandled_exception() {}
    int *result;
  };
  bool await_ready() const { return value >= 0; }
  void await_suspend(std::coroutine_handle<> self) const { self.destroy(); }
  int await_resume() const { return value; }
  int value;
};
Maybe::Proxy::Proxy(promise_type &promise) { promise.result = &value; }
Maybe sum(Maybe a, Maybe b) {
  Noisy local(1);
  co_return co_await a + Noisy(2).id * co_await b;
}

struct Incomplete;
template <class... Ts> Task unnamed(const Incomplete &, Ts..., Ts *...) { co_yield sizeof...(Ts); }
template <class T> std::enable_if_t<sizeof(T) != 1, Task> static constrained(volatile T value) { co_yield +value; }
struct Task elaborated() {
  (void)co_await Odd();
  (void)co_await Hands::Derived();
}
template <class T> auto trailing(T value) -> decltype(void(value + 1), Task()) { co_yield value; }
template <class T> Task local() {
  struct Local {
    Task member(T value) { co_yield value + id; }
    int id = 1;
  } object;
  co_yield 0;
  DRIVE(object.member(2));
}

int main() {
  Noisy object;
  for (int which = 0; which != 8; ++which)
    DRIVE(forwarding(which, std::move(object)));
  say("sum", sum({1}, {2}).value);
  say("sum", sum({1}, {-1}).value);
  DRIVE(unnamed<int>(reinterpret_cast<const Incomplete &>(object), 1, nullptr));
  DRIVE(constrained(1));
  DRIVE(elaborated());
  DRIVE(trailing(2));
  DRIVE(local<int>());
}
