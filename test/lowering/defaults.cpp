// The temporaries of default arguments outlive the suspensions of the caller's full-expression.
// RUN: %check-lowered %s
#include "trace.h"

#include <chrono>
#include <string>
#include <string_view>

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

namespace library {
using namespace std::literals;

struct Options {
  int retries = 1, port = 2;
  Noisy label = 3;
};
struct View {
  View(const Noisy &shown, const Noisy &other = 9) : first(shown), second(other) {}
  const Noisy &first, &second;
};
struct Mask {
  friend Mask operator|(const Mask &a, const Mask &b) { return {a.bits | b.bits}; }
  int bits;
};
template <class T, int Number> T make() { return T(Number); }
inline bool verbose = true;

// Each of these reads its arguments only after the suspension.
template <class Read> auto later(Read read) {
  struct Awaiter : std::suspend_always {
    void await_resume() const { say("read", static_cast<int>(read())); }
    Read read;
  };
  return Awaiter{{}, read};
}
auto timeout(std::chrono::milliseconds limit = std::chrono::milliseconds{4},
             std::chrono::milliseconds converted = 5s) {
  return later([=] { return (limit + converted).count(); });
}
auto literals(const std::chrono::milliseconds &limit = 6s,
              const std::string &name = "too long for the string itself"s) {
  return later([&] { return limit.count() + name[1]; });
}
auto designated(const Options &options = {.port = 80, .label{7}}) {
  return later([&] { return options.retries * 1000 + options.port + options.label.id; });
}
auto nested(View view = View(Noisy(8))) {
  return later([=] { return view.first.id * 10 + view.second.id; });
}
auto viewed(std::string_view text = std::string(40, 'x').append("y")) {
  return later([=] { return text.back(); });
}
auto listed(std::initializer_list<Noisy> values = {10, 11}) {
  return later([=] { return values.begin()[1].id; });
}
auto computed(const Mask &mask = Mask{verbose ? 1 : 2} | Mask{4},
              const Noisy &made = make<Noisy, 12>()) {
  return later([&] { return mask.bits + made.id; });
}
} // namespace library

template <class T> Task calls() {
  co_await library::timeout();
  co_await library::literals();
  co_await library::designated();
  co_await library::nested();
  co_await library::viewed();
  co_await library::listed();
  co_await library::computed();
}

int main() {
  DRIVE(calls<int>());
  calls<long>().handle.destroy();
  DRIVE(all<Task>());
  DRIVE(located());
}
