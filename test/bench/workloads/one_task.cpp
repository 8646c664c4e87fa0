// Creating, awaiting and destroying a task that the caller cannot see into.

#include "../task.h"
#include "../workload.h"

namespace {

Task<int> twice(int value) { co_return 2 * value; }

Task<Checksum> add_up() {
  Checksum sum = 0;
  for (int i = 0; i < operations(); ++i)
    sum += co_await opaque(twice)(i);
  co_return sum;
}

int twice_by_hand(int value) { return 2 * value; }

} // namespace

int operations() { return 2'000; }

Checksum with_coroutines() { return add_up().run(); }

Checksum by_hand() {
  Checksum sum = 0;
  for (int i = 0; i < operations(); ++i)
    sum += opaque(twice_by_hand)(i);
  return sum;
}
