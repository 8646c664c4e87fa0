// Every kind of callee and argument can wait for a later argument that suspends.
// RUN: %check-lowered --cxx '%gxx -std=c++20 -fno-coroutines %sanitize' %s -w
// MATRIX: not m32: it uses __int128.
#include "trace.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <vector>

using namespace std::chrono_literals;

int overloaded(int) { return 1; }

int overloaded(long) { return 2; }

template <class T> int generic(T) { return 3; }

void byPointer(const char *p, int v) { say(p ? p : "null", v); }

void byFunctionPointer(int (*f)(int), int v) { say("byFunctionPointer", f(v)); }

void byFunction(int (&f)(int), int v) { say("byFunction", f(v)); }

struct Aggregate {
  int a;
  double b;
};

void byAggregate(Aggregate a, int v) { say("byAggregate", a.a + v); }

void byReference(const Aggregate &a, int v) { say("byReference", a.a + v); }

struct __attribute__((packed)) Packed {
  char c;
  int i;
};

struct Bits {
  unsigned a : 3;
  bool b : 1;
};

typedef int Vector __attribute__((vector_size(16)));

void byArray(const int (&a)[2], int v) { say("arr", a[1] + v); }

void bySpan(std::span<const int> s, int v) { say("bySpan", s[1] + v); }

struct Base {
  int b = 1;

  int get(int v) const { return b + v; }

  virtual int vg(int v) { return v; }

  static int sg(int v) { return v; }
};

struct Pad {
  long p = 0;
};

struct Derived : Pad, virtual Base {
  int vg(int v) override { return 2 * v; }
};

void base(const Base &b, int v) { say("base", b.b + v); }

void sliced(Base b, int v) { say("sliced", b.b + v); }

Derived make() {
  say("make");
  return {};
}

using FP = int (*)(int);

struct Surrogate {
  operator FP() const {
    say("surr");
    return overloaded;
  }
};

Give<> waits(const std::chrono::milliseconds &d = 5ms) { return Give<>(d.count()); }

Give<> calls(const std::function<int()> &f = [] { return 4; }) { return Give<>(f()); }

Give<> counts(const std::string &s = std::string(3, 'x') + "y",
              const std::vector<int> &v = {1, 2}) {
  return Give<>(s.size() + v.size());
}

Task args() {
  byPointer(0, co_await Give<>(1));
  byPointer(NULL, co_await Give<>(1));
  byPointer({}, co_await Give<>(1));
  byPointer("lit", co_await Give<>(1));
  byFunctionPointer(overloaded, co_await Give<>(1));
  byFunctionPointer(&overloaded, co_await Give<>(1));
  byFunctionPointer(generic, co_await Give<>(1));
  byFunctionPointer([](int) { return 7; }, co_await Give<>(1));
  byFunction(overloaded, co_await Give<>(1));
  byFunction(generic<int>, co_await Give<>(1));
  int n = 1;
  byAggregate({n, 2}, co_await Give<>(1));
  byReference({.a = n}, co_await Give<>(1));
  byReference({}, co_await Give<>(1));
  byArray({n, 2}, co_await Give<>(1));
  int two[] = {1, 2};
  bySpan(two, co_await Give<>(1));
  bySpan(std::vector{3, 4}, co_await Give<>(1));
  bySpan({{5, 6}}, co_await Give<>(1));
  Packed pk{1, 2};
  pk.i += co_await Give<>(1);
  say("pk", pk.i + co_await Give<>(1));
  pk.i = co_await Give<>(4);
  co_yield pk.i;
  Bits bits{1, 0};
  bits.a += co_await Give<>(1);
  say("b", bits.a - co_await Give<>(5) < 0);
  co_yield +bits.a;
  Vector vec = {1, co_await Give<>(2), 3, 4};
  vec[co_await Give<>(0)] = 9;
  vec += co_await Give<>(1);
  vec[1] = co_await Give<>(3);
  co_yield vec[0] + vec[1];
  base(make(), co_await Give<>(1));
  sliced(make(), co_await Give<>(1));
  say("g", make().get(co_await Give<>(1)));
  say("v", make().Base::vg(co_await Give<>(1)));
  say("s", make().sg(co_await Give<>(1)));
  Derived d;
  auto pm = &Base::vg;
  say("pm", (d.*pm)(co_await Give<>(2)));
  say("pm", (make().*pm)(co_await Give<>(2)));
  say("surr", Surrogate()(co_await Give<>(1)));
  std::atomic<int> at{0};
  at += co_await Give<>(1);
  at = at + co_await Give<>(1);
  co_yield at.load();
  volatile int vol = 1;
  say("vol", vol + co_await Give<>(1));
  std::printf("%s %d %f %c\n", std::string("abc").c_str(), co_await Give<>(1), 1.5f, 'x');
  co_await waits();
  co_await counts();
  co_await calls();
  __int128 big = co_await Give<>(1);
  _Complex double cd = 1;
  cd += co_await Give<>(1);
  co_yield int(big + __real__ cd);
  say("expect", __builtin_expect(co_await Give<>(1), 0));
  int res;
  __builtin_add_overflow(n, co_await Give<>(1), &res);
  co_yield res;
  say("cl", (int[]){1, co_await Give<>(2)}[1]);
  say("dc", dynamic_cast<Derived *>(co_await Give<>(1) ? (Base *)&d : nullptr) == &d);
}

int main() { DRIVE(args()); }
