// A hot loop between yields. It writes through char*, which may alias anything in a frame.

#include "../generator.h"
#include "../workload.h"

#include <array>

namespace {

constexpr int block_size = 256;

unsigned scramble(unsigned state) { return state * 5 + 1; }

/// Fills `block` with fresh bytes before each yield.
Generator<unsigned> noise(char *block, int size) {
  unsigned state = 1;
  for (;;) {
    for (int i = 0; i < size; ++i) {
      block[i] = static_cast<char>(state >> 8);
      state = scramble(state);
    }
    co_yield state;
  }
}

unsigned fill(char *block, int size, unsigned state) {
  for (int i = 0; i < size; ++i) {
    block[i] = static_cast<char>(state >> 8);
    state = scramble(state);
  }
  return state;
}

} // namespace

int operations() { return 200; }

Checksum with_coroutines() {
  std::array<char, block_size> block{};
  Generator<unsigned> blocks = opaque(noise)(block.data(), block_size);
  Checksum sum = 0;
  for (int i = 0; i < operations(); ++i) {
    sum += blocks.next();
    sum += block[i];
  }
  return sum;
}

Checksum by_hand() {
  std::array<char, block_size> block{};
  unsigned state = 1;
  Checksum sum = 0;
  for (int i = 0; i < operations(); ++i) {
    state = opaque(fill)(block.data(), block_size, state);
    sum += state;
    sum += block[i];
  }
  return sum;
}
