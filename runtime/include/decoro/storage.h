//===- decoro/storage.h - Promise bases that need no heap -----------------===//
//
//   struct promise_type : decoro::static_pool<promise_type, 64, 4> { ... };  // 4 frames of 64 B
//
//   struct promise_type : decoro::caller_storage<promise_type> { ... };
//   Task blink(decoro::frame_buffer<64> &, Led led);                       // the frame goes here
//
// In a lowered build, a frame that is too large or too strictly aligned is a compile error. Storage
// that is all in use is an allocation failure, as docs/no-heap.md describes it.
//
// Native coroutines can use these bases too. They reveal a frame's size only at run time, so there
// a frame that is too large is an allocation failure as well, and its alignment goes unchecked.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_STORAGE_H
#define DECORO_STORAGE_H

#include <decoro/config.h>
#include <decoro/core/allocate.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): a promise may be an aggregate.
namespace decoro {
namespace detail {

/// The compiler's message lists these template arguments, which is why they are all here.
template <class Coroutine, std::size_t FrameSize, std::size_t StorageSize,
          std::size_t FrameAlignment, std::size_t StorageAlignment>
DECORO_HD constexpr void require_fit() {
  static_assert(FrameSize <= StorageSize,
                "decoro: this coroutine's frame is larger than its storage");
  static_assert(FrameAlignment <= StorageAlignment,
                "decoro: this coroutine's frame needs a stricter alignment than its storage has");
}

/// The allocation functions through which a native coroutine reaches `Storage`. They are inlined,
/// or GCC warns that a template and a plain operator delete do not match.
template <class Promise, class Storage> struct native_allocation {
  // Two overloads, because Clang's check of a coroutine does not evaluate a conditional noexcept.
  DECORO_EITHER_SIDE
  template <class... Args, class P = Promise, std::enable_if_t<reports_failure<P>, int> = 0>
  DECORO_HD DECORO_INLINE static void *operator new(std::size_t size, Args &...args) noexcept {
    return Storage::take(size, args...);
  }
  DECORO_EITHER_SIDE
  template <class... Args, class P = Promise, std::enable_if_t<!reports_failure<P>, int> = 0>
  DECORO_HD DECORO_INLINE static void *operator new(std::size_t size, Args &...args) {
    return checked<Promise>(Storage::take(size, args...));
  }
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static void operator delete(void *frame) noexcept {
    Storage::give(frame);
  }
};

#if defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8)
using swappable = std::uint64_t;
#else
using swappable = std::uint32_t;
#endif
// A processor that cannot compare and swap has one core, and only an operating system can help it.
#if defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4) || defined(__linux__)
inline constexpr bool can_swap = true;
#else
inline constexpr bool can_swap = false;
#endif

/// A stack of numbers below `Count`. All zeros, it holds each of them, with 0 on top. If it is
/// `Shared` it takes no lock, so an interrupt handler never waits for the code that it interrupted.
template <std::size_t Count, bool Shared> class number_stack {
public:
  /// `Count` if the stack is empty.
  std::size_t pop() noexcept {
    for (swappable head = load();;) {
      const auto top = static_cast<std::size_t>(head & top_bits);
      if (top == Count || replace(head, DECORO_LOAD(&links_[top], RELAXED) ^ (top + 1)))
        return top;
    }
  }

  void push(std::size_t number) noexcept {
    swappable head = load();
    do
      DECORO_STORE(&links_[number], static_cast<link>((head & top_bits) ^ (number + 1)), RELAXED);
    while (!replace(head, number));
  }

private:
  using link =
      std::conditional_t<(Count >> 8) == 0, std::uint8_t,
                         std::conditional_t<(Count >> 8 >> 8) == 0, std::uint16_t, std::uint32_t>>;
  static constexpr swappable top_bits =
      ~swappable{} >> (DECORO_LEADING_ZEROS_OF_64(Count | 1) - (64 - 8 * sizeof(swappable)));

  swappable load() const noexcept {
    if constexpr (Shared)
      return DECORO_LOAD(&head_, ACQUIRE);
    else
      return head_;
  }

  /// Fails, and updates `seen`, if the stack has changed since, even if it has the same top again.
  bool replace(swappable &seen, std::size_t top) noexcept {
    if constexpr (Shared)
      return DECORO_WEAK_SWAP(&head_, &seen, (seen | top_bits) + 1 + static_cast<swappable>(top));
    else
      return head_ = static_cast<swappable>(top), true;
  }

  /// The top, and in the other bits a count of changes.
  alignas(sizeof(swappable)) swappable head_;
  /// For each number the one under it, as its difference in bits from the next higher.
  link links_[Count];
};

} // namespace detail

/// The default guard of a static_pool. Threads and interrupt handlers may share the pool, unless
/// the processor cannot compare and swap, as a Cortex-M0 cannot.
struct lock_free {};

/// The guard of a static_pool that only one thread, and no interrupt handler, ever uses.
struct unguarded {};

/// Gives `Promise` room for `Count` frames of up to `BlockSize` bytes, in zero-initialised static
/// storage. Taking and returning a block are constant-time. A `Guard` object lives for the length
/// of each, and may lock a mutex or mask interrupts.
template <class Promise, std::size_t BlockSize, std::size_t Count, class Guard = lock_free,
          std::size_t Alignment = alignof(std::max_align_t)>
class static_pool
    : public detail::native_allocation<Promise,
                                       static_pool<Promise, BlockSize, Count, Guard, Alignment>> {
public:
  template <class Coroutine, std::size_t Size, std::size_t Align>
  static void *allocate_frame(frame_info<Coroutine, Size, Align>) noexcept {
    detail::require_fit<Coroutine, Size, BlockSize, Align, Alignment>();
    return pop();
  }
  template <class Frame> static void deallocate_frame(Frame, void *frame) noexcept { give(frame); }

private:
  friend struct detail::native_allocation<Promise, static_pool>;

  struct block {
    alignas(Alignment) unsigned char bytes[BlockSize];
  };
  static inline block blocks[Count]{};
  static inline detail::number_stack<Count, detail::can_swap && detail::is_same<Guard, lock_free>>
      spare{};

  template <class... Args> static void *take(std::size_t size, Args &...) noexcept {
    return size <= BlockSize ? pop() : nullptr;
  }

  static void *pop() noexcept {
    [[maybe_unused]] const Guard guard{};
    const std::size_t number = spare.pop();
    return number == Count ? nullptr : &blocks[number];
  }

  static void give(void *frame) noexcept {
    [[maybe_unused]] const Guard guard{};
    spare.push(static_cast<std::size_t>(static_cast<block *>(frame) - blocks));
  }
};

/// Room for one frame of up to `Size` bytes. It must outlive the coroutine, and can take another
/// once that one is destroyed.
template <std::size_t Size, std::size_t Alignment = alignof(std::max_align_t)>
class alignas(Alignment) frame_buffer {
public:
  DECORO_HD constexpr frame_buffer() noexcept : unused_() {}
  frame_buffer(const frame_buffer &) = delete;
  frame_buffer &operator=(const frame_buffer &) = delete;

