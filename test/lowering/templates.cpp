// One lowering of a template or a lambda serves all its instantiations.
// RUN: %check-lowered %s
#include "trace.h"

struct ByOperator {
  Give<> operator co_await() const { return Give<>(1); }
};
namespace other {
struct Free {};
Give<Noisy> operator co_await(Free) { return Give<Noisy>(2); }
} // namespace other
template <class...> struct List {};
Give<> peek(const Noisy &value) { return Give<>(value.id); }
template <class... Ts> int sum(const Ts &...values) { return say("sum", (0 + ... + Noisy(values).id)); }

template <class T> Task anything(T awaitable) {
  if constexpr (std::is_void_v<decltype(awaitable.await_resume())>) {
    co_await awaitable;
  } else {
    auto result = co_await awaitable;
    co_yield result;
  }
}
template <class T> Task operators(T awaitable) {
  auto &&result = co_await awaitable;
  co_yield result;
}
template <class T> Task converts(T &&value) {
  co_await peek(std::forward<T>(value));
  static_assert(std::is_same_v<decltype(value), T &&>);
}
Noisy operator&&(const ByOperator &, int);
Noisy operator,(const ByOperator &, int);
template <class T> Task builtIn(T zero) {
  say("skipped", zero && co_await Give<T>(1));
  say("comma", (Noisy(zero), co_await Give<T>(2)));
}
struct Adopts : Noisy {
  Adopts(Noisy *object) : Noisy(*object) { delete[] object; }
};
Give<> adopt(const Adopts &value) { return Give<>(value.id); }
template <class T> Task allocates() { co_await adopt(new T[1]); }
struct Explicit : Noisy {
  explicit Explicit(Noisy &from) : Noisy(from.id + 1) {}
};
template <class T> Task maybeReference(Noisy &object) {
  T braces{object}, parentheses(object), awaited{(co_await Give<>(1), object)};
  co_yield 0;
  co_yield braces.id + parentheses.id + (&awaited == &object);
}
template <class T> Task alwaysReference() {
  T extended{Noisy(1)}, assigned = co_await Give<>(2);
  co_yield 0;
  co_yield extended.id + assigned.id;
}
template <class... As> struct Outer {
  template <class... Bs> static Task twoPacks(As... as, Bs &&...bs) {
    co_await Give<>(0);
    sum(as...);
    (co_yield bs, ...);
  }
  friend Task befriended(Outer, int value) { co_yield value + sizeof...(As); }
};
template <class... Ts> Task captures(Ts... values) {
  (co_await Give<>([&] { return values; }()), ...);
  (co_await Give<>([values] { return values; }()), ...);
  auto all = [values...] { return sum(values...); };
  co_await Give<>(all());
  all();
}
template <class... Ts> Task nestedPacks(Ts... values) {
  (sum(values, 0, values...), ...);
  (co_await Give<>(sum(values, 0, values...)), ...);
  (co_await Give<>(sum(Ts(1), sizeof...(Ts), (values + ...))), ...);
}
template <int... Is, class... Ts> Task zipped(std::integer_sequence<int, Is...>, Ts... values) {
  const int results[] = {co_await Give<>(Is + values)...};
  sum(results[Is]...);
}

struct Widget {
  Task member() const & {
    auto inner = [this, copy = Noisy(id)](auto step) mutable -> Task {
      copy.id += id + step;
      auto innermost = [&]() -> Task { co_yield copy.id + step; };
      co_yield copy;
      DRIVE(innermost());
    };
    DRIVE(inner(1));
    co_yield id;
    DRIVE(inner(2L));
  }
  int id = 3;
};

int main() {
  DRIVE(anything(Give<void>(1)));
  DRIVE(anything(Give<Noisy>(2)));
  DRIVE(operators(ByOperator()));
  DRIVE(operators(other::Free()));
  DRIVE(operators(Give<long>(3)));
  Noisy object(4);
  int number = 5;
  DRIVE(builtIn(0));
  DRIVE(allocates<Noisy>());
  DRIVE(maybeReference<Noisy &>(object));
  DRIVE(maybeReference<Explicit>(object));
  DRIVE(alwaysReference<const Noisy &>());
  DRIVE(alwaysReference<Noisy &&>());
  DRIVE(converts(object));
  DRIVE(converts(number));
  DRIVE(Outer<int, long>::twoPacks(1, 2, object, number));
  DRIVE(befriended(Outer<int>(), 1));
  DRIVE(captures(1, 2));
  DRIVE(nestedPacks(1, 2));
  DRIVE(zipped(std::integer_sequence<int, 0, 1>(), 10, 20));
  const Widget widget;
  DRIVE(widget.member());
}
