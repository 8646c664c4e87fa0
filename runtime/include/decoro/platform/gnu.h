//===- decoro/platform/gnu.h - What is not standard C++17 -----------------===//
//
// The attributes, built-ins and assembly of GCC and Clang that the runtime needs. Macros only. A
// port to another compiler starts here, and then has these to deal with:
//
//   speed/ and platform/fastcc.h   each is written for the optimiser of one compiler
//   debug/metadata.h               a literal operator template for strings
//   lowering/in_place.h            the Itanium ABI's way of passing objects
//   quiet.h and the like           `#pragma GCC diagnostic`
//
// __builtin_addressof and traits such as __is_empty are used as they are: they are not only GNU's.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_PLATFORM_GNU_H
#define DECORO_PLATFORM_GNU_H

#define DECORO_MUST_INLINE __attribute__((__always_inline__))
#define DECORO_FORCE_INLINE inline DECORO_MUST_INLINE
#define DECORO_NO_RETURN __attribute__((__noreturn__))
#define DECORO_COLD __attribute__((__cold__))
#define DECORO_MAY_ALIAS __attribute__((__may_alias__))
#define DECORO_ALIGNED(bytes) __attribute__((__aligned__(bytes)))
#define DECORO_WEAK __attribute__((__weak__))

// Every call goes to the one definition that the linker keeps.
#if defined(__clang__) || defined(__NVCC__)
#define DECORO_ONE_COPY __attribute__((__noinline__))
#elif __GNUC__ < 8
#define DECORO_ONE_COPY __attribute__((__noinline__, __noclone__))
#else
#define DECORO_ONE_COPY __attribute__((__noipa__))
#endif

// GCC gives an inline or template variable a kind of symbol that keeps a library from being
// unloaded. So each is DECORO_LOCAL to its library, or else DECORO_SHARED as a weak definition.
#if defined(__ELF__) && defined(__linux__)
#define DECORO_LOCAL __attribute__((__visibility__("hidden")))
#define DECORO_SHARED __attribute__((__weak__, __visibility__("default")))
#else
#define DECORO_LOCAL
#define DECORO_SHARED inline
#endif

// On a function that calls another through a type that is not the callee's own.
#ifdef __clang__
#define DECORO_CALLS_IN_PLACE __attribute__((no_sanitize("function", "cfi")))
#else
#define DECORO_CALLS_IN_PLACE
#endif

// On a function that reads memory which may be unset, or another thread's.
#ifdef __clang__
#define DECORO_UNCHECKED                                                                           \
  __attribute__((__no_sanitize__("address", "hwaddress", "memory", "thread")))
#else
#define DECORO_UNCHECKED __attribute__((__no_sanitize__("address", "thread")))
#endif

// Clang lets only a coroutine or a wrapper return a class that is marked `coro_return_type`.
#ifdef __clang__
#if __has_attribute(coro_wrapper)
#define DECORO_CORO_WRAPPER __attribute__((coro_wrapper))
#define DECORO_CORO_WRAPPERS                                                                       \
  _Pragma("clang attribute decoro_.push(__attribute__((coro_wrapper)), apply_to = function)")
#endif
#endif

#define DECORO_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
#define DECORO_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), false)
#define DECORO_UNREACHABLE() __builtin_unreachable()
#define DECORO_IS_CONSTANT(value) __builtin_constant_p(value)
#define DECORO_COPY_BYTES(to, from, size) __builtin_memcpy(to, from, size)
#define DECORO_LEADING_ZEROS_OF_64(value) __builtin_clzll(value)
#define DECORO_PREFERRED_ALIGNMENT(type) __alignof__(type)
#define DECORO_SIGNATURE __PRETTY_FUNCTION__

// Stops the program, or the kernel, without the help of any library.
#if defined(__CUDA_ARCH__) && defined(__NVCC__)
#define DECORO_TRAP() (__trap(), __builtin_unreachable())
#else
#define DECORO_TRAP() __builtin_trap()
#endif

// <atomic> is not freestanding everywhere. An order is RELAXED, ACQUIRE, RELEASE or ACQ_REL.
#define DECORO_LOAD(place, order) __atomic_load_n(place, __ATOMIC_##order)
#define DECORO_STORE(place, value, order) __atomic_store_n(place, value, __ATOMIC_##order)
#define DECORO_TEST_AND_SET(flag) __atomic_test_and_set(flag, __ATOMIC_ACQUIRE)
#define DECORO_CLEAR(flag) __atomic_clear(flag, __ATOMIC_RELEASE)
#define DECORO_WEAK_SWAP(place, seen, value)                                                       \
  __atomic_compare_exchange_n(place, seen, value, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)

// The optimiser forgets what it knows of this variable.
#define DECORO_HIDE(variable) __asm__("" : "+r"(variable))
// A statement that does nothing, and that the optimiser keeps.
#define DECORO_KEPT_STATEMENT __asm__ volatile("")
// After a declarator: the name that it has in the object file.
#define DECORO_LINKED_AS(name) __asm__(name)
#define DECORO_ASSEMBLY(text) __asm__(text)

#endif // DECORO_PLATFORM_GNU_H
