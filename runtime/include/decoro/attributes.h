//===- decoro/attributes.h - What a coroutine's surroundings ask of it ----===//

#ifndef DECORO_ATTRIBUTES_H
#define DECORO_ATTRIBUTES_H

#include <decoro/config.h>

// Clang lets only a coroutine or a wrapper return a class that is marked `coro_return_type`. A
// lowered coroutine is a wrapper, as is each function of the runtime and each generated lambda.
#if defined(__clang__) && DECORO_NATIVE
#if __has_attribute(coro_wrapper)
#define DECORO_WRAPPER __attribute__((coro_wrapper))
#define DECORO_WRAPPERS_BEGIN                                                                      \
  _Pragma("clang attribute decoro.push(__attribute__((coro_wrapper)), apply_to = function)")
#define DECORO_WRAPPERS_END _Pragma("clang attribute decoro.pop")
#endif
#endif
#ifndef DECORO_WRAPPER
#define DECORO_WRAPPER
#define DECORO_WRAPPERS_BEGIN
#define DECORO_WRAPPERS_END
#endif

// Round a frame struct that `#pragma pack` or -fpack-struct would pack.
#define DECORO_UNPACK _Pragma("pack(push)") _Pragma("pack()")
#define DECORO_UNPACK_DEFAULT _Pragma("pack(push, 16)")
#define DECORO_REPACK _Pragma("pack(pop)")
#define DECORO_FRAME_ALIGNED __attribute__((__aligned__(alignof(void *) > 4 ? alignof(void *) : 4)))

#endif // DECORO_ATTRIBUTES_H
