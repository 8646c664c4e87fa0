// Ten million frames made on one thread and freed on another leave the pool within its bound:
// for each frame size, 64 KiB on each thread and 256 KiB between them, and nothing once the
// threads have ended. The producer gets to reuse what the consumer has freed.
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: %gxx -std=c++17 -O2 -DDECORO_POOL %cflags -I%inputs %t.cpp -pthread -o %t && %t

#include "counted_heap.h"
#include "expect.h"
#include "lazy.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

constexpr long total = 10'000'000;
constexpr long bound = (64L + 256) * 1024;

Lazy batch[50'000];
bool full = false;
std::mutex mutex;
std::condition_variable changed;

Lazy item(long value) { co_return value; }

/// Runs `work` on each batch, whenever `full` is `turn`.
template <class Work> void take_turns(bool turn, Work work) {
  for (long done = 0; done < total; done += std::size(batch)) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return full == turn; });
    work();
    full = !turn;
    changed.notify_one();
  }
}

int main() {
  long sum = 0;
  long most_kept = 0;
  std::thread producer([] {
    take_turns(false,
               [] { std::generate(std::begin(batch), std::end(batch), [] { return item(1); }); });
  });
  std::thread consumer([&] {
    take_turns(true, [&] {
      for (Lazy &task : batch)
        sum += std::exchange(task, {}).finish();
      most_kept = std::max(most_kept, counted_heap::live_bytes.load());
    });
  });
  producer.join();
  consumer.join();

  std::printf("at most %ld bytes kept\n", most_kept);
  EXPECT(sum == total && counted_heap::live_bytes == 0);
  EXPECT(counted_heap::allocations < total - total / 20);
  // The count includes what malloc adds to each block, at most half of a frame's size.
  EXPECT(most_kept > bound / 2 && most_kept < bound + bound / 2);
}
