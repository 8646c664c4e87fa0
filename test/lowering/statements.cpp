// Every statement round a suspension destroys what it built, once and in order.
// RUN: %check-lowered %s
#include "trace.h"

struct Truth : Noisy {
  using Noisy::Noisy;
  explicit operator bool() const { return id != 0; }
};
struct Range {
  struct End {};
  struct Iterator : Noisy {
    Noisy operator*() const { return Noisy(id * 10); }
    void operator++() { ++id; }
    bool operator!=(End) const { return id != 3; }
  };
  Iterator begin() const { return {1}; }
  End end() const { return {}; }
  Noisy owned{7};
};

Task loops() {
  for (Noisy i(0); i.id < co_await Give<>(2); i.id += co_await Give<>(1)) {
    Noisy inside(10 + i.id);
    if (i.id == 0)
      continue;
    co_yield inside;
  }
  int left = 2;
  while (Truth more{left--})
    co_yield more;
  do {
    Noisy once(5);
    if (co_await Give<bool>(1))
      continue;
    say("never");
  } while (co_await Give<Truth>(0));
  for (const Noisy &each : co_await Give<>(1) ? Range() : Range())
    co_yield each;
  for (int each : {co_await Give<>(1), 2})
    co_yield each;
}

Task branches(int which) {
  if (Noisy init(1); Truth test = co_await Give<Truth>(which))
    co_yield test;
  else if (co_await Give<>(0))
    say("never");
  else
    co_yield init;
  switch (Noisy init(2); co_await Give<>(which)) {
  case 0:
    co_yield 20;
    [[fallthrough]];
  case 1: {
    Noisy inner(21);
    co_yield inner;
    break;
  }
  default:
    int skipped;
    skipped = 3;
    co_yield skipped;
  case 9:
    skipped = 4;
    co_yield skipped;
    say("skipped", skipped);
  }
}

Task jumps() {
  int round = 0;
again:
  Noisy each(round);
  co_yield each;
  if (++round < 2)
    goto again;
  for (;;) {
    Noisy inner(9);
    co_yield inner;
    goto out;
  }
out:
  co_return;
}

Task handlers(Pinned *unused) try {
  Pinned outer(1);
  for (int i = 0; i != 2; ++i)
    try {
      Pinned inner(2);
      if (co_await Give<>(i))
        throw Noisy(3);
    } catch (const Noisy &caught) {
      say("caught", caught.id);
      break;
    }
  co_await Give<>(4);
} catch (int value) {
  say("function try block", value + (unused != nullptr));
  co_return;
}

int main() {
  DRIVE(loops());
  for (const int which : {0, 1, 2, 9})
    DRIVE(branches(which));
  DRIVE(jumps());
  DRIVE(handlers(nullptr));
}
