//===- decoro/speed/pool.h - Spare frames, kept for the next call ---------===//
//
// Each thread keeps a list of spare blocks for each frame size, so most frames cost a pop and a
// push. Every block comes singly from the global operator new, at exactly the frame's size. So it
// has no owner: any thread may free it, also after the thread that made it has ended.
//
// A list opens when its thread first allocates that size, holds at most `pool_list_bytes`, and is
// emptied and closed for good when the thread ends. A block that finds no room, such as one freed
// during static or thread-local destruction, goes straight to operator delete.
//
// A thread that frees more than it allocates would keep a full list of no use to it, while another
// runs dry. So it leaves full lists on a small shelf, where any thread may take one. Every thread
// clears the shelf as it ends, so nothing is kept once all have.
//
// No list opens where the program could tell: see <decoro/speed/process.h>.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_SPEED_POOL_H
#define DECORO_SPEED_POOL_H

#include <decoro/config.h>
#ifndef DECORO_POOL
#include <decoro/speed/process.h>
#endif

#include <cstddef>
#include <new>
#include <type_traits>

namespace decoro::detail {

inline constexpr std::size_t pool_largest_block = 1024;
inline constexpr std::size_t pool_list_bytes = std::size_t{64} * 1024;
inline constexpr std::size_t pool_shelf_lists = 4;

/// One thread's spare blocks of one size. Trivial, so that reaching it needs no guard and it
/// outlives every destructor of its thread. What is rare is compiled once for all sizes.
struct spare_blocks {
  struct spare {
    spare *next;
  };
  /// Each is null, or a full list.
  using shelf = spare *[pool_shelf_lists];

  /// So many frees of other threads' blocks open a list. A few may be a dying thread's last act.
  static constexpr long long consumer_frees = 64;

  spare *head;
  unsigned room;
  bool opened;
  /// The blocks that this thread has given to the heap, less those that it has taken.
  long long surplus;

  static spare *take(spare *&place) noexcept {
    return __atomic_load_n(&place, __ATOMIC_RELAXED)
               ? __atomic_exchange_n(&place, nullptr, __ATOMIC_ACQUIRE)
               : nullptr;
  }

  /// Refills an empty list from the shelf, and returns a block of it. Null sends to the heap.
  __attribute__((__noinline__)) void *refill(shelf &shared) noexcept {
    if (room != 0)
      for (spare *&place : shared)
        if (spare *const full = take(place)) {
          head = full->next;
          room = 1;
          return full;
        }
    --surplus;
    return nullptr;
  }

  /// Shelves a full list that this thread has no use for, and starts the next with `block`.
  __attribute__((__noinline__)) bool shelve(shelf &shared, void *block,
                                            unsigned capacity) noexcept {
    if (surplus > 0 && head)
      for (spare *&place : shared)
        if (spare *none = nullptr;
            !__atomic_load_n(&place, __ATOMIC_RELAXED) &&
            __atomic_compare_exchange_n(&place, &none, head, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
          head = ::new (block) spare{nullptr};
          room = capacity - 1;
          return true;
        }
    return false;
  }

  /// Empties a list and its shelf when the thread ends.
  struct closer {
    spare_blocks &list;
    shelf &shared;
    void (*deallocate)(void *);

    __attribute__((__noinline__)) void free_all(spare *blocks) const noexcept {
      while (spare *const block = blocks) {
        blocks = block->next;
        deallocate(block);
      }
    }
    ~closer() {
      spare *const own = list.head;
      list.head = nullptr;
      list.room = 0;
      free_all(own);
      for (spare *&place : shared)
        free_all(take(place));
    }
  };
};

/// The same interface as `Heap`, with the calling thread's spare blocks in front of it.
template <class Heap, std::size_t Size> class DECORO_LOCAL cached_heap {
public:
  template <bool Nothrow> DECORO_INLINE static void *allocate() {
    spare_blocks::spare *const block = list.head;
    if (DECORO_UNLIKELY(!block))
      return allocate_slowly<Nothrow>();
    list.head = block->next;
    ++list.room;
    return block;
  }

  DECORO_INLINE static void deallocate(void *block) noexcept {
    if (DECORO_UNLIKELY(list.room == 0))
      return deallocate_slowly(block);
    --list.room;
    list.head = ::new (block) spare_blocks::spare{list.head};
  }

private:
  static constexpr unsigned capacity = pool_list_bytes / Size;
  static inline thread_local spare_blocks list{};
  static inline spare_blocks::shelf shared{};

  DECORO_INLINE static bool allowed() noexcept {
#ifdef DECORO_POOL
    return true;
#else
    return process::allows_pool();
#endif
  }

  template <bool Nothrow> __attribute__((__noinline__)) static void *allocate_slowly() {
    if (!allowed())
      return Heap::template allocate<Nothrow>();
    if (DECORO_UNLIKELY(!list.opened))
      open();
    void *const block = list.refill(shared);
    return block ? block : Heap::template allocate<Nothrow>();
  }

  __attribute__((__noinline__)) static void deallocate_slowly(void *block) noexcept {
    if (!allowed())
      return Heap::deallocate(block);
    if (list.shelve(shared, block, capacity))
      return;
    Heap::deallocate(block);
    if (++list.surplus == spare_blocks::consumer_frees && !list.opened)
      open();
  }

  DECORO_COLD __attribute__((__noinline__)) static void open() noexcept {
    list.opened = true;
    list.room = capacity;
    [[maybe_unused]] static thread_local spare_blocks::closer at_thread_exit{list, shared,
                                                                             &Heap::deallocate};
  }
};

template <class Heap, std::size_t Size>
using pool = std::conditional_t<Size <= pool_largest_block, cached_heap<Heap, Size>, Heap>;

} // namespace decoro::detail

#endif // DECORO_SPEED_POOL_H
