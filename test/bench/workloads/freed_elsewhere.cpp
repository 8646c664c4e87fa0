// One thread creates generators in batches, and another runs and destroys them.

#include "../counter.h"
#include "../workload.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace {

constexpr int batches = 50;
constexpr int batch_size = 2'000;

/// Carries one batch at a time from one thread to another.
template <class Item> class Mailbox {
public:
  /// Each of these swaps `batch` with the mailbox's, so that no vector is allocated twice.
  void send(std::vector<Item> &batch) { swap_when(false, batch); }
  void receive(std::vector<Item> &batch) { swap_when(true, batch); }

private:
  void swap_when(bool wanted, std::vector<Item> &batch) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return full == wanted; });
    held.swap(batch);
    full = !full;
    changed.notify_one();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::vector<Item> held;
  bool full = false;
};

template <class Make, class Use> Checksum hand_over(Make make, Use use) {
  using Item = decltype(make());
  Mailbox<Item> mailbox;
  Checksum sum = 0;
  std::thread consumer([&] {
    std::vector<Item> batch;
    for (int i = 0; i < batches; ++i) {
      mailbox.receive(batch);
      for (Item &item : batch)
        sum += use(item);
      batch.clear();
    }
  });
  std::vector<Item> batch;
  for (int i = 0; i < batches; ++i) {
    for (int j = 0; j < batch_size; ++j)
      batch.push_back(make());
    mailbox.send(batch);
  }
  consumer.join();
  return sum;
}

} // namespace

int operations() { return batches * batch_size; }

Checksum with_coroutines() {
  return hand_over([] { return count(1); },
                   [](Generator<int> &generator) { return generator.next() + 1; });
}

Checksum by_hand() {
  return hand_over([] { return Counter{1}; },
                   [](Counter &counter) { return opaque(advance)(counter) + counter.value; });
}
