// <decoro/continuation.h>, native and lowered, under each sanitizer.
// RUN: %check-lowered --native '%clangxx -std=c++20 %sanitize' %s %cflags
// RUN: %check-lowered --native '%gxx -std=c++20 -fsanitize=thread' \
// RUN:   --cxx '%clangxx -std=c++17 -fsanitize=thread' %s %cflags

#include "expect.h"
#include "lazy.h"

#include <decoro/continuation.h>

#include <atomic>
#include <functional>
#include <memory>
#include <thread>

using decoro::continuation;
using decoro::suspend;
using decoro::usage_error;

constexpr long dropped = -1;

/// Starts a coroutine that awaits `block`. It returns the value, minus a thrown int, or `dropped`.
template <class Block> Lazy start(Block block) {
  Lazy task = [](Block own) -> Lazy {
    try {
      co_return co_await suspend<int>(own);
    } catch (int code) {
      co_return -code;
    } catch (const decoro::dropped_continuation &) {
      co_return dropped;
    }
  }(block);
  task.handle.resume();
  return task;
}

Lazy park(continuation<int> &place) {
  return start([&place](continuation<int> k) { place = std::move(k); });
}

bool ended_with(const Lazy &task, long value) {
  return task.handle.done() && task.await_resume() == value;
}

void resumes_with_a_value_or_an_exception() {
  continuation<int> k;
  const Lazy first = park(k);
  EXPECT(k && !first.handle.done());
  k.resume(5);
  EXPECT(ended_with(first, 5));

  const Lazy second = park(k);
  k.resume_with_exception(std::make_exception_ptr(9));
  EXPECT(ended_with(second, -9));
}

struct Fragile {
  Fragile(int code) { throw code; }
};

Eager await_each_kind(continuation<> &pause, int &stage) {
  const std::unique_ptr<int> box =
      co_await suspend<std::unique_ptr<int>>([](auto k) { k.resume(std::make_unique<int>(1)); });
  int &alias = co_await suspend<int &>([&](auto k) { k(stage); });
  alias = *box;
  co_await suspend([&](auto k) { pause = k; });
  try {
    co_await suspend<Fragile>([](auto k) { k.resume(2); });
  } catch (int code) {
    stage = code;
  }
}

void carries_any_type() {
  continuation<> pause;
  int stage = 0;
  await_each_kind(pause, stage);
  EXPECT(stage == 1);
  pause();
  EXPECT(stage == 2);
}

void fits_a_std_function_and_a_void_pointer() {
  std::function<void(int)> callback;
  const Lazy first = start([&](auto k) { callback = std::move(k); });
  std::function<void(int)>{callback}(3);
  EXPECT(ended_with(first, 3));

  void *context = nullptr;
  const Lazy second = start([&](auto k) { context = k.release(); });
  EXPECT(!second.handle.done());
  continuation<int>::adopt(context).resume(4);
  EXPECT(ended_with(second, 4));
}

Lazy sum_without_suspending(int times) {
  long sum = 0;
  for (int i = 0; i < times; ++i) {
    const long before = sum;
    const int one = co_await suspend<int>([&](auto k) {
      k.resume(1);
      EXPECT(sum == before); // the coroutine waits for the block to return
    });
    sum += one;
  }
  co_return sum;
}

void an_early_resume_takes_no_stack() {
  const Lazy task = sum_without_suspending(1'000'000);
  task.handle.resume();
  EXPECT(ended_with(task, 1'000'000));
}

void reports_misuse() {
  continuation<int> k;
  EXPECT(throws<usage_error>([&] { k.resume(1); }));
  {
    const Lazy task = park(k);
    EXPECT(throws<usage_error>([&] { k.resume_with_exception(nullptr); }));
    continuation<int>(k).resume(1);
    EXPECT(throws<usage_error>([&] { k.resume(2); }) && ended_with(task, 1));
  }
  EXPECT(throws<usage_error>([&] { k.resume_with_exception(std::make_exception_ptr(3)); }));
}

void dropping_the_last_copy_throws_in_the_coroutine() {
  EXPECT(ended_with(start([](auto) {}), dropped));

  continuation<int> k;
  const Lazy task = park(k);
  continuation<int> copy = k;
  k = {};
  EXPECT(!task.handle.done());
  copy = {};
  EXPECT(ended_with(task, dropped));
}

void a_block_that_throws_wins_over_any_resume() {
  continuation<int> late;
  const Lazy first = start([&](auto k) {
    late = k;
    throw 6;
  });
  late.resume(1);
  EXPECT(ended_with(first, -6));

  const Lazy second = start([](auto k) {
    k.resume(1);
    throw 7;
  });
  EXPECT(ended_with(second, -7));
}

void a_destroyed_coroutine_ignores_its_continuation() {
  continuation<int> k;
  park(k);
  k.resume(1);
  park(k);
  k = {};
}

// Two threads resume copies of one continuation while its block is returning.
void settles_races() {
  for (int round = 0; round < 300; ++round) {
    std::thread racers[2];
    std::atomic<int> refused{0};
    const Lazy task = start([&](auto k) {
      for (std::thread &racer : racers)
        racer = std::thread([k, &refused] { refused += throws<usage_error>([&] { k(8); }); });
    });
    for (std::thread &racer : racers)
      racer.join();
    EXPECT(ended_with(task, 8) && refused == 1);

    std::thread dropper;
    const Lazy orphan = start([&](auto k) { dropper = std::thread([k] {}); });
    dropper.join();
    EXPECT(ended_with(orphan, dropped));
  }
}

int main() {
  RUN_TEST(resumes_with_a_value_or_an_exception);
  RUN_TEST(carries_any_type);
  RUN_TEST(fits_a_std_function_and_a_void_pointer);
  RUN_TEST(an_early_resume_takes_no_stack);
  RUN_TEST(reports_misuse);
  RUN_TEST(dropping_the_last_copy_throws_in_the_coroutine);
  RUN_TEST(a_block_that_throws_wins_over_any_resume);
  RUN_TEST(a_destroyed_coroutine_ignores_its_continuation);
  RUN_TEST(settles_races);
}
