// Frames that cross threads. The pool steps aside under a sanitizer, so two builds force it on.
// DEFINE: %{check} = -std=c++17 -g %cflags -I%inputs %t.cpp -pthread -o %t && %t | FileCheck %s
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: %gxx -fsanitize=thread %{check}
// RUN: %clangxx -fsanitize=thread -O2 -DDECORO_POOL %{check}
// RUN: %gxx %sanitize -DDECORO_POOL %{check}

#include "expect.h"
#include "lazy.h"

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

enum class Action { resume, destroy };

/// Has another thread finish with the frame before await_suspend returns. The flag is relaxed, so
/// that it does not order a later access to the frame after what that thread did.
template <class Result> struct HandOver : std::suspend_always {
  HandOver(std::thread &place, Action what) : worker(&place), action(what) {}

  Result await_suspend(std::coroutine_handle<> frame) const {
    static std::atomic<bool> finished;
    finished.store(false, std::memory_order_relaxed);
    std::thread &place = *worker;
    place = std::thread([frame, what = action] {
      what == Action::resume ? frame.resume() : frame.destroy();
      finished.store(true, std::memory_order_relaxed);
    });
    while (!finished.load(std::memory_order_relaxed))
      std::this_thread::yield();
    if constexpr (std::is_same_v<Result, bool>)
      return true;
    else if constexpr (!std::is_void_v<Result>)
      return std::noop_coroutine();
  }

  std::thread *worker;
  Action action;
};

template <class Result>
Eager emigrate(std::thread &worker, Action action, std::shared_ptr<int> steps) {
  const std::shared_ptr<int> local = steps;
  for (int step = 1; step <= 2; ++step) {
    *local = step;
    if (step == 1)
      co_await HandOver<Result>(worker, action);
  }
}

template <class Result> void hands_over_inside_await_suspend() {
  for (const Action action : {Action::resume, Action::destroy}) {
    std::thread worker;
    const auto steps = std::make_shared<int>(0);
    emigrate<Result>(worker, action, steps);
    worker.join();
    EXPECT(*steps == (action == Action::resume ? 2 : 1) && steps.use_count() == 1);
  }
}

Lazy twice(long value) {
  co_await std::suspend_never{};
  co_return 2 * value;
}

// Each thread finishes the frames of one that has ended, while others do the same.
void frames_outlive_their_threads() {
  const auto relay = [] {
    std::vector<Lazy> tasks(2000);
    for (int leg = 0; leg < 4; ++leg)
      std::thread([&] {
        for (Lazy &task : tasks) {
          EXPECT(leg == 0 || task.finish() == 2L * (leg - 1));
          task = twice(leg);
        }
      }).join();
  };
  std::thread other(relay);
  relay();
  other.join();
}

// Only the pool orders one thread's frees before the other's reuse of those frames.
void frames_come_back_from_a_consumer() {
  std::vector<Lazy> first(10'000), second(10'000);
  for (Lazy &task : first)
    task = twice(1);
  std::atomic<int> stage{0};
  const auto wait_for = [&](int wanted) {
    while (stage.load(std::memory_order_relaxed) != wanted)
      std::this_thread::yield();
  };
  std::thread consumer([&] {
    first.clear();
    stage.store(1, std::memory_order_relaxed);
    wait_for(2);
  });
  wait_for(1);
  for (Lazy &task : second)
    task = twice(2);
  stage.store(2, std::memory_order_relaxed);
  consumer.join();
  for (Lazy &task : second)
    EXPECT(task.finish() == 4);
}

/// Frees one frame in its destructor, and makes two more of which one has a size not seen before.
struct LastWords {
  ~LastWords() {
    const auto unusual = []() -> Lazy {
      volatile char bytes[200] = {1};
      co_await std::suspend_always{};
      co_return bytes[0];
    };
    std::printf("%s: %ld\n", when, task.finish() + twice(2).finish() + unusual().finish());
  }

  const char *when;
  Lazy task{};
};

LastWords at_exit{"static"};

void frames_die_with_their_thread() {
  std::thread([] {
    thread_local LastWords after{"after the pool"};
    after.task = twice(1);
  }).join();
  std::thread([] {
    Lazy first = twice(2);
    thread_local const LastWords before{"before the pool", std::move(first)};
  }).join();
}

int main() {
  hands_over_inside_await_suspend<void>();
  hands_over_inside_await_suspend<bool>();
  hands_over_inside_await_suspend<std::coroutine_handle<>>();
  frames_outlive_their_threads();
  frames_come_back_from_a_consumer();
  frames_die_with_their_thread();
  at_exit.task = twice(3);
}

// CHECK:      after the pool: 7
// CHECK-NEXT: before the pool: 9
// CHECK-NEXT: static: 11
