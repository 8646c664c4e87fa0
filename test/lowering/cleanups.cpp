// Objects in the frame and on the stack die in the order of the source, by every way out of a scope.
// RUN: %check-lowered %s -w
#include "trace.h"

#include <exception>
#include <map>
#include <string>
#include <tuple>
#include <vector>

struct Watch {
  int id;
  ~Watch() { say("uncaught", id * 10 + std::uncaught_exceptions()); }
};

#define LEAVE_IF(condition)                                                                        \
  if (Noisy inside(99); condition)                                                                 \
  break

Task loops() {
  Noisy outer(1);
  for (int i = 0; i < 5; ++i) {
    Noisy first(10 + i);
    co_await Give<>(i);
    Noisy onStack(20 + i);
    if (i == 0) {
      Noisy nested(30);
      continue;
    }
    LEAVE_IF(i == 2);
    say("round", i);
  }
  int n = 0;
  do {
    Noisy body(40 + n);
    co_await Give<>(n);
    if (n == 0)
      continue;
    say("do", n);
  } while (Noisy(50).id && ++n < 2);
  while (Noisy(60).id && co_await Give<>(n--)) {
    Noisy body(61);
    co_await Give<>(n);
    if (n == 1)
      continue;
    switch (n) {
    case 0: {
      Noisy chosen(62);
      co_await Give<>(n);
      if (n == 0)
        break;
      say("not reached", 0);
    }
    default:
      continue;
    }
    say("after the switch", n);
  }
}

Task jumps() {
  int rounds = 0;
again:
  Noisy repeated(1);
  co_await Give<>(rounds);
  if (++rounds < 2) {
    Noisy onStack(2);
    goto again;
  }
  {
    Noisy inner(3);
    co_await Give<>(3);
    if (rounds == 2)
      goto inside;
  }
  if (rounds == 7) {
    say("not reached", 0);
  inside:
    say("inside a copied statement", rounds);
  }
  co_await Give<>(4);
}

Task returns(int way) {
  Noisy outer(1);
  co_await Give<>(1);
  if (way == 0) {
    Noisy onStack(2);
    co_return;
  }
  for (const Noisy &each : {Noisy(3)})
    if (way == 1)
      co_return;
  try {
    Watch inner{4};
    co_await Give<>(2);
    if (way == 2)
      co_return;
    Watch onStack{5};
    throw Noisy(6);
  } catch (const Noisy &) {
    if (way == 3)
      co_return;
  }
  Watch last{7};
  co_await Give<>(3);
  throw 8;
}

// Variables of one name share a slot only while that keeps their order.
Task namesakes() {
  {
    Noisy a(1);
    Noisy b(2);
    co_await Give<>(1);
  }
  {
    Noisy b(3);
    Noisy a(4);
    co_await Give<>(a.id);
    say("a", a.id);
  }
}

Task many() {
  Noisy a(1), b(2), c(3), d(4), e(5), g(6), h(7), i(8), j(9), k(10), l(11), m(12), n(13), o(14),
      p(15), q(16), r(17), s(18);
  co_await Give<>(a.id + s.id);
  if (co_await Give<>(r.id))
    co_return;
  say("not reached", b.id);
}

int main() {
  DRIVE(loops());
  DRIVE(jumps());
  DRIVE(returns(0));
  DRIVE(returns(1));
  DRIVE(returns(2));
  DRIVE(returns(3));
  DRIVE(returns(4));
  DRIVE(namesakes());
  DRIVE(many());
}
