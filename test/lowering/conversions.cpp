// Whatever a conversion makes lives to the end of the full-expression, and has the right type.
// RUN: %check-lowered %s
#include "trace.h"

#include <array>
#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

struct Total {
  Total(std::initializer_list<int> values, const Noisy & = Noisy(9)) {
    for (const int value : values)
      sum += value;
  }
  long padding = 0, sum = 0;
};
Give<> add(const Total &total) { return Give<>(total.sum); }
Give<> count(const std::vector<Noisy> &values) { return Give<>(values.size()); }
int pick(Total) { return 1; }
template <class T> int pick(T) { return 2; }
struct Routed {
  Routed(int, const Noisy &route = Noisy(5)) : route(route) {}
  const Noisy &route;
};
Give<> send(const Routed &routed) { return Give<>(routed.route.id); }

Task lists(int n) {
  co_await add({1, 2, 3});
  co_await add({n, co_await Give<>(2)});
  co_await count({1, n});
  co_await Give<>(pick({n}));
  co_await send(1);
  co_await send(Routed(2));
}

using Clock = std::chrono::steady_clock;
Give<> open(const std::filesystem::path &path) { return Give<>(path.native().size()); }
Give<> until(const std::optional<Clock::time_point> &time) { return Give<>(time.has_value()); }
Give<> from(const std::map<int, int>::const_iterator &at) { return Give<>(at->second); }
Task library() {
  co_await open("name");
  co_await until(Clock::now());
  std::map<int, int> table{{1, 2}};
  co_await from(table.begin());
  std::vector<int> row{1};
  row.insert(row.begin(), co_await Give<>(3));
  say("front", row.front());
}

template <class T> struct Rows : Task {
  struct promise_type : Task::promise_type {
    Rows get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Give<> yield_value(const T &row) { return Give<>(std::get<1>(row)); }
  };
};
template <class T> Rows<std::pair<int, T>> numbered(T value) { co_yield {1, value}; }
template <std::size_t Length> Rows<std::array<int, Length>> filled() { co_yield {1, 2}; }
template <class Row> Rows<std::pair<Noisy, typename Row::value_type>> derived(Row row) {
  co_yield {1, row[0]};
}

template <class... Ts> Rows<std::tuple<Ts...>> zipped(Ts... values) { co_yield {values...}; }

struct Store {
  Give<> load() { return Give<>(1); }
};
struct Locking {
  struct Lock {
    Noisy held;
    Store store;
    Store *operator->() { return &store; }
  };
  Lock operator->() const { return {}; }
};
struct Twice {
  Locking operator->() const { return {}; }
};
template <class Pointer> Task through(Pointer pointer) { co_await pointer->load(); }

template <class T> Task builtIn(Give<T> give) {
  const T moved = std::move(co_await give);
  say("moved", moved + std::as_const(moved) + std::forward<T>(co_await give));
}

struct Cursor {
  explicit Cursor(const char *from) : text(from), at(text.c_str()) {}
  std::string text;
  const char *at;
};
struct Ring {
  Ring *next = this;
};
struct Job {
  Cursor cursor;
  Ring ring;
  int id;
};
// Clang binds the reference to the member, and GCC to a temporary.
struct __attribute__((packed)) Wire {
  int length;
};
struct Reading : Give<> {
  const int &value;
  void await_resume() const { say("read", value); }
};
Reading read(const int &value) { return {Give<>(0), value}; }
Task packed(const Wire *wire) { co_await read(wire->length); }

Task identity() {
  const Job job{Cursor("short"), Ring(), co_await Give<>(1)};
  say(job.cursor.at, job.ring.next == &job.ring);
}

using Wide = long long;
Wide wide() { return 1LL << 40; }
namespace inner {
namespace {
using Wide = short;
}
Task hidden() {
  auto value = wide();
  co_yield 1;
  say("wide", value >> 40);
}
} // namespace inner
struct Host {
  using Wide = char;
  friend Task befriended(Host) {
    auto value = wide();
    co_yield 1;
    say("wide", value >> 40);
  }
  Give<> operator co_await() { return Give<>(1); }
  Task self() { co_await *this; }
};
struct header : Noisy {};
struct handle : Noisy {};
header makeHeader() { return {}; }
Task likeTheRuntime() {
  auto first = makeHeader();
  handle second;
  co_yield first.id + second.id;
}

int main() {
  DRIVE(lists(4));
  DRIVE(library());
  DRIVE(numbered(2));
  DRIVE(numbered('c'));
  DRIVE(filled<2>());
  DRIVE(filled<3>());
  DRIVE(derived(std::string("a")));
  DRIVE(derived(std::vector{1}));
  DRIVE(zipped(1, 2));
  DRIVE(zipped(1, 'c', 3));
  Store store;
  DRIVE(through(&store));
  DRIVE(through(Locking()));
  DRIVE(through(Twice()));
  DRIVE(builtIn(Give<>(1)));
  DRIVE(identity());
  alignas(int) const Wire wire{7};
  DRIVE(packed(&wire));
  DRIVE(inner::hidden());
  DRIVE(befriended(Host()));
  Host host;
  DRIVE(host.self());
  DRIVE(likeTheRuntime());
}
