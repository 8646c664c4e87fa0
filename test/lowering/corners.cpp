// Statements and declarations in their least usual forms.
// RUN: %check-lowered %s -w
#include "trace.h"

#include <cassert>
#include <complex>
#include <string>

namespace a::b {}

Task corners(int k) {
  ;
  ;
  {
  }
  {
    co_yield 1;
    ;
  }
  if (k)
    co_yield 2;
  else
    ;
  if (k)
    if (k > 1)
      co_yield 3;
    else
      co_yield 4;
  while (k-- > 0)
    if (co_await Give<>(k))
      continue;
    else
      break;
  for (;; co_yield 5)
    if (k++ > 0)
      break;
  for (co_yield 6; false;)
    ;
  do
    co_yield 7;
  while (0);
  switch (k)
  case 2:
  default:
    co_yield 8;
  switch (co_await Give<>(1)) {
    int z;
  case 1:
    z = 1;
    co_yield z;
    [[fallthrough]];
  case 2 ... 5:
    break;
  }
  int extern_fn(int);
  extern int ev;
  typedef int I;
  namespace n = a::b;
  using std::string;
  static_assert(true);
  using namespace std;
  string s = "abc"s, t(s), *u = &t;
  co_yield 1;
  co_yield u->size();
  int x = sizeof(x), *self = (int *)&self;
  co_yield x;
  co_yield self == (int *)&self;
  (void)co_await Give<>(1);
  static_cast<void>(co_await Give<>(2));
  void(co_await Give<>(3));
  complex<double> z{1.0, double(co_await Give<>(2))};
  co_yield z.imag();
  int v = co_await Give<>(1), w = v + co_await Give<>(2), &rr = w;
  co_yield v;
  co_yield rr;
  v = w = co_await Give<>(5);
  v <<= co_await Give<>(1);
  co_yield v++ + 1;
  co_yield v;
  char buf[8] = {};
  buf[co_await Give<>(1)] = 'x';
  (co_await Give<>(2))[buf] = 'y';
  co_yield buf[1] + buf[2];
  assert(co_await Give<>(1) == 1 && "msg");
  auto mp = &Noisy::id;
  Noisy o(3);
  o.*mp += co_await Give<>(1);
  (&o)->*mp = (&o)->*mp + co_await Give<>(1);
  co_yield o;
  o.~Noisy();
  new (&o) Noisy(co_await Give<>(4));
  co_yield o;

  struct L {
    Task inner(int q) {
      struct M {
        static Task mm() { co_yield 2; }
      };

      co_yield q;
      DRIVE(M::mm());
    }
  } l;

  DRIVE(l.inner(1));
  float fl = co_await Give<float>(1) / 2;
  long double ld = fl;
  co_yield 0;
  co_yield ld * 4;
  decltype(nullptr) np = nullptr;
  enum class E : char { A = 3 } e = E::A;
  co_yield 0;
  co_yield int(e) + (np == nullptr);
  const int ci = co_await Give<>(3);
  auto lam = [=]() mutable { return ci + ++v; };
  co_yield lam();
  co_yield lam();
  const int N = 4;
  auto l2 = [] { return N; };
  int aa[N]{};
  co_yield l2();
  co_yield aa[3];
  co_return k ? void() : void(say("v"));
}

int main() { DRIVE(corners(2)); }
