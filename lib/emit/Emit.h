//===- Emit.h - From a machine to C++ -------------------------------------===//
#ifndef DECORO_EMIT_EMIT_H
#define DECORO_EMIT_EMIT_H

#include "lower/Machine.h"
#include "source/Options.h"

namespace decoro {

/// The code that replaces the coroutine's body. The machine must have been laid out.
Code emit(const Machine &machine, const Options &options);

} // namespace decoro

#endif
