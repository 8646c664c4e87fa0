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

#if DECORO_DETAIL_POOL

/// The same interface as `heap`, with the calling thread's spare blocks in front of it.
template <std::size_t Size> class free_list {
public:
  template <bool Nothrow> DECORO_INLINE static void *allocate() {
    spare *block = list.head;
    if (DECORO_UNLIKELY(!block)) {
      if (DECORO_UNLIKELY(!list.opened))
        open();
      return heap<Size>::template allocate<Nothrow>();
    }
    list.head = block->next;
    ++list.room;
    return block;
  }

  DECORO_INLINE static void deallocate(void *block) noexcept {
    if (DECORO_UNLIKELY(list.room == 0))
      return heap<Size>::deallocate(block);
    --list.room;
    list.head = ::new (block) spare{list.head};
  }

private:
  struct spare {
    spare *next;
  };

  /// Trivial, so that reaching it needs no guard and it outlives every destructor of its thread.
  struct state {
    spare *head;
    unsigned room;
    bool opened;
  };
  static inline thread_local state list{};

  struct closer {
    ~closer() {
      list.room = 0;
      while (spare *block = list.head) {
        list.head = block->next;
        heap<Size>::deallocate(block);
      }
    }
  };

  DECORO_COLD static void open() noexcept {
    list.opened = true;
    list.room = pool_list_bytes / Size;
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
