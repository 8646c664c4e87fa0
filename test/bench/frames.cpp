// Prints the size of each coroutine's frame, as its promise's operator new sees it.

#include "task.h"
#include "workload.h"

#include <algorithm>
#include <array>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <string_view>

namespace {

std::size_t last_frame_size = 0;

struct Weighing {
  static void *operator new(std::size_t size) {
    last_frame_size = size;
    return ::operator new(size);
  }
  static void operator delete(void *frame) { ::operator delete(frame); }
};

/// A generator of ints, which is created and destroyed but never run.
struct Numbers {
  struct promise_type : Weighing {
    int value;

    Numbers get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int yielded) {
      value = yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };

  std::coroutine_handle<> handle;
  ~Numbers() { handle.destroy(); }
};

template <class T> using WeighedTask = Task<T, Weighing>;

/// Stands for a function that reads, writes and may keep `data`.
int touch(void *data) {
  return opaque(+[](void *) { return 0; })(data);
}

Numbers counting(int limit) {
  for (int i = 0; i < limit; ++i)
    co_yield i;
}

Numbers buffers_in_two_arms(int which) {
  if (which != 0) {
    std::array<char, 512> large;
    co_yield touch(&large);
    touch(&large);
  } else {
    std::array<char, 384> small;
    co_yield touch(&small);
    touch(&small);
  }
}

Numbers buffers_between_suspensions(int) {
  {
    std::array<char, 1024> before;
    touch(&before);
  }
  co_yield 0;
  {
    std::array<char, 512> after;
    touch(&after);
  }
}

struct Read : std::suspend_always {
  std::array<char, 48> request{};
  void await_suspend(std::coroutine_handle<>) { touch(this); }
  void await_resume() { touch(this); }
};

Numbers six_awaiters(int) {
  co_await Read{};
  co_await Read{};
  co_await Read{};
  co_await Read{};
  co_await Read{};
  co_await Read{};
}

Numbers chain_of_scalars(int seed) {
  long a = opaque(seed);
  co_yield 1;
  long b = opaque(a + 1);
  co_yield 2;
  long c = opaque(b + 1);
  co_yield 3;
  long d = opaque(c + 1);
  co_yield 4;
  long e = opaque(d + 1);
  co_yield 5;
  opaque(e);
}

Numbers chain_of_sums(int seed) {
  long a = seed + 1;
  co_yield static_cast<int>(a);
  long b = a + 2;
  co_yield static_cast<int>(b);
  long c = b + 3;
  co_yield static_cast<int>(c);
  long d = c + 4;
  co_yield static_cast<int>(d);
}

Numbers range_for(int first) {
  const std::array<int, 4> values{first, 2, 3, 4};
  for (int value : values)
    if (value % 3 != 0)
      co_yield value;
}

Numbers table(int) {
  const std::array<int, 6> primes{2, 3, 5, 7, 11, 13};
  for (int prime : primes)
    co_yield prime;
}

Numbers by_reference(const std::string &text) {
  for (const char &letter : text)
    co_yield letter;
}

Numbers read_by_callees(int seed) {
  const std::string_view text = opaque("text");
  const std::size_t limit = opaque(seed);
  const int length = static_cast<int>(std::min(text.size(), limit));
  co_yield length;
  co_yield length;
}

Numbers over_view(std::string_view text) {
  for (char letter : text)
    co_yield letter;
}

WeighedTask<int> leaf_task(int value) { co_return 2 * value; }

WeighedTask<int> tree_task(int depth) {
  if (depth == 0)
    co_return 1;
  int left = co_await opaque(tree_task)(depth - 1);
  int right = co_await opaque(tree_task)(depth - 1);
  co_return left + right + 1;
}

WeighedTask<int> either_task(int value) {
  co_return value != 0 ? co_await opaque(leaf_task)(value) : co_await opaque(leaf_task)(1);
}

WeighedTask<std::string> fetch(const std::string &key) { co_return key; }

WeighedTask<std::string> request_handler(int id) {
  std::string user = co_await opaque(fetch)(std::to_string(id));
  std::string path = co_await opaque(fetch)(user);
  co_return co_await opaque(fetch)(path);
}

template <class Coroutine, class Argument = int>
void weigh(const char *name, Coroutine *coroutine, const Argument &argument = 1) {
  opaque(coroutine)(argument);
  std::cout << last_frame_size << ' ' << name << '\n';
}

} // namespace

int main() {
  weigh("counting generator", counting);
  weigh("512 or 384 bytes in the arms of an if", buffers_in_two_arms);
  weigh("buffers that cross no suspension", buffers_between_suspensions);
  weigh("six 48-byte awaiters in sequence", six_awaiters);
  weigh("chain of scalar locals", chain_of_scalars);
  weigh("chain of sums that Clang recomputes", chain_of_sums);
  weigh("range-for over a local array", range_for);
  weigh("range-for over a table of constants", table);
  weigh("range-for by reference", by_reference, std::string());
  weigh("locals that callees only read", read_by_callees);
  weigh("range-for over a string_view parameter", over_view, std::string_view());
  weigh("task that awaits nothing", leaf_task);
  weigh("task that awaits two tasks", tree_task);
  weigh("task that awaits in each arm of ?:", either_task);
  weigh("request handler", request_handler);
}
