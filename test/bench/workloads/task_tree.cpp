// A binary tree of tasks, each of which awaits its two children.

#include "../task.h"
#include "../workload.h"

namespace {

constexpr int height = 11;

Task<int> nodes(int depth) {
  if (depth == 0)
    co_return 1;
  int left = co_await nodes(depth - 1);
  int right = co_await nodes(depth - 1);
  co_return left + right + 1;
}

int nodes_by_hand(int depth) {
  if (depth == 0)
    return 1;
  return opaque(nodes_by_hand)(depth - 1) + opaque(nodes_by_hand)(depth - 1) + 1;
}

} // namespace

int operations() { return (2 << height) - 1; }

Checksum with_coroutines() { return nodes(opaque(height)).run(); }

Checksum by_hand() { return nodes_by_hand(opaque(height)); }