  DECORO_HD bool in_use() const noexcept { return head_[Alignment - 1] != 0; }

private:
  template <class> friend class caller_storage;

  DECORO_HD void *claim(std::size_t size) noexcept {
    if (size > Size || in_use())
      return nullptr;
    head_[Alignment - 1] = 1;
    return bytes_;
  }

  // The byte just before the frame says whether there is one, so the frame's address is enough to
  // clear it. The union spares the constructor from filling the rest.
  unsigned char head_[Alignment] = {};
  union {
    unsigned char unused_;
    unsigned char bytes_[Size];
  };
};

namespace detail {

template <std::size_t Size, std::size_t Align>
DECORO_HD frame_buffer<Size, Align> &as_buffer(frame_buffer<Size, Align> &buffer) noexcept {
  return buffer;
}
template <class T> using buffer_in = decltype(detail::as_buffer(probe::lvalue<T>()));

template <class... None> DECORO_HD frame_buffer<1> &first_buffer() noexcept {
  static_assert(sizeof...(None) != 0,
                "decoro: this coroutine needs a parameter of type decoro::frame_buffer<N> &");
  DECORO_TRAP();
}
template <class First, class... Rest>
DECORO_HD auto &first_buffer([[maybe_unused]] First &first,
                             [[maybe_unused]] Rest &...rest) noexcept {
  if constexpr (probe::valid<buffer_in, First>)
    return detail::as_buffer(first);
  else
    return detail::first_buffer(rest...);
}

} // namespace detail

/// Puts each frame of `Promise` into the first frame_buffer among the coroutine's parameters, which
/// takes it by reference. For a member function, an object that derives from one counts too.
template <class Promise>
class caller_storage : public detail::native_allocation<Promise, caller_storage<Promise>> {
public:
  template <class Frame, class... Args>
  DECORO_HD static void *allocate_frame(Frame frame, Args &...args) noexcept {
    return claim(frame, detail::first_buffer(args...));
  }
  template <class Frame> DECORO_HD static void deallocate_frame(Frame, void *frame) noexcept {
    give(frame);
  }

private:
  friend struct detail::native_allocation<Promise, caller_storage>;

  template <class... Args> DECORO_HD static void *take(std::size_t size, Args &...args) noexcept {
    return detail::first_buffer(args...).claim(size);
  }
  DECORO_HD static void give(void *frame) noexcept { static_cast<unsigned char *>(frame)[-1] = 0; }

  template <class Coroutine, std::size_t Size, std::size_t Align, std::size_t Room,
            std::size_t RoomAlign>
  DECORO_HD static void *claim(frame_info<Coroutine, Size, Align>,
                               frame_buffer<Room, RoomAlign> &buffer) noexcept {
    detail::require_fit<Coroutine, Size, Room, Align, RoomAlign>();
    return buffer.claim(Size);
  }
};

} // namespace decoro
// NOLINTEND(bugprone-crtp-constructor-accessibility)

#endif // DECORO_STORAGE_H
