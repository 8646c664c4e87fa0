//===- decoro/direct.h - Resuming a generator by a direct call ------------===//
//
// A resume calls a pointer in the frame, and that call may change the pointer, so an optimiser
// never learns which body a loop resumes. decoro marks small generators as `inlinable`: as a leaf,
// or as a stage, which resumes others. Each adds itself to a list for its promise type, which
// coroutine_handle<Promise> consults.
//
// GCC gets a guard for each leaf: `if (entry == &known) known(frame); else entry(frame);`.
//
// Clang can do without. It is told which entry a new frame has, in terms of the frame's address,
// which nothing changes. Where that fact reaches a resume or a destroy, the call is direct.
// Elsewhere no trace of the attempt is left. Once both are inlined, nothing else can reach the
// frame, its fields become registers, and the same begins for the frames that those point to.
//
// The lists differ between translation units. Whichever is used, the same code runs.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DIRECT_H
#define DECORO_DIRECT_H

#include <decoro/config.h>
#include <decoro/entry.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

// UBSan evaluates what the optimiser is only meant to assume.
#if defined(__has_feature) && defined(__clang__)
#if __has_feature(undefined_behavior_sanitizer)
#define DECORO_DIRECT 0
#endif
#endif
#if !defined(DECORO_DIRECT) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) &&             \
    !DECORO_NATIVE && !DECORO_CUDA && !defined(__NVCC__)
#define DECORO_DIRECT 1
#elif !defined(DECORO_DIRECT)
#define DECORO_DIRECT 0
#endif
#if DECORO_DIRECT && defined(__clang__)
#define DECORO_PROVES_ENTRY 1
#else
#define DECORO_PROVES_ENTRY 0
#endif

#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

namespace decoro {

/// The values of a frame's `inlinable`. A leaf may also say `true`.
inline constexpr int as_leaf = 1, as_stage = 2;

namespace detail {

/// Whether a frame with this `inlinable` joins the list. GCC would inline a stage into itself.
DECORO_HD constexpr bool is_offered(int inlinable) {
  return DECORO_DIRECT && (inlinable == as_leaf || (inlinable == as_stage && DECORO_PROVES_ENTRY));
}

/// Under GCC each costs every resume a comparison.
inline constexpr int most_known = DECORO_PROVES_ENTRY ? 16 : 3;

template <class Promise, int Number> struct known_key {
  friend auto known_machine(known_key);
};

/// The list's machine at `Number`, or void, at the time when `Asker` first asks.
template <class Promise, int Number, class Asker, class = void> struct known {
  using type = void;
};
template <class Promise, int Number, class Asker>
struct known<Promise, Number, Asker,
             std::void_t<decltype(known_machine(known_key<Promise, Number>{}))>> {
  using type = std::remove_pointer_t<decltype(known_machine(known_key<Promise, Number>{}))>;
};

/// Instantiating this adds `Machine` to the list, if there is room.
template <class Promise, class Machine, int Number = 0,
          class = typename known<Promise, Number, Machine>::type>
struct make_known : make_known<Promise, Machine, Number + 1> {};
template <class Promise, class Machine, int Number>
struct make_known<Promise, Machine, Number, void> {
  friend auto known_machine(known_key<Promise, Number>) { return static_cast<Machine *>(nullptr); }
};
template <class Promise, class Machine> struct make_known<Promise, Machine, most_known, void> {};

template <bool Offered> struct announcer {
  template <class Promise, class Machine> using type = make_known<Promise, Machine>;
};
template <> struct announcer<false> {
  template <class, class> using type = char;
};
template <class Promise, class Machine, int Inlinable>
using announcement = typename announcer<is_offered(Inlinable)>::template type<Promise, Machine>;

#if DECORO_PROVES_ENTRY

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
template <class Source>
__attribute__((__noinline__)) static void give_back(void *object, void *storage) noexcept {
  *static_cast<frame_entry *>(object) = nullptr;
  Source::deallocate(storage);
}

/// Shows Clang a block of `Source` as memory that nothing else points to, and whose contents are
/// dead once it is given back, as it sees malloc's.
template <class Source, std::size_t Size> struct unaliased {
  template <bool Nothrow>
  __attribute__((__malloc__, __alloc_size__(1), __noinline__)) static void *fresh(std::size_t) {
    return Source::template allocate<Nothrow>();
  }
  template <bool Nothrow> DECORO_INLINE static void *allocate() { return fresh<Nothrow>(Size); }
  DECORO_INLINE static void deallocate(void *block) noexcept {
    detail::give_back<Source>(block, storage_of(block));
  }
};

/// `frame` must come from `unaliased`: the address of no earlier frame may look the same.
DECORO_INLINE void assume_entry(const void *frame, entry_function entry) noexcept {
  __builtin_assume(first_entry(frame) == reinterpret_cast<std::uintptr_t>(entry));
}

/// A choice of pointers, not of calls: a stage that called every other could not be inlined.
template <class Promise, int Entry, int Number = 0>
DECORO_INLINE entry_function proved_entry(void *frame, entry_function entry) {
  using machine = typename known<Promise, Number, void>::type;
  if constexpr (!std::is_void<machine>::value) {
    const bool proved =
        first_entry(frame) == reinterpret_cast<std::uintptr_t>(machine::resume_entry());
    if (__builtin_constant_p(proved) && proved)
      entry = Entry == 0 ? machine::resume_entry() : &machine::destroy_directly;
    return proved_entry<Promise, Entry, Number + 1>(frame, entry);
  }
  return entry;
}

/// Hiding the entry in line would make an owner's destructor too dear to inline where it is cold.
DECORO_CALLS_ENTRY inline DECORO_ENTRY(destroy_any, frame) { DECORO_ENTER(frame, 1, frame); }

/// enter_frame(), for a frame with this promise.
template <class Promise, int Entry> DECORO_CALLS_ENTRY DECORO_INLINE void enter_typed(void *frame) {
  entry_function entry = &destroy_any;
  if constexpr (Entry == 0)
    entry = detail::loaded(*static_cast<frame_entry *>(frame));
  if constexpr (!std::is_void<typename known<Promise, 0, void>::type>::value) {
    // Known once the allocation is in sight. Until then the inliner counts the rest as free.
    const std::size_t size = __builtin_object_size(frame, 0);
    if (size != ~std::size_t{})
      entry = proved_entry<Promise, Entry>(frame, entry);
    // This adds zero. Until that is settled, Clang can tell that an address made from a number is
    // not that of a frame which has not escaped, and so that the call leaves such frames alone.
    frame = reinterpret_cast<void *>(reinterpret_cast<std::uintptr_t>(frame) + (size == 1));
  }
  DECORO_CALL(entry, frame);
}

#else

template <class Source, std::size_t> using unaliased = Source;
DECORO_HD DECORO_INLINE void assume_entry(const void *, entry_function) noexcept {}

/// enter_frame(), for a frame with this promise.
template <class Promise, int Entry, int Number = 0>
DECORO_CALLS_ENTRY DECORO_HD DECORO_INLINE void enter_typed(void *frame) {
  using machine = typename known<Promise, Number, void>::type;
  if constexpr (Entry != 0 || std::is_void<machine>::value)
    DECORO_ENTER(frame, Entry, frame);
  else if (DECORO_LIKELY(*static_cast<frame_entry *>(frame) == machine::resume_entry()))
    DECORO_CALL(machine::resume_entry(), frame);
  else
    enter_typed<Promise, Entry, Number + 1>(frame);
}

#endif

} // namespace detail
} // namespace decoro

#pragma GCC diagnostic pop
#endif // DECORO_DIRECT_H
