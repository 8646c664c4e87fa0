// The promise bases of <decoro/storage.h> behave alike in native and lowered builds.
// RUN: %check-lowered %s %cflags
// RUN: %check-lowered --native '%gxx -std=c++20' --cxx '%clangxx -std=c++17 -O2' %s %cflags

#include "expect.h"

#include <decoro/storage.h>

#include <coroutine>

/// A coroutine that waits to be resumed and frees itself at its end. `Base<promise_type>` stores
/// it, and `Failure<Job>` says what happens when there is no room.
template <template <class> class Base, template <class> class Failure> struct Job {
  struct promise_type : Base<promise_type>, Failure<Job> {
    Job get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<> frame;
};

template <class Result> struct ReturnEmpty {
  static Result get_return_object_on_allocation_failure() { return {}; }
};
struct NoRoom {};
template <class> struct Throw {
  static void unhandled_allocation_failure() { throw NoRoom(); }
};

int guards_made = 0;
struct CountingGuard {
  CountingGuard() { ++guards_made; }
};
template <class Promise> using PoolOfTwo = decoro::static_pool<Promise, 128, 2, CountingGuard>;

template <class Result> Result add(int &total, int amount) {
  total += amount;
  co_return;
}

void a_pool_runs_out_and_recovers() {
  using Result = Job<PoolOfTwo, ReturnEmpty>;
  int total = 0;
  const Result first = add<Result>(total, 1);
  const Result second = add<Result>(total, 2);
  EXPECT(first.frame && second.frame && !add<Result>(total, 4).frame && guards_made == 3);
  first.frame.resume();
  second.frame.destroy();
  const Result third = add<Result>(total, 8);
  const Result fourth = add<Result>(total, 16);
  EXPECT(third.frame == second.frame && fourth.frame == first.frame && guards_made == 7);
  third.frame.resume();
  fourth.frame.resume();
  EXPECT(total == 25);
}

template <class Guard> struct Many {
  template <class Promise> using Pool = decoro::static_pool<Promise, 128, 256, Guard, 32>;
};

template <class Guard> void every_block_is_handed_out_once() {
  using Result = Job<Many<Guard>::template Pool, ReturnEmpty>;
  int total = 0;
  for (int round = 1; round <= 2; ++round) {
    Result jobs[256];
    for (Result &job : jobs)
      job = add<Result>(total, 1);
    EXPECT(!add<Result>(total, 1).frame);
    for (int i = 0; i < 256; ++i)
      jobs[i * 7 % 256].frame.resume();
    EXPECT(total == 256 * round);
  }
}

void an_exhausted_pool_calls_the_handler() {
  using Result = Job<PoolOfTwo, Throw>;
  int total = 0;
  const Result jobs[] = {add<Result>(total, 1), add<Result>(total, 2)};
  EXPECT(throws<NoRoom>([&] { add<Result>(total, 4); }));
  for (const Result job : jobs)
    job.frame.resume();
  EXPECT(total == 3);
}

using Placed = Job<decoro::caller_storage, ReturnEmpty>;
using Buffer = decoro::frame_buffer<128>;

Placed increment(int &total, Buffer &) {
  ++total;
  co_return;
}

bool holds(const Buffer &buffer, Placed job) {
  const void *frame = job.frame.address();
  return buffer.in_use() && frame > &buffer && frame < &buffer + 1;
}

void a_buffer_holds_one_frame_at_a_time() {
  Buffer buffer;
  int total = 0;
  for (int round = 1; round <= 2; ++round) {
    EXPECT(!buffer.in_use());
    const Placed job = increment(total, buffer);
    EXPECT(holds(buffer, job) && !increment(total, buffer).frame);
    job.frame.resume();
    EXPECT(total == round);
  }
}

struct Machine : Buffer {
  Placed run() {
    ran = true;
    co_return;
  }
  bool ran = false;
};

void an_object_holds_the_frame_of_its_member() {
  Machine machine;
  const Placed job = machine.run();
  EXPECT(holds(machine, job));
  job.frame.resume();
  EXPECT(machine.ran && !machine.in_use());
}

int main() {
  RUN_TEST(a_pool_runs_out_and_recovers);
  RUN_TEST(every_block_is_handed_out_once<decoro::lock_free>);
  RUN_TEST(every_block_is_handed_out_once<decoro::unguarded>);
  RUN_TEST(an_exhausted_pool_calls_the_handler);
  RUN_TEST(a_buffer_holds_one_frame_at_a_time);
  RUN_TEST(an_object_holds_the_frame_of_its_member);
}
