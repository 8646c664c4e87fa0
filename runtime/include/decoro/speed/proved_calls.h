//===- decoro/speed/proved_calls.h - Direct calls under Clang -------------===//
//
// Clang is told which entry a new frame has, in terms of the frame's address, which nothing
// changes. Where that fact reaches a resume or a destroy, the call is direct. Elsewhere no trace of
// the attempt is left. Once both are inlined, nothing else can reach the frame, its fields become
// registers, and the same begins for the frames that those point to.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_SPEED_PROVED_CALLS_H
#define DECORO_SPEED_PROVED_CALLS_H

#include <decoro/direct.h>
#include <decoro/speed/known.h>
#include <decoro/speed/request.h>

#include <cstddef>
#include <cstdint>

namespace decoro::detail {

// No optimiser may see through these two, not even at link time.
#define DECORO_OPAQUE __attribute__((__const__, __weak__, __noinline__)) inline

/// Stands for the resume entry that a frame was made with. It is only ever reasoned about.
DECORO_OPAQUE std::uintptr_t first_entry(__attribute__((__noescape__)) const void *frame) noexcept {
  __asm__("" : "+r"(frame));
  return reinterpret_cast<std::uintptr_t>(frame);
}

/// The same address, as that of storage which has nothing to do with the object that was in it.
DECORO_OPAQUE void *storage_of(__attribute__((__noescape__)) void *object) noexcept {
  __asm__("" : "+r"(object));
  return object;
}

/// Static, so that Clang looks inside and finds that `object` is overwritten but never read.
template <class Pool>
__attribute__((__noinline__)) static void give_back(void *object, void *storage) noexcept {
  *static_cast<frame_entry *>(object) = nullptr;
  Pool::deallocate(storage);
}

/// Shows Clang a block of `Pool` as memory that nothing else points to, and whose contents are dead
/// once it is given back, as it sees malloc's. So the address of no earlier frame looks the same,
/// and the entry that this one will have can be tied to it.
template <class Machine, class Pool, std::size_t Size> struct unaliased {
  template <bool Nothrow>
  __attribute__((__malloc__, __alloc_size__(1), __noinline__)) static void *fresh(std::size_t) {
    return Pool::template allocate<Nothrow>();
  }
  template <bool Nothrow> DECORO_INLINE static void *allocate() {
    void *const frame = fresh<Nothrow>(Size);
    __builtin_assume(first_entry(frame) ==
                     reinterpret_cast<std::uintptr_t>(&Machine::entries::enter));
    return frame;
  }
  DECORO_INLINE static void deallocate(void *block) noexcept {
    detail::give_back<Pool>(block, storage_of(block));
  }
};

template <class Machine, class Promise> struct proved : make_known<Promise, 16, Machine> {
  /// An over-aligned frame does not start where its block does.
  template <class Pool, std::size_t Size, std::size_t Align>
  using source =
      std::conditional_t<(Align > alignof(std::max_align_t)), Pool, unaliased<Machine, Pool, Size>>;

  /// Clang then knows that no resume but the first starts the body, and fuses a pipeline sooner.
  /// The registry reports the label, and needs it as it is.
  template <class Frame> DECORO_INLINE static void finish([[maybe_unused]] Frame &frame) noexcept {
#ifndef DECORO_DEBUG
    frame.label = 1;
#endif
  }
};
template <class Machine, class Promise>
struct direct<Machine, Promise, DECORO_LEAF> : proved<Machine, Promise> {};
template <class Machine, class Promise>
struct direct<Machine, Promise, DECORO_RELAY> : proved<Machine, Promise> {};

/// What destroy() comes to, for a caller that knows the machine. It names each entry that the frame
/// may have, because the optimiser cannot see which is stored.
template <class Machine> DECORO_INLINE DECORO_ENTRY(destroy_directly, address) noexcept {
  auto &frame = *static_cast<typename Machine::frame_type *>(address);
  if constexpr (Machine::always_releases) {
    if (frame.destroy_entry == detail::stored(&Machine::template release<>))
      Machine::template release<typename Machine::shortcut>(address);
  } else if (frame.destroy_entry == detail::stored(Machine::first_destroy_entry())) {
    Machine::release_unfinished(address);
  } else if (frame.destroy_entry == detail::stored(&Machine::template release<>)) {
    Machine::release(address);
  } else if constexpr (!Machine::final_edge::stateless) {
    if (frame.destroy_entry == detail::stored(&Machine::release_finished))
      Machine::release_finished(address);
  }
}

/// A choice of pointers, not of calls: a relay that called every other could not be inlined.
template <class Promise, int Entry, int Number = 0>
DECORO_INLINE entry_function proved_entry(void *frame, entry_function entry) {
  using machine = known_at<Promise, Number>;
  if constexpr (!std::is_void<machine>::value) {
    const bool proved =
        first_entry(frame) == reinterpret_cast<std::uintptr_t>(&machine::entries::enter);
    if (__builtin_constant_p(proved) && proved)
      entry = Entry == 0 ? &machine::entries::enter : &destroy_directly<machine>;
    return proved_entry<Promise, Entry, Number + 1>(frame, entry);
  }
  return entry;
}

/// Hiding the entry in line would make an owner's destructor too dear to inline where it is cold.
DECORO_CALLS_ENTRY inline DECORO_ENTRY(destroy_any, frame) { DECORO_ENTER(frame, 1, frame); }

template <class Promise, int Entry> DECORO_CALLS_ENTRY DECORO_INLINE void enter_typed(void *frame) {
  if constexpr (Entry != 0)
    if (detail::has_nothing_left(frame))
      return;
  entry_function entry = &destroy_any;
  if constexpr (Entry == 0)
    entry = detail::loaded(*static_cast<frame_entry *>(frame));
  if constexpr (!std::is_void<known_at<Promise, 0>>::value) {
    // Known once the allocation is in sight. Until then the inliner counts the rest as free.
    const std::size_t size = __builtin_object_size(frame, 0);
    if (size != ~std::size_t{})
      entry = proved_entry<Promise, Entry>(frame, entry);
    // This adds zero. Until that is settled, Clang can tell that an address made from a number is
    // not that of a frame which has not escaped, and so that the call leaves such frames alone.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    frame = reinterpret_cast<void *>(reinterpret_cast<std::uintptr_t>(frame) + (size == 1));
  }
  DECORO_CALL(entry, frame);
}

} // namespace decoro::detail

#endif // DECORO_SPEED_PROVED_CALLS_H
