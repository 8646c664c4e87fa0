//===- Emit.h - From a machine to C++ -------------------------------------===//
#ifndef DECORO_EMIT_EMIT_H
#define DECORO_EMIT_EMIT_H

#include "emit/Vocabulary.h"
#include "machine/Machine.h"
#include "source/Options.h"

namespace decoro {

/// The edits that lower the coroutine. The machine must be complete.
Edits emit(const Machine &machine, const Options &options, RuntimeHeaders &headers);

} // namespace decoro

#endif
