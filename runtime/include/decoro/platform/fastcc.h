//===- decoro/platform/fastcc.h - Entries that can meet Clang's own -------===//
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

#ifndef DECORO_PLATFORM_FASTCC_H
#define DECORO_PLATFORM_FASTCC_H

#include <decoro/config.h>

#ifdef __i386__
#define DECORO_CONVENTION __attribute__((__fastcall__))
#else
#define DECORO_CONVENTION
#endif

// WebAssembly checks the number of arguments as the program runs.
#ifndef __wasm__
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a name.
#define DECORO_ENTRY(name, parameter) DECORO_CONVENTION void name(void *parameter, void * = nullptr)
#define DECORO_CALL(function, argument) (function)(argument, ::decoro::detail::anything(function))
#else
#define DECORO_ENTRY(name, parameter) void name(void *parameter)
#define DECORO_CALL(function, argument) (function)(argument)
#endif
#define DECORO_LOADED(entry) ::decoro::detail::loaded(entry)
// Native and hand-built frames declare their entries with types of their own.
#define DECORO_CALLS_ENTRY __attribute__((no_sanitize("function", "cfi-icall")))

namespace decoro::detail {

DECORO_ENTRY(any_entry, );
/// What an entry really is.
using entry_function = decltype(&any_entry);

/// Whatever is in some register, which takes no instruction. The argument keeps that from
/// being hoisted out of a loop.
template <class T> DECORO_HD DECORO_ALWAYS void *anything(T *varying) noexcept {
  void *value;
  __asm__("" : "=r"(value) : "r"(varying));
  return value;
}

/// The same pointer, of which the optimiser knows nothing more.
template <class T> DECORO_HD DECORO_ALWAYS T *hidden(T *pointer) noexcept {
  __asm__("" : "+r"(pointer));
  return pointer;
}

DECORO_HD DECORO_ALWAYS entry_function loaded(void (*entry)(void *)) noexcept {
  return reinterpret_cast<entry_function>(detail::hidden(reinterpret_cast<void (*)()>(entry)));
}

/// What a frame holds for `entry`.
DECORO_HD DECORO_ALWAYS auto stored(entry_function entry) noexcept {
  const auto result =
      reinterpret_cast<void (*)(void *)>(detail::hidden(reinterpret_cast<void (*)()>(entry)));
  __builtin_assume(result != nullptr);
  return result;
}

} // namespace decoro::detail

#endif // DECORO_PLATFORM_FASTCC_H
