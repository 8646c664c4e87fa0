// A coroutine may be declared wherever, and however, a function or a lambda may.
// RUN: %check-lowered %s -w
#include "trace.h"
#include <functional>
#include <vector>

struct Base {
  virtual Task v(int x = 3) { co_yield x; }

  virtual ~Base() {}

protected:
  int inherited = 4;
};

struct Derived final : Base {
  Task v(int x) override final { co_yield x + inherited; }

  static Task s();

  Task c() const volatile noexcept { co_return; }

  Task r() && { co_yield 1; }

  auto trailing() -> Task;

  operator Task() { co_yield 9; }
  struct Inner;
  int bits : 3 = 1;
  std::function<Task()> member = [this]() -> Task { co_yield this->bits; };
};

struct Derived::Inner {
  template <class T> Task m(T);
};

template <class T> Task Derived::Inner::m(T t) { co_yield t; }

template <> Task Derived::Inner::m<char>(char) { co_yield 77; }

Task Derived::s() { co_yield 5; }

auto Derived::trailing() -> Task {
  bits += co_await Give<>(1);
  co_yield bits;
}

inline auto global = [](int x) -> Task { co_yield x; };
Task (*pointer)(int) = [](int x) -> Task { co_yield x; };

void byDefault(std::function<Task()> f = []() -> Task { co_yield 3; }) { DRIVE(f()); }

Task decayed(int a[], int f(const char *, int), const int n, int (&r)[2], int,
             [[maybe_unused]] Noisy unused, int Derived::*) {
  co_yield a[0] + f("x", 1) + n + r[1];
  a++;
  co_yield *a;
}

Task(parenthesised)(void) { co_return; }

[[nodiscard]] static inline ::Task const attributed() { co_yield 1; }

namespace a::b {
inline namespace c {
template <class T> struct X {
  template <class U> struct Y {
    static Task f(T t, U u) { co_yield t + u; }
  };
};
} // namespace c
} // namespace a::b

template <template <class...> class C, class T> Task overTemplate(C<T> c) {
  for (auto &x : c)
    co_yield x;
  typename C<T>::size_type n = c.size();
  co_yield n;
  co_yield n;
}
template <class T> inline auto variable = [](T t) -> Task { co_yield t; };

int main() {
  Derived d;
  Base &b = d;
  DRIVE(b.v());
  DRIVE(Derived::s());
  DRIVE(d.c());
  DRIVE(std::move(d).r());
  DRIVE(Task(d));
  DRIVE(d.member());
  Derived::Inner in;
  DRIVE(in.m(1));
  DRIVE(in.m('c'));
  DRIVE(global(1));
  DRIVE(pointer(2));
  byDefault();
  int q[2] = {1, 2};
  DRIVE(decayed(q, say, 1, q, 0, 1, nullptr));
  DRIVE(parenthesised());
  DRIVE(attributed());
  DRIVE(a::b::X<int>::Y<long>::f(1, 2));
  DRIVE(overTemplate(std::vector<int>{1, 2}));
  DRIVE(variable<int>(1));
  DRIVE(d.trailing());
}
