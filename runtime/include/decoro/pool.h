//===- decoro/pool.h - Where frames come from by default ------------------===//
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
//===----------------------------------------------------------------------===//

#ifndef DECORO_POOL_H
#define DECORO_POOL_H

#include <decoro/config.h>

#include <cstddef>
#include <new>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_HWADDRESS__) || defined(__SANITIZE_THREAD__)
#define DECORO_DETAIL_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(hwaddress_sanitizer) ||                      \
    __has_feature(memory_sanitizer) || __has_feature(thread_sanitizer)
#define DECORO_DETAIL_SANITIZED
#endif
#endif

// Reuse would hide dangling handles from a sanitizer, and without an operating system there may be
// no thread-local storage. The pool's own tests set this macro to run it under a sanitizer.
#ifndef DECORO_DETAIL_POOL
#if defined(DECORO_NO_POOL) || defined(DECORO_NO_HEAP) || defined(DECORO_DETAIL_SANITIZED) ||      \
    defined(__CUDA_ARCH__) || !__STDC_HOSTED__ ||                                                  \
    !(defined(__unix__) || defined(__APPLE__) || defined(_WIN32))
#define DECORO_DETAIL_POOL 0
#else
#define DECORO_DETAIL_POOL 1
#endif
#endif

namespace decoro::detail {

/// Blocks of `Size` bytes from the global allocation functions.
template <std::size_t Size> struct heap {
  template <bool Nothrow> DECORO_HD static void *allocate() {
#ifdef __CUDA_ARCH__
    return ::operator new(Size); // the device's only form; null when its heap is full
#else
    if constexpr (Nothrow)
      return ::operator new(Size, std::nothrow);
    else
      return ::operator new(Size);
#endif
  }

  DECORO_HD static void deallocate(void *block) noexcept {
#if defined(__cpp_sized_deallocation) && !defined(__CUDA_ARCH__)
    ::operator delete(block, Size);
#else
    ::operator delete(block);
#endif
  }
};

inline constexpr std::size_t pool_largest_block = 1024;
inline constexpr std::size_t pool_list_bytes = std::size_t{64} * 1024;
inline constexpr std::size_t pool_shelf_lists = 4;

#if DECORO_DETAIL_POOL

/// The same interface as `heap`, with the calling thread's spare blocks in front of it.
template <std::size_t Size> class free_list {
public:
  template <bool Nothrow> DECORO_INLINE static void *allocate() {
    spare *block = list.head;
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
    list.head = ::new (block) spare{list.head};
  }

private:
  struct spare {
    spare *next;
  };

  static constexpr unsigned capacity = pool_list_bytes / Size;
  /// So many frees of other threads' blocks open a list. A few may be a dying thread's last act.
  static constexpr long long consumer_frees = 64;

  /// Trivial, so that reaching it needs no guard and it outlives every destructor of its thread.
  struct state {
    spare *head;
    unsigned room;
    bool opened;
    /// The blocks that this thread has given to the heap, less those that it has taken.
    long long surplus;
  };
  static inline thread_local state list{};
  /// Each is null, or a list of `capacity` blocks.
  static inline spare *shelf[pool_shelf_lists]{};

  static spare *take(spare *&place) noexcept {
    return __atomic_load_n(&place, __ATOMIC_RELAXED)
               ? __atomic_exchange_n(&place, nullptr, __ATOMIC_ACQUIRE)
               : nullptr;
  }

  static bool shelve(spare *full) noexcept {
    for (spare *&place : shelf)
      if (spare *none = nullptr; !__atomic_load_n(&place, __ATOMIC_RELAXED) &&
                                 __atomic_compare_exchange_n(&place, &none, full, false,
                                                             __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        return true;
    return false;
  }

  static void free_all(spare *blocks) noexcept {
    while (spare *block = blocks) {
      blocks = block->next;
      heap<Size>::deallocate(block);
    }
  }

  template <bool Nothrow> __attribute__((__noinline__)) static void *allocate_slowly() {
    if (DECORO_UNLIKELY(!list.opened))
      open();
    for (spare *&place : shelf)
      if (spare *full = list.room != 0 ? take(place) : nullptr) {
        list.head = full->next;
        list.room = 1;
        return full;
      }
    --list.surplus;
    return heap<Size>::template allocate<Nothrow>();
  }

  __attribute__((__noinline__)) static void deallocate_slowly(void *block) noexcept {
    if (list.surplus > 0 && list.head && shelve(list.head)) {
      list.head = ::new (block) spare{nullptr};
      list.room = capacity - 1;
      return;
    }
    heap<Size>::deallocate(block);
    if (++list.surplus == consumer_frees && !list.opened)
      open();
  }

  struct closer {
    ~closer() {
      spare *const own = list.head;
      list.head = nullptr;
      list.room = 0;
      free_all(own);
      for (spare *&place : shelf)
        free_all(take(place));
    }
  };

  DECORO_COLD static void open() noexcept {
    list.opened = true;
    list.room = capacity;
    [[maybe_unused]] static thread_local closer at_thread_exit;
  }
};

template <std::size_t Size, bool = (Size <= pool_largest_block)> struct pool : free_list<Size> {};
template <std::size_t Size> struct pool<Size, false> : heap<Size> {};

#else

template <std::size_t Size> struct pool : heap<Size> {};

#endif

} // namespace decoro::detail

#endif // DECORO_POOL_H
