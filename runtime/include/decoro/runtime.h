//===- decoro/runtime.h - The whole runtime -------------------------------===//
//
// A file of format 1 includes this, and has no stamp. So does a program that only wants the names.
// They differ in that the first goes on to a lowered coroutine, and that is where it is stopped.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_RUNTIME_H
#define DECORO_RUNTIME_H

#ifndef DECORO_FORMAT
#define DECORO_UNSTAMPED
#endif

#include <decoro/core.h>
#include <decoro/lowering/awaits.h>
#include <decoro/lowering/bindings.h>
#include <decoro/lowering/calls.h>
#include <decoro/lowering/cleanups.h>
#include <decoro/lowering/closure.h>
#include <decoro/lowering/expansion.h>
#include <decoro/lowering/in_place.h>
#include <decoro/lowering/late.h>
#include <decoro/lowering/layout.h>
#include <decoro/lowering/locals.h>
#include <decoro/lowering/members.h>
#include <decoro/lowering/one_copy.h>
#include <decoro/lowering/operands.h>
#include <decoro/lowering/pack.h>
#include <decoro/lowering/ranges.h>
#include <decoro/lowering/statics.h>
#include <decoro/lowering/unsettled.h>
#include <decoro/lowering/visit.h>
#include <decoro/nesting/nested.h>

#ifdef DECORO_UNSTAMPED

#define DECORO_BEGIN                                                                               \
  _Pragma("GCC error \"decoro: this file was lowered by an earlier release; lower it again\"")
#define DECORO_METADATA(...) DECORO_BEGIN
#endif

#endif // DECORO_RUNTIME_H
