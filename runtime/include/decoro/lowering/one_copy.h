//===- decoro/lowering/one_copy.h - Keeps a coroutine as one function -----===//

#ifndef DECORO_LOWERING_ONE_COPY_H
#define DECORO_LOWERING_ONE_COPY_H

#include <decoro/config.h>

// Compilers disagree on which side of a lambda's `mutable` and `noexcept` the attribute goes.
#if defined(__clang__) || __GNUC__ < 9
#define DECORO_ONE_COPY_BEFORE DECORO_ONE_COPY
#define DECORO_ONE_COPY_AFTER
#else
#define DECORO_ONE_COPY_BEFORE
#define DECORO_ONE_COPY_AFTER DECORO_ONE_COPY
#endif

#endif // DECORO_LOWERING_ONE_COPY_H
