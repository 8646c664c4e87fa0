//===- Skipped.h - Coroutines that the parse never saw ----------------------------------------===//
#ifndef DECORO_ASSEMBLE_SKIPPED_H
#define DECORO_ASSEMBLE_SKIPPED_H

#include "assemble/Reliance.h"
#include "source/Options.h"
#include "source/Source.h"

namespace decoro {

/// Warns once for each skipped `#if` branch of the user's code that holds a coroutine keyword, if a
/// build could take that branch and the output would not notice.
void warnOfSkippedCoroutines(const Source &source, const Reliance &reliance,
                             const Options &options);

} // namespace decoro

#endif
