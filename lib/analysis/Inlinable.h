//===- Inlinable.h - Which bodies may be inlined ---------------===//
#ifndef DECORO_ANALYSIS_INLINABLE_H
#define DECORO_ANALYSIS_INLINABLE_H

#include "find/Coroutines.h"
#include "machine/Machine.h"
#include "source/Source.h"

namespace decoro {

/// How to offer the coroutine to the direct calls of <decoro/direct.h>. Only speed depends on
/// the answer.
Inlinable inlinableAs(const Coroutine &coroutine, const Source &source);

/// Whether a pragma outside the system's headers may give functions their own target or options.
bool mayHaveOptionPragmas(const clang::SourceManager &sources);
/// Whether the body has nothing, such as setjmp, that makes `always_inline` an error.
bool bearsInlining(const clang::Stmt *body);

} // namespace decoro

#endif
