//===- decoro/entry.h - Calling the two pointers that start a frame -------===//
//
// Clang gives the entries of a native frame, and the calls that its own coroutine_handle makes, the
// convention `fastcc`, which C++ cannot spell. It passes one pointer as C does, except on i386,
// where it agrees with `fastcall`. But LLVM makes a call unreachable once it sees that the callee
// has another convention, and at link time it may see across any two files. So under Clang:
//
//   - an entry is hidden from the optimiser when it is stored in a frame, and when it is loaded;
//   - decoro's entries and calls have a second, unused argument. A profile can then never pair one
//     of them with a native one, since LLVM promotes only those calls whose arguments match.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_ENTRY_H
#define DECORO_ENTRY_H

#include <decoro/config.h>

#if defined(__clang__) && !defined(__CUDA_ARCH__) && !defined(__NVCC__)
#define DECORO_HIDES_ENTRIES 1
#else
#define DECORO_HIDES_ENTRIES 0
#endif
#if DECORO_HIDES_ENTRIES && defined(__i386__)
#define DECORO_CONVENTION __attribute__((__fastcall__))
#else
#define DECORO_CONVENTION
#endif

// DECORO_ENTRY(name, parameter) declares an entry, and DECORO_CALL(function, argument) calls one
// through a pointer. WebAssembly checks the number of arguments as the program runs.
#if DECORO_HIDES_ENTRIES && !defined(__wasm__)
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a name.
#define DECORO_ENTRY(name, parameter) DECORO_CONVENTION void name(void *parameter, void * = nullptr)
#define DECORO_CALL(function, argument) (function)(argument, nullptr)
#else
#define DECORO_ENTRY(name, parameter) void name(void *parameter)
#define DECORO_CALL(function, argument) (function)(argument)
#endif
/// Calls the resume entry (0) or the destroy entry (1) of a frame of any make. It is a macro so
/// that it can be a tail call at every level of optimisation.
#define DECORO_ENTER(frame, entry, argument)                                                       \
  DECORO_CALL(DECORO_LOADED(static_cast<::decoro::detail::frame_entry *>(frame)[entry]), argument)

// Native and hand-built frames declare their entries with types of their own.
#if DECORO_HIDES_ENTRIES
#define DECORO_CALLS_ENTRY __attribute__((no_sanitize("function", "cfi-icall")))
#define DECORO_LOADED(entry) ::decoro::detail::loaded(entry)
#else
#define DECORO_CALLS_ENTRY
#define DECORO_LOADED(entry) (entry)
#endif

namespace decoro::detail {

/// One of the two pointers that start a frame, whatever type its maker declared it with.
typedef void (*__attribute__((__may_alias__)) frame_entry)(void *);

DECORO_HD inline DECORO_ENTRY(do_nothing, ) {}
/// What an entry really is.
using entry_function = decltype(&do_nothing);

#if DECORO_HIDES_ENTRIES

/// The same pointer, of which the optimiser knows nothing more.
template <class T> DECORO_HD DECORO_INLINE T *hidden(T *pointer) noexcept {
  __asm__("" : "+r"(pointer));
  return pointer;
}

DECORO_HD DECORO_INLINE entry_function loaded(frame_entry entry) noexcept {
  return reinterpret_cast<entry_function>(detail::hidden(reinterpret_cast<void (*)()>(entry)));
}

/// What a frame holds for `entry`.
DECORO_HD DECORO_INLINE frame_entry stored(entry_function entry) noexcept {
  const auto result =
      reinterpret_cast<frame_entry>(detail::hidden(reinterpret_cast<void (*)()>(entry)));
  __builtin_assume(result != nullptr);
  return result;
}

#else

template <class T> DECORO_HD DECORO_INLINE T *hidden(T *pointer) noexcept { return pointer; }
DECORO_HD DECORO_INLINE entry_function stored(entry_function entry) noexcept { return entry; }

#endif

/// Resumes (0) or destroys (1) a frame of any make.
DECORO_CALLS_ENTRY DECORO_HD inline void enter_frame(void *frame, int entry) {
  DECORO_ENTER(frame, entry, frame);
}

} // namespace decoro::detail

#endif // DECORO_ENTRY_H
