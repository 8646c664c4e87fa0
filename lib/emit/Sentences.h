//===- Sentences.h - What a step does, in words ---------------------------===//
#ifndef DECORO_EMIT_SENTENCES_H
#define DECORO_EMIT_SENTENCES_H

#include "machine/Machine.h"

#include <string>

namespace decoro {

/// What the step's first line does, and to which objects; empty if there is nothing to say. A step
/// that is only code has its note. `machine` has the step, and is `coroutine` or one of its
/// elements.
std::string sentenceOf(const Step &step, const Machine &machine, const Machine &coroutine);

} // namespace decoro

#endif
