//===- decoro/core/hooks.h - What the core leaves to others ---------------===//
//
//   pool<Heap, Size>    gives out the blocks of a Heap, and may keep some to give out again
//   transfer<Machine>   has the entries of a frame that may transfer to another, in constant stack
//   direct<...>         lets an optimiser call a body directly: see <decoro/direct.h>
//   registry            is told of each frame that begins or ends, and by DECORO_WATCHED of the
//   rest
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_HOOKS_H
#define DECORO_CORE_HOOKS_H

#include <decoro/core/basics.h>
#include <decoro/direct.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_HWADDRESS__) || defined(__SANITIZE_THREAD__)
#define DECORO_DETAIL_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(hwaddress_sanitizer) ||                      \
    __has_feature(memory_sanitizer) || __has_feature(thread_sanitizer)
#define DECORO_DETAIL_SANITIZED
#endif
#endif

// Reuse would hide dangling handles from a sanitizer. Only glibc's loader can say whether the
// program would notice it. mingw frees a thread's variables before it runs their destructors.
#if !defined(DECORO_NO_POOL) && !defined(DECORO_NO_HEAP) && !defined(__CUDA_ARCH__) &&             \
    !defined(__MINGW32__) &&                                                                       \
    (defined(DECORO_POOL) || (defined(__GLIBC__) && defined(__linux__) && defined(__ELF__) &&      \
                              __STDC_HOSTED__ && !defined(DECORO_DETAIL_SANITIZED)))
#include <decoro/speed/pool.h>
#else
namespace decoro::detail {
template <class Heap, std::size_t> using pool = Heap;
} // namespace decoro::detail
#endif

#if defined(__clang__) && __clang_major__ >= 13 && !DECORO_CUDA &&                                 \
    (defined(__x86_64__) || defined(__i386__) || defined(__aarch64__))
#include <decoro/speed/tail_call.h>
#else
#include <decoro/speed/trampoline.h>
#endif

#if defined(DECORO_DEBUG) && !DECORO_CUDA
#include <decoro/debug/registry.h>
#define DECORO_WATCHED(...) __VA_ARGS__
#else
#define DECORO_WATCHED(...)
namespace decoro::detail {
struct registry {
  static constexpr std::size_t record_size = 0;
  DECORO_HD DECORO_ALWAYS static void add(void *, std::size_t) noexcept {}
  DECORO_HD DECORO_ALWAYS static void remove(void *, std::size_t) noexcept {}
};
} // namespace decoro::detail
#endif

#endif // DECORO_CORE_HOOKS_H
