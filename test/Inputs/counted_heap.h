// Replaces the global operator new and delete with ones that keep count. For one file of a program.

#ifndef DECORO_TEST_COUNTED_HEAP_H
#define DECORO_TEST_COUNTED_HEAP_H

#include <atomic>
#include <cstdlib>
#include <malloc.h>
#include <new>

namespace counted_heap {
inline std::atomic<long> allocations{0};
inline std::atomic<long> live_bytes{0};
inline std::atomic<bool> exhausted{false};

inline long size_of(void *block) { return static_cast<long>(malloc_usable_size(block)); }
} // namespace counted_heap

// NOLINTBEGIN(misc-definitions-in-headers): a replacement may not be inline.
void *operator new(std::size_t size, const std::nothrow_t &) noexcept {
  if (counted_heap::exhausted.load(std::memory_order_relaxed))
    return nullptr;
  void *block = std::malloc(size);
  counted_heap::allocations.fetch_add(1, std::memory_order_relaxed);
  counted_heap::live_bytes.fetch_add(counted_heap::size_of(block), std::memory_order_relaxed);
  return block;
}
void *operator new(std::size_t size) {
  if (void *block = operator new(size, std::nothrow))
    return block;
  throw std::bad_alloc();
}
void operator delete(void *block) noexcept {
  counted_heap::live_bytes.fetch_sub(counted_heap::size_of(block), std::memory_order_relaxed);
  std::free(block);
}
void operator delete(void *block, std::size_t) noexcept { operator delete(block); }
// NOLINTEND(misc-definitions-in-headers)

#endif // DECORO_TEST_COUNTED_HEAP_H
