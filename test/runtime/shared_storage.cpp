// Threads share a static_pool that names no guard. No block is given out twice, and none is lost.
// DEFINE: %{check} = -std=c++17 -O1 %cflags -I%inputs %t.cpp -pthread -o %t && %t
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: %gxx -fsanitize=thread %{check}
// RUN: %clangxx -m32 %{check}

#include "expect.h"

#include <decoro/storage.h>

#include <coroutine>
#include <cstdlib>
#include <thread>

constexpr int threads = 3;

struct Job {
  struct promise_type : decoro::static_pool<promise_type, 64, std::size_t{2} * threads> {
    Job get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<> frame;
};

Job add(long &total, long amount) {
  total += amount;
  co_return;
}

int main() {
  std::thread workers[threads];
  for (std::thread &worker : workers)
    worker = std::thread([] {
      long total = 0;
      for (int round = 0; round < 100'000; ++round) {
        const Job first = add(total, 1), second = add(total, 2);
        first.frame.resume();
        second.frame.resume();
      }
      EXPECT(total == 300'000);
    });
  for (std::thread &worker : workers)
    worker.join();
}
