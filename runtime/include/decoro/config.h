//===- decoro/config.h - What the compiler at hand can do -----------------===//
//
// Macros only. `decoro --cflags` forces this header in ahead of every source file, and decoro's
// own parse does the same, so that both see the same feature-test macros.
//
// A build may define, alike in every translation unit:
//
//   DECORO_NO_POOL   take each frame straight from the global operator new
//   DECORO_POOL      reuse frames even where the program might notice: see docs/runtime.md
//   DECORO_NO_HEAP   refuse to compile a coroutine whose promise brings no storage
//   DECORO_DEBUG     keep a list of the live coroutines: see <decoro/debug.h>
//   DECORO_TRACE     the same, and record what happens to them: see docs/watching.md
//
//===----------------------------------------------------------------------===//

// A standalone file of format 1 has a copy under the obvious guard, which this must not hide.
#ifndef DECORO_BUILD_CONFIG_H
#define DECORO_BUILD_CONFIG_H

#include <decoro/platform/gnu.h>

#if defined(DECORO_TRACE) && !defined(DECORO_DEBUG)
#define DECORO_DEBUG
#endif

// DECORO_NATIVE is 1 where `co_await` is a keyword. __cpp_impl_coroutine cannot tell: this header
// defines it, and so do libraries that want libstdc++'s <coroutine> under Clang.
#if defined(__NVCC__)
#if __cplusplus >= 202002L && defined(__cpp_impl_coroutine)
#define DECORO_NATIVE 1
#endif
#elif defined(__has_builtin)
#if __has_builtin(__builtin_coro_resume)
#define DECORO_NATIVE 1
#endif
#endif
#ifndef DECORO_NATIVE
#define DECORO_NATIVE 0
#endif

// Libraries ask these before they offer their coroutine types. From C++20 on, the second is left to
// <version> where there is one: defined any sooner, it would hide libstdc++'s <generator>.
#ifdef __cplusplus
#ifndef __cpp_impl_coroutine
#define __cpp_impl_coroutine 201902L
#endif
#if !defined(__cpp_lib_coroutine) && (__cplusplus < 202002L || !__has_include(<version>))
#define __cpp_lib_coroutine 201902L
#endif
#if __has_include(<decoro_shims.h>)
#include <decoro_shims.h>
#endif
#endif

// By this a lowered file compares a macro with what it stood for when the file was lowered.
#define DECORO_TEXT_OF(...) DECORO_TEXT(__VA_ARGS__)
#define DECORO_TEXT(...) #__VA_ARGS__

// decoro writes this in place of `operator co_await`.
#if DECORO_NATIVE
#define DECORO_CO_AWAIT operator co_await
#else
#define DECORO_CO_AWAIT operator_co_await
#endif

#if defined(__cpp_exceptions) && !defined(__CUDA_ARCH__)
#define DECORO_EXCEPTIONS 1
#else
#define DECORO_EXCEPTIONS 0
#endif

// DECORO_HD marks a function for both host and device under CUDA. nvcc objects when such a template
// calls code that exists on one side only, as most promises do, even if it is used on that side
// alone. DECORO_EITHER_SIDE, written before the `template` keyword (or before a member of a class
// template), turns that check off for one function.
#if defined(__CUDACC__) || defined(__CUDA__)
#define DECORO_CUDA 1
#define DECORO_HD __host__ __device__
#else
#define DECORO_CUDA 0
#define DECORO_HD
#endif
#if defined(__NVCC__) && DECORO_CUDA
#define DECORO_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define DECORO_EITHER_SIDE
#endif

// With no optimiser, a call is smaller than a copy of the function. So only what is compiled anew
// for each coroutine is DECORO_ALWAYS inlined, unless GCC's sanitizers would take thrice the time.
#if defined(__SANITIZE_ADDRESS__) && !defined(__OPTIMIZE__)
#define DECORO_ALWAYS inline
#else
#define DECORO_ALWAYS DECORO_FORCE_INLINE
#endif
#ifdef __OPTIMIZE__
#define DECORO_INLINE DECORO_ALWAYS
#else
#define DECORO_INLINE inline
#endif

// Tells GCC that a condition seldom holds. The hint needs a statement to stay on.
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__clang__) &&                 \
    !defined(__NVCC__)
#define DECORO_GCC_FOR_SPEED 1
#define DECORO_RARE(condition)                                                                     \
  if (DECORO_UNLIKELY(condition)) {                                                                \
    DECORO_KEPT_STATEMENT;                                                                         \
  }
#else
#define DECORO_GCC_FOR_SPEED 0
#define DECORO_RARE(condition)
#endif

#ifdef __OPTIMIZE__
#define DECORO_ASSUME(condition) ((condition) ? void() : DECORO_UNREACHABLE())
#else
#define DECORO_ASSUME(condition) void()
#endif

// A lowered coroutine is a wrapper, as is each function of the runtime and each generated lambda.
#if defined(DECORO_CORO_WRAPPER) && DECORO_NATIVE
#define DECORO_WRAPPER DECORO_CORO_WRAPPER
#define DECORO_WRAPPERS_BEGIN DECORO_CORO_WRAPPERS
#define DECORO_WRAPPERS_END _Pragma("clang attribute decoro_.pop")
#else
#define DECORO_WRAPPER
#define DECORO_WRAPPERS_BEGIN
#define DECORO_WRAPPERS_END
#endif

#endif // DECORO_BUILD_CONFIG_H
