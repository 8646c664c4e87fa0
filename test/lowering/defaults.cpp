// The temporaries of default arguments outlive the suspensions of the caller's full-expression.
// RUN: %check-lowered %s
#include "trace.h"

namespace units {
Noisy operator""_n(unsigned long long value) { return Noisy(value); }
struct Where {
  Where(const char *, unsigned number) : line(number) {}
  unsigned line;
};
struct Wrapper {
  Wrapper(const Noisy &given) : inner(given) {}
  const Noisy &inner;
};
struct Peek : Give<> {
  Peek(const Noisy &given) : Give(0), seen(given) {}
  int await_resume() const { return Give::await_resume() + say("still", seen.id); }
  const Noisy &seen;
};

Peek literal(const Noisy &value = 1_n) { return value; }
Peek nested(int, const Wrapper &wrapper = Wrapper(Noisy(2))) { return wrapper.inner; }
Peek member(const Noisy &value = Wrapper(3).inner) { return value; }
Peek chained(const Wrapper &sum = Wrapper(Wrapper(4).inner).inner) { return sum.inner; }
} // namespace units

struct Located {
  struct promise_type : Task::promise_type {
    Located get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    template <class T>
    T &&await_transform(T &&awaiter, const units::Where &where = units::Where(__builtin_FILE(), __builtin_LINE())) {
      return say("line", where.line), static_cast<T &&>(awaiter);
    }
  };
  std::coroutine_handle<> handle;
};

template <class Result> Result all() {
  co_await units::literal();
  co_await units::nested(co_await Give<>(1));
  co_await units::member();
  co_await units::chained();
}
Located located() try {
  co_await units::literal();
  co_await Give<>(1);
} catch (int) {
}

int main() {
  DRIVE(all<Task>());
  DRIVE(located());
}
