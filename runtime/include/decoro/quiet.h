//===- decoro/quiet.h - Warnings that the original did not earn -----------===//
//
// DECORO_BEGIN and DECORO_END stand round each lowered body. There locals become references that
// shadow the parameters, declarations move to the frame and leave their typedefs unused, unnamed
// classes get names, slots of different sizes share an address, and jumps pass objects that an
// earlier call built.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_QUIET_H
#define DECORO_QUIET_H

#include <decoro/config.h>

#define DECORO_PRAGMA(text) _Pragma(#text)
#define DECORO_IGNORE(warning) DECORO_PRAGMA(GCC diagnostic ignored warning)

// The first of each list lets a compiler pass over the warnings that it does not know.
// clang-format off
#if defined(__clang__)
#define DECORO_IGNORE_OWN                                                                          \
  DECORO_IGNORE("-Wunknown-warning-option")                                                        \
  DECORO_IGNORE("-Wc++20-extensions")                                                              \
  DECORO_IGNORE("-Wnon-c-typedef-for-linkage")                                                     \
  DECORO_IGNORE("-Wshadow-all")
#else
#define DECORO_IGNORE_OWN                                                                          \
  DECORO_IGNORE("-Wpragmas")                                                                       \
  DECORO_IGNORE("-Wignored-attributes")                                                            \
  DECORO_IGNORE("-Winit-list-lifetime")                                                            \
  DECORO_IGNORE("-Wmaybe-uninitialized")                                                           \
  DECORO_IGNORE("-Wmismatched-new-delete")                                                         \
  DECORO_IGNORE("-Wshadow")                                                                        \
  DECORO_IGNORE("-Wstringop-overflow")
#endif

#define DECORO_HOST_BEGIN                                                                          \
  _Pragma("GCC diagnostic push")                                                                   \
  DECORO_IGNORE_OWN                                                                                \
  DECORO_IGNORE("-Wignored-qualifiers")                                                            \
  DECORO_IGNORE("-Winvalid-offsetof")                                                              \
  DECORO_IGNORE("-Wunused-but-set-variable")                                                       \
  DECORO_IGNORE("-Wunused-local-typedefs")                                                         \
  DECORO_IGNORE("-Wunused-parameter")                                                              \
  DECORO_IGNORE("-Wunused-variable")
// clang-format on

#if defined(__NVCC__)
#define DECORO_BEGIN                                                                               \
  DECORO_HOST_BEGIN _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 177, 546, 550, 940")
#define DECORO_END _Pragma("nv_diagnostic pop") _Pragma("GCC diagnostic pop")
#else
#define DECORO_BEGIN DECORO_HOST_BEGIN DECORO_WRAPPERS_BEGIN
#define DECORO_END DECORO_WRAPPERS_END _Pragma("GCC diagnostic pop")
#endif

#endif // DECORO_QUIET_H
