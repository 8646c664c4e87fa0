//===- decoro/core/allocate.h - Obtaining and releasing a frame's storage -===//
//
// The promise's allocate_frame comes first, which is decoro's addition: see docs/no-heap.md. Then
// come its operator new and operator delete, as in [dcl.fct.def.coroutine]; if it has only one of
// them, the other is the global. With none of these, the frame comes from the global functions.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_ALLOCATE_H
#define DECORO_CORE_ALLOCATE_H

#include <decoro/core/hooks.h>

namespace decoro {

/// What allocate_frame learns about a frame. `Coroutine` is a type of the coroutine's own, which
/// puts its name into the compiler's messages.
template <class Coroutine, std::size_t Size, std::size_t Alignment> struct frame_info {
  static constexpr std::size_t size = Size;
  static constexpr std::size_t alignment = Alignment;
};

namespace detail {

namespace probe {

template <class Promise, class Info, class... Args>
using allocate_frame = decltype(Promise::allocate_frame(Info{}, lvalue<Args>()...));
template <class Promise, class Info>
using deallocate_frame = decltype(Promise::deallocate_frame(Info{}, lvalue<void *>()));

template <class Promise, class... Args>
using operator_new = decltype(Promise::operator new(sizeof(Promise), lvalue<Args>()...));
template <class Promise>
using unsized_delete = decltype(Promise::operator delete(lvalue<void *>()));
// A placement form is not a sized one. The cast rules out other parameter types, and the braces
// rule out templates.
template <class Promise>
using sized_delete = decltype(static_cast<void (*)(void *, std::size_t)>(&Promise::operator delete),
                              Promise::operator delete(lvalue<void *>(), {sizeof(Promise)}));

template <class Promise>
using failure_object = decltype(Promise::get_return_object_on_allocation_failure());
template <class Promise> using failure_handler = decltype(Promise::unhandled_allocation_failure());

} // namespace probe

template <class Promise, class... Args>
inline constexpr bool has_placement_new = probe::valid<probe::operator_new, Promise, Args...>;

template <class Promise>
inline constexpr bool reports_failure = probe::valid<probe::failure_object, Promise>;

/// Passes `storage` on, unless it is null and the coroutine has no way to say so to its caller.
DECORO_EITHER_SIDE
template <class Promise> DECORO_HD DECORO_INLINE void *checked(void *storage) {
  if (!reports_failure<Promise> && DECORO_UNLIKELY(!storage)) {
    if constexpr (probe::valid<probe::failure_handler, Promise>)
      Promise::unhandled_allocation_failure();
    DECORO_TRAP();
  }
  return storage;
}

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

template <class Promise, std::size_t Size, std::size_t Align>
inline constexpr bool takes_frame_info =
    probe::valid<probe::deallocate_frame, Promise, frame_info<void, Size, Align>>;

/// Gives a frame's storage back, unless told to keep it.
template <class Storage> struct storage_guard {
  void *frame;
  bool keep;
  DECORO_HD DECORO_INLINE ~storage_guard() {
    if (!keep)
      Storage::template deallocate<indirect>(frame);
  }
};

/// <decoro/nesting/callee.h> makes an exception.
template <class Frame, class Allocation, class = void> struct storage_for {
  using type = Allocation;
};

/// Storage for a frame of `Size` bytes at `Align`. Only allocate_frame is told which `Coroutine`
/// asks: for others it is void, so that they share this class.
template <class Promise, std::size_t Size, std::size_t Align, class Coroutine> struct allocation {
  /// Whether allocate() may return null, for get_return_object_on_allocation_failure().
  static constexpr bool may_fail = reports_failure<Promise>;
  /// Whether the promise takes its frames back.
  static constexpr bool is_own = takes_frame_info<Promise, Size, Align> ||
                                 probe::valid<probe::sized_delete, Promise> ||
                                 probe::valid<probe::unsized_delete, Promise>;

  DECORO_EITHER_SIDE
  template <class Direct, class... Args>
  DECORO_HD DECORO_INLINE static void *allocate([[maybe_unused]] Args &...args) {
    constexpr bool with_args = probe::valid<probe::allocate_frame, Promise, info, Args...>;
    static_assert(informed || !(with_args || probe::valid<probe::allocate_frame, Promise, info>),
                  "decoro: a promise with allocate_frame needs deallocate_frame too");
    if constexpr (with_args) {
      return checked<Promise>(Promise::allocate_frame(info{}, args...));
    } else if constexpr (informed) {
      return checked<Promise>(Promise::allocate_frame(info{}));
    } else {
      constexpr bool own_new = has_placement_new<Promise, Args...> || has_placement_new<Promise>;
#ifdef DECORO_NO_HEAP
      static_assert(own_new && own_delete,
                    "decoro: DECORO_NO_HEAP is defined, but this coroutine's promise brings no "
                    "storage; derive it from a base in <decoro/storage.h>");
#endif
      void *block;
      if constexpr (has_placement_new<Promise, Args...>)
        block = Promise::operator new(block_size, args...);
      else if constexpr (own_new)
        block = Promise::operator new(block_size);
      else if constexpr (own_delete)
        block = heap<block_size>::template allocate<may_fail>();
      else
        block = spares<Direct>::template allocate<may_fail>();
#ifdef __CUDA_ARCH__
      block = checked<Promise>(block);
#endif
      if constexpr (over_aligned)
        return may_fail && !block ? nullptr : place_in(block);
      else
        return block;
    }
  }

  DECORO_EITHER_SIDE
  template <class Direct> DECORO_HD DECORO_INLINE static void deallocate(void *frame) noexcept {
    void *block = frame;
    if constexpr (over_aligned && !informed)
      block = *block_of(frame);
    if constexpr (informed)
      Promise::deallocate_frame(info{}, block);
    else if constexpr (sized_delete)
      Promise::operator delete(block, block_size);
    else if constexpr (own_delete)
      Promise::operator delete(block);
    else if constexpr (has_placement_new<Promise>)
      heap<block_size>::deallocate(block);
    else
      spares<Direct>::deallocate(block);
  }

  using guard = storage_guard<allocation>;

private:
  using info = frame_info<Coroutine, Size, Align>;

  static constexpr bool informed = takes_frame_info<Promise, Size, Align>;
  static constexpr bool sized_delete = probe::valid<probe::sized_delete, Promise>;
  static constexpr bool own_delete = sized_delete || probe::valid<probe::unsized_delete, Promise>;

  // operator new is not told the alignment. So an over-aligned frame asks for enough to slide to a
  // boundary, and notes after its end where the block began.
  static constexpr bool over_aligned = Align > alignof(std::max_align_t);
  static constexpr std::size_t note_offset = (Size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
  static constexpr std::size_t block_size = over_aligned ? note_offset + Align : Size;

  template <class Direct>
  using spares = typename Direct::template source<pool<heap<block_size>, block_size>, Size, Align>;

  DECORO_HD static void **block_of(void *frame) noexcept {
    return reinterpret_cast<void **>(static_cast<char *>(frame) + note_offset);
  }

  DECORO_HD static void *place_in(void *block) noexcept {
    void *frame = static_cast<char *>(block) + -reinterpret_cast<std::uintptr_t>(block) % Align;
    *block_of(frame) = block;
    return frame;
  }
};

} // namespace detail
} // namespace decoro

#endif // DECORO_CORE_ALLOCATE_H
