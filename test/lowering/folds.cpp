// A fold applies its operators, and keeps their results, as the expression that it stands for does.
// RUN: %check-lowered %s
#include "trace.h"

struct Log {
  Log &operator<<(int value) { return say("log", value), *this; }
  Log &operator<<(const Noisy &value) { return say("log object", value.id), *this; }
};
Noisy operator+(const Noisy &a, const Noisy &b) { return Noisy(a.id + b.id); }
Noisy operator&&(const Noisy &a, const Noisy &b) { return Noisy(a.id * b.id); }
Pinned operator|(const Pinned &a, int b) { return Pinned(a.id + b); }
Give<> wait(const Noisy &value) { return Give<>(value.id); }

template <class... Ts> Task shifts(Ts... each) {
  Log log;
  (log << ... << co_await each);
  (log << ... << co_await each) << co_await Give<>(9);
}
template <class... Ts> Task sums(Ts... each) {
  say("left", (... + co_await each).id);
  say("right", (co_await each + ...).id);
  Noisy seeded = (Noisy(100) + ... + co_await each);
  say("seeded", seeded.id);
  say("seeded right", (co_await each + ... + Noisy(200)).id);
  say("overloaded", (... && co_await each).id);
}
template <class... Ts> Task immovable(Ts... each) {
  const Pinned whole = (Pinned(1) | ... | co_await each);
  co_await Give<>(whole.id);
}
template <class... Ts> Task results(const Ts &...each) {
  co_await wait((... + each));
  co_await wait((each + ...));
  co_await wait((each + ... + Noisy(7)));
}
template <class... Ts> Task single(Ts... each) {
  say("one", (co_await each && ...));
  say("all", (true && ... && co_await each));
  say("any", (co_await each || ... || false));
}

template <class... Ts> Task intoBitField(Ts... each) {
  struct {
    unsigned low : 3;
  } bits{};
  bits.low = (1 + ... + co_await Give<>(each));
  say("low", bits.low);
}

int main() {
  DRIVE(intoBitField(3, 5));
  DRIVE(shifts(Give<>(1), Give<Noisy>(2), Give<>(3)));
  DRIVE(shifts());
  DRIVE(sums(Give<Noisy>(1), Give<Noisy>(2), Give<Noisy>(4)));
  DRIVE(sums(Give<Noisy>(1), Give<Noisy>(2)));
  DRIVE(immovable(Give<>(2), Give<>(4)));
  const Noisy a(1), b(2), c(4);
  DRIVE(results(a, b, c));
  DRIVE(results(a));
  DRIVE(single(Give<>(2), Give<>(0), Give<>(3)));
  DRIVE(single(Give<>(2)));
}
