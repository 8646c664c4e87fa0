//===- decoro/allocation.h - Obtaining and releasing a frame's storage ----===//
//
// A frame comes from the first of these that the promise offers. `args` are the coroutine's
// parameters as lvalues, after the object for a member function.
//
//   1. decoro's hook, which is told the frame's size and alignment as constants:
//
//        template <class Frame> static void *allocate_frame(Frame, args...);   // or just (Frame)
//        template <class Frame> static void deallocate_frame(Frame, void *) noexcept;
//
//      `Frame` is a decoro::frame_info. The storage must have Frame::size bytes at
//      Frame::alignment; a null pointer says that there is none.
//   2. operator new(size, args...) or operator new(size), and operator delete, as in
//      [dcl.fct.def.coroutine]. If the promise has only one of the two, the other is the global.
//   3. Nothing: the frame comes from <decoro/pool.h>.
//
// When there is no storage, the coroutine returns get_return_object_on_allocation_failure() if the
// promise has it. Otherwise a null from the hook or from a device's heap calls the promise's static
// unhandled_allocation_failure(), which may throw. If that returns or is missing, the program
// traps.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_ALLOCATION_H
#define DECORO_ALLOCATION_H

#include <decoro/config.h>
#include <decoro/direct.h>
#include <decoro/entry.h>
#include <decoro/pool.h>
#include <decoro/traits.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace decoro {

/// What the hook learns about a frame. `Coroutine` is a type of the coroutine's own, which puts
/// its name into the compiler's messages.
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

template <class Promise, std::size_t Size, std::size_t Align>
inline constexpr bool has_hook =
    probe::valid<probe::deallocate_frame, Promise, frame_info<void, Size, Align>>;

/// Storage for a frame of `Size` bytes at `Align`. Only the hook is told which `Coroutine` asks:
/// for others it is void, so that they share this class.
template <class Promise, std::size_t Size, std::size_t Align, class Coroutine, bool Inlinable>
struct allocation {
  /// Whether allocate() may return null, for get_return_object_on_allocation_failure().
  static constexpr bool may_fail = reports_failure<Promise>;

  /// `entry` is the resume entry that the frame will have.
  DECORO_EITHER_SIDE
  template <class... Args>
  DECORO_HD DECORO_INLINE static void *allocate([[maybe_unused]] entry_function entry,
                                                [[maybe_unused]] Args &...args) {
    constexpr bool hook_takes_args = probe::valid<probe::allocate_frame, Promise, info, Args...>;
    static_assert(hooked ||
                      !(hook_takes_args || probe::valid<probe::allocate_frame, Promise, info>),
                  "decoro: a promise with allocate_frame needs deallocate_frame too");
    if constexpr (hook_takes_args) {
      return checked<Promise>(Promise::allocate_frame(info{}, args...));
    } else if constexpr (hooked) {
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
        block = spares::template allocate<may_fail>();
#ifdef __CUDA_ARCH__
      block = checked<Promise>(block);
#endif
      if constexpr (over_aligned)
        return may_fail && !block ? nullptr : place_in(block);
      else if constexpr (Inlinable && !own_new && !own_delete)
        return detail::assume_entry(block, entry), block;
      else
        return block;
    }
  }

  /// `Directly` is for a caller that may have the frame's whole life in sight.
  DECORO_EITHER_SIDE
  template <bool Directly = false>
  DECORO_HD DECORO_INLINE static void deallocate(void *frame) noexcept {
    void *block = frame;
    if constexpr (over_aligned && !hooked)
      block = *block_of(frame);
    if constexpr (hooked)
      Promise::deallocate_frame(info{}, block);
    else if constexpr (sized_delete)
      Promise::operator delete(block, block_size);
    else if constexpr (own_delete)
      Promise::operator delete(block);
    else if constexpr (has_placement_new<Promise>)
      heap<block_size>::deallocate(block);
    else if constexpr (Directly)
      spares::deallocate(block);
    else
      pool<block_size>::deallocate(block);
  }

  /// Gives the storage back, unless told to keep it.
  struct guard {
    void *frame;
    bool keep;
    DECORO_HD DECORO_INLINE ~guard() {
      if (!keep)
        deallocate(frame);
    }
  };

private:
  using info = frame_info<Coroutine, Size, Align>;

  static constexpr bool hooked = has_hook<Promise, Size, Align>;
  static constexpr bool sized_delete = probe::valid<probe::sized_delete, Promise>;
  static constexpr bool own_delete = sized_delete || probe::valid<probe::unsized_delete, Promise>;

  // operator new is not told the alignment. So an over-aligned frame asks for enough to slide to a
  // boundary, and notes after its end where the block began.
  static constexpr bool over_aligned = Align > alignof(std::max_align_t);
  static constexpr std::size_t note_offset = (Size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
  static constexpr std::size_t block_size = over_aligned ? note_offset + Align : Size;
  using spares = std::conditional_t<Inlinable && !over_aligned,
                                    unaliased<pool<block_size>, block_size>, pool<block_size>>;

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

#endif // DECORO_ALLOCATION_H
