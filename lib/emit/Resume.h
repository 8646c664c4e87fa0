//===- Resume.h - The lambda that resumes a frame -------------------------===//
#ifndef DECORO_EMIT_RESUME_H
#define DECORO_EMIT_RESUME_H

#include "emit/Vocabulary.h"
#include "source/Options.h"

namespace decoro {

/// `machine` is the `coroutine` itself, or one of its elements. The terms in the result are not yet
/// spelled, and its last line is left open.
Code emitResume(const Machine &machine, const Machine &coroutine, const Options &options,
                const Vocabulary &words);

} // namespace decoro

#endif
