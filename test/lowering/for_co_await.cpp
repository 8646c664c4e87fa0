// The `for co_await` of the Coroutines TS awaits begin(), and then each ++.
// RUN: %check-lowered %s -Wno-deprecated-coroutine

#include "trace.h"

struct Cursor {
  Cursor(int at) : place(at) {}
  Give<> operator++() { return Give<>(++place.id); }
  Noisy operator*() const { return place.id * 10; }
  bool operator!=(int last) const { return place.id != last; }
  Noisy place;
};

struct Stream {
  Give<Cursor> begin() const { return Give<Cursor>(0); }
  int end() const { return length.id; }
  Noisy length;
};

struct Quick {
  struct Step {
    std::suspend_always operator++() { return ++at, std::suspend_always{}; }
    int operator*() const { return at; }
    bool operator!=(int last) const { return at != last; }
    int at;
    Step(int from) : at(from) {}
  };
  friend Give<Step> begin(Quick) { return Give<Step>(1); }
  friend int end(Quick) { return 4; }
};

Task plain() {
  for co_await (Noisy each : Stream{2})
    say("each", each.id);
}

Task jumps(int sum) {
  for co_await (const Noisy &each : Stream{co_await Give<>(5)}) {
    const Pinned inner(each.id);
    if (each.id == 10)
      continue;
    if (each.id == 30)
      break;
    for co_await (int step : Quick{})
      sum += step;
    co_yield sum;
  }
  say("sum", sum);
}

template <class Range> Task dependent(Range range) {
  for co_await (auto &&each : range)
    say("each", Noisy(each).id);
}

struct Transformed {
  struct promise_type : Task::promise_type {
    Transformed get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    template <class T> const T &await_transform(const T &given) { return say("transform"), given; }
  };
  std::coroutine_handle<> handle;
};

Transformed transformed() {
  for co_await (Noisy each : Stream{2})
    say("each", each.id);
}

int main() {
  DRIVE(plain());
  DRIVE(jumps(1));
  DRIVE(dependent(Stream{2}));
  DRIVE(dependent(Quick{}));
  DRIVE(transformed());
}
