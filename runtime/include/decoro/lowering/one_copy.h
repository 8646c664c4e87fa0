//===- decoro/lowering/one_copy.h - Keeps a coroutine as one function -----===//

#ifndef DECORO_LOWERING_ONE_COPY_H
#define DECORO_LOWERING_ONE_COPY_H

// Every call goes to the one definition that the linker keeps.
#if defined(__clang__) || defined(__NVCC__)
#define DECORO_ONE_COPY __attribute__((__noinline__))
#else
#define DECORO_ONE_COPY __attribute__((__noipa__))
#endif
// Compilers disagree on which side of a lambda's `mutable` and `noexcept` that goes.
#if defined(__clang__) || __GNUC__ < 9
#define DECORO_ONE_COPY_BEFORE DECORO_ONE_COPY
#define DECORO_ONE_COPY_AFTER
#else
#define DECORO_ONE_COPY_BEFORE
#define DECORO_ONE_COPY_AFTER DECORO_ONE_COPY
#endif

#endif // DECORO_LOWERING_ONE_COPY_H
