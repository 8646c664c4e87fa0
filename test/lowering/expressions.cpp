// A suspension may stand anywhere in an expression, and changes neither order nor lifetimes.
// RUN: %check-lowered %s
#include "trace.h"

struct Stream {
  Stream &operator<<(const Noisy &value) { return say("put", value.id), *this; }
  int &operator[](const Noisy &index) { return say("at", index.id), cell; }
  int operator()(int value) { return say("call", value); }
  int cell = 0;
};
struct Arrow : Noisy {
  Stream *operator->() const { return stream; }
  Stream *stream;
};
struct Three {
  Pinned a, b;
  int c = 9;
};
struct Viewed {
  const Noisy &view;
  Pinned pinned;
  int last;
};
struct Base {
  virtual ~Base() = default;
  virtual int get(int value) { return value; }
};
Give<> peek(const Noisy &value, const Noisy &fallback = Noisy(50)) { return Give<>(value.id + fallback.id); }
Give<> total(std::initializer_list<Noisy> values) { return Give<>(values.size()); }
int take(Pinned pinned, int value) { return say("take", pinned.id + value); }
int takeThree(Three three) { return say("three", three.a.id + three.b.id + three.c); }

Task operators() {
  Stream stream;
  stream << Noisy(1) << co_await Give<Noisy>(2) << 3 << co_await Give<>(4);
  stream[co_await Give<>(5)] = co_await Give<>(6);
  stream.cell += co_await peek(7);
  Arrow{8, &stream}->operator()(co_await Give<>(9));
  (say("left"), co_await Give<>(1), say("right"));
  say("nested", co_await Give<>(co_await Give<>(1) + 1));
  say("unary", -co_await Give<>(2));
  co_await total({1, co_await Give<>(2), 3});
}

Task conditions(int which) {
  say("and", Noisy(which).id && co_await peek(1));
  say("or", co_await Give<>(which) || Noisy(2).id || co_await Give<>(3));
  Pinned chosen = which ? co_await Give<Pinned>(4) : Pinned(5);
  Noisy a(6), b(7);
  (which ? a : b).id = co_await Give<>(8);
  which ? void(co_await peek(9)) : throw 10;
  say("all", chosen.id + a.id + b.id);
}

Task objects() {
  Three three{1, co_await Give<>(2)};
  Pinned array[] = {3, co_await Give<Pinned>(4), 5};
  Three parenthesised = (Three{6, co_await Give<>(7)});
  Viewed viewed{8, 9, co_await Give<>(10)};
  take(co_await Give<Pinned>(11), 12);
  delete new Pinned(co_await Give<>(13));
  delete[] new int[co_await Give<>(2)]{1, 2};
  delete new Three{14, co_await Give<>(15)};
  auto closure = [first = Noisy(16).id, second = co_await Give<Pinned>(17)] { return first + second.id; };
  say("all", three.c + array[2].id + parenthesised.b.id + viewed.view.id + closure());
  throw co_await Give<Noisy>(18);
}

Task blocks(int which) {
  Pinned value = ({
    Noisy inner(1);
    if (co_await Give<>(which))
      co_return;
    Pinned(2);
  });
  for (int i = 0; i != 2; ++i)
    say("block", ({ if (co_await Give<>(i)) break; i; }));
  Noisy enclosed = (({ co_await Give<>(3); Noisy(4); }));
  say("all", value.id + enclosed.id);
}

int main() {
  DRIVE(operators());
  DRIVE(objects());
  for (const int which : {0, 1}) {
    DRIVE(conditions(which));
    DRIVE(blocks(which));
  }
}
