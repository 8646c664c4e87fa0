//===- decoro/platform/entry.h - Calling the two pointers that start a frame ------------------===//
//
// DECORO_ENTRY(name, parameter) declares an entry, and DECORO_CALL(function, argument) calls one
// through a pointer. A frame holds stored(entry), and DECORO_LOADED() undoes that. None of them
// does anything of note, except under Clang.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_PLATFORM_ENTRY_H
#define DECORO_PLATFORM_ENTRY_H

#include <decoro/config.h>

#if defined(__clang__) && !defined(__CUDA_ARCH__) && !defined(__NVCC__)
#include <decoro/platform/fastcc.h>
#else
#define DECORO_ENTRY(name, parameter) void name(void *parameter)
#define DECORO_CALL(function, argument) (function)(argument)
#define DECORO_LOADED(entry) (entry)
#define DECORO_CALLS_ENTRY

namespace decoro::detail {
using entry_function = void (*)(void *);
template <class T> DECORO_HD DECORO_ALWAYS T *hidden(T *pointer) noexcept { return pointer; }
DECORO_HD DECORO_ALWAYS entry_function stored(entry_function entry) noexcept { return entry; }
} // namespace decoro::detail
#endif

/// Calls the resume entry (0) or the destroy entry (1) of a frame of any make. It is a macro so
/// that it can be a tail call at every level of optimisation.
#define DECORO_ENTER(frame, entry, argument)                                                       \
  DECORO_CALL(DECORO_LOADED(static_cast<::decoro::detail::frame_entry *>(frame)[entry]), argument)

namespace decoro::detail {

/// One of the two pointers that start a frame, whatever type its maker declared it with.
typedef void (*DECORO_MAY_ALIAS frame_entry)(void *);

DECORO_HD inline DECORO_ENTRY(do_nothing, ) {}

/// Resumes (0) or destroys (1) a frame of any make.
DECORO_CALLS_ENTRY DECORO_HD inline void enter_frame(void *frame, int entry) {
  DECORO_ENTER(frame, entry, frame);
}

} // namespace decoro::detail

#endif // DECORO_PLATFORM_ENTRY_H
