//===- decoro/runtime.h - Everything that lowered code needs --------------===//

#ifndef DECORO_RUNTIME_H
#define DECORO_RUNTIME_H

#include <decoro/config.h>
#include <decoro/frame.h>
#include <decoro/late.h>
#include <decoro/main_file.h>
#include <decoro/parameters.h>
#include <decoro/parts.h>
#include <decoro/pieces.h>
#include <decoro/protocol.h>
#include <decoro/slot.h>
#include <decoro/start.h>

#include <cstdint>

// These two stand round each lowered body. Its locals become references that shadow the parameters,
// and its jumps pass objects that an earlier call built: warnings that the original did not earn.
#define DECORO_PRAGMA(text) _Pragma(#text)
#define DECORO_IGNORE(warning) DECORO_PRAGMA(GCC diagnostic ignored warning)
#if defined(__NVCC__)
#define DECORO_BEGIN _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 177, 546, 550, 940")
#define DECORO_END _Pragma("nv_diagnostic pop")
#else
#if defined(__clang__)
#define DECORO_IGNORE_MORE DECORO_IGNORE("-Wshadow-all") DECORO_IGNORE("-Wc++20-extensions")
#else
#define DECORO_IGNORE_MORE                                                                         \
  DECORO_IGNORE("-Wshadow")                                                                        \
  DECORO_IGNORE("-Wmaybe-uninitialized") DECORO_IGNORE("-Wsubobject-linkage")
#endif
#define DECORO_BEGIN                                                                               \
  _Pragma("GCC diagnostic push") DECORO_IGNORE_MORE DECORO_IGNORE("-Wunused-variable")             \
      DECORO_IGNORE("-Wunused-parameter") DECORO_IGNORE("-Wignored-qualifiers")                    \
          DECORO_IGNORE("-Winvalid-offsetof")
#define DECORO_END _Pragma("GCC diagnostic pop")
#endif

#endif // DECORO_RUNTIME_H
