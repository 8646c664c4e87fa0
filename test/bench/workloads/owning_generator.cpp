// A generator that owns a container, so that it has an object to destroy and a reference in scope.

#include "../generator.h"
#include "../workload.h"

#include <cstddef>
#include <numeric>
#include <vector>

namespace {

std::vector<int> load(int size) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Generator<int> elements(int size) {
  const std::vector<int> values = load(size);
  for (const int &value : values)
    co_yield value;
}

struct Cursor {
  std::vector<int> values;
  std::size_t position = 0;
  int value = 0;
};

bool advance(Cursor &cursor) {
  if (cursor.position == cursor.values.size())
    return false;
  cursor.value = cursor.values[cursor.position++];
  return true;
}

} // namespace

int operations() { return 10'000; }

Checksum with_coroutines() {
  Checksum sum = 0;
  for (int value : opaque(elements)(operations()))
    sum += value;
  return sum;
}

Checksum by_hand() {
  Checksum sum = 0;
  for (Cursor cursor{load(opaque(operations()))}; opaque(advance)(cursor);)
    sum += cursor.value;
  return sum;
}
