//===- Inlinable.h - Which generators a consumer may inline ---------------===//
#ifndef DECORO_ANALYSIS_INLINABLE_H
#define DECORO_ANALYSIS_INLINABLE_H

#include "find/Coroutines.h"
#include "machine/Machine.h"
#include "source/Source.h"

namespace decoro {

/// How to offer the coroutine to the direct calls of <decoro/direct.h>. Only speed depends on
/// the answer.
Inlinable inlinableAs(const Coroutine &coroutine, const Source &source);

} // namespace decoro

#endif
