// Three levels of small tasks, where one await in 64 really suspends.

#include "../task.h"
#include "../workload.h"

namespace {

constexpr int records = 1'000;

std::coroutine_handle<> parked;
unsigned bytes_read;

struct Refill : std::suspend_always {
  static bool await_ready() noexcept { return ++bytes_read % 64 != 0; }
  static void await_suspend(std::coroutine_handle<> task) noexcept { parked = task; }
};

Task<unsigned> byte(unsigned at) {
  co_await Refill{};
  co_return at & 255U;
}

Task<unsigned> word(unsigned at) {
  const unsigned high = co_await byte(at);
  const unsigned low = co_await byte(at + 1);
  co_return high << 8U | low;
}

Task<unsigned> record(unsigned at) {
  const unsigned first = co_await word(at);
  const unsigned second = co_await word(at + 2);
  co_return first + second;
}

Task<Checksum> add_up(unsigned count) {
  Checksum sum = 0;
  for (unsigned at = 0; at < count; ++at)
    sum += co_await record(at);
  co_return sum;
}

unsigned byte_by_hand(unsigned at) {
  bytes_read = opaque(bytes_read + 1);
  return at & 255U;
}
unsigned word_by_hand(unsigned at) { return byte_by_hand(at) << 8U | byte_by_hand(at + 1); }

} // namespace

int operations() { return 7 * records; }

Checksum with_coroutines() {
  Task<Checksum> task = add_up(opaque(records));
  parked = task.await_suspend(std::noop_coroutine());
  while (parked)
    std::exchange(parked, nullptr).resume();
  return task.await_resume();
}

Checksum by_hand() {
  Checksum sum = 0;
  for (unsigned at = 0; at < records; ++at)
    sum += word_by_hand(at) + word_by_hand(at + 2);
  return sum;
}
