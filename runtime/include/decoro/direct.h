//===- decoro/direct.h - Resuming a generator by a direct call ------------===//
//
// A resume calls a pointer in the frame, and that call may change the pointer, so an optimiser
// never learns which body a loop resumes. decoro marks small generators as `inlinable`. Each adds
// itself to a list for its promise type, which coroutine_handle<Promise>::resume() consults.
//
// GCC gets a guard: `if (entry == &known) known(frame); else entry(frame);`.
//
// Clang can do without. It is told which entry a new frame has, in terms of the frame's address,
// which nothing changes. Where that fact reaches a resume, the call is direct. Elsewhere no trace
// of the attempt is left.
//
// The lists differ between translation units. Whichever is used, the same entry is called.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_DIRECT_H
#define DECORO_DIRECT_H

#include <decoro/config.h>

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

#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

namespace decoro::detail {

/// One of the two pointers that start a frame. Libraries that build frames by hand declare them
/// with types of their own.
typedef void (*__attribute__((__may_alias__)) frame_entry)(void *);

/// Calls the resume entry (0) or the destroy entry (1) of a frame of any make.
DECORO_CALLS_ENTRY DECORO_HD inline void enter_frame(void *frame, int entry) {
  static_cast<frame_entry *>(frame)[entry](frame);
}

#if DECORO_DIRECT

#ifdef __clang__
inline constexpr int most_known = 16;
#else
inline constexpr int most_known = 3; // Each costs every resume a comparison.
#endif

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

#ifdef __clang__
/// Stands for the resume entry that a frame was made with. It is only ever reasoned about. The
/// definition is weak, so that the optimiser does not look at it.
__attribute__((__const__, __weak__)) inline std::uintptr_t entry_at(__attribute__((__noescape__))
                                                                    const void *) noexcept {
  return 0;
}
#endif

template <class Promise, int Number = 0>
DECORO_CALLS_ENTRY DECORO_INLINE void resume_frame(void *frame, void (*entry)(void *)) {
  using machine = typename known<Promise, Number, void>::type;
  if constexpr (std::is_void<machine>::value) {
    entry(frame);
  } else {
#ifdef __clang__
    const bool proved = entry_at(frame) == reinterpret_cast<std::uintptr_t>(&machine::enter);
    resume_frame<Promise, Number + 1>(
        frame, __builtin_constant_p(proved) && proved ? &machine::enter : entry);
#else
    if (DECORO_LIKELY(entry == &machine::enter))
      machine::enter(frame);
    else
      resume_frame<Promise, Number + 1>(frame, entry);
#endif
  }
}

template <class Promise> DECORO_INLINE void resume_frame(void *frame) {
  resume_frame<Promise>(frame, *static_cast<frame_entry *>(frame));
}

#else

template <class Promise, class Machine> struct make_known {};

template <class Promise> DECORO_HD DECORO_INLINE void resume_frame(void *frame) {
  enter_frame(frame, 0);
}

#endif

#if DECORO_DIRECT && defined(__clang__)

/// Shows Clang a block of `Source` as memory that nothing else points to, and that is gone once it
/// is given back, as it sees malloc's. It then keeps an inlined generator's fields in registers.
template <class Source> struct unaliased {
  template <bool Nothrow> __attribute__((__malloc__, __noinline__)) static void *allocate() {
    return Source::template allocate<Nothrow>();
  }
  __attribute__((__noinline__)) static void
  deallocate(__attribute__((__noescape__)) void *block) noexcept {
    __asm__("" : "+r"(block)); // The pool keeps the storage, though not the object.
    Source::deallocate(block);
  }
};

/// `frame` must come from `unaliased`: the address of no earlier frame may look the same.
DECORO_INLINE void assume_entry(const void *frame, void (*entry)(void *)) noexcept {
  __builtin_assume(entry_at(frame) == reinterpret_cast<std::uintptr_t>(entry));
}

#else

template <class Source> struct unaliased : Source {};
DECORO_HD DECORO_INLINE void assume_entry(const void *, void (*)(void *)) noexcept {}

#endif

} // namespace decoro::detail

#pragma GCC diagnostic pop
#endif // DECORO_DIRECT_H
