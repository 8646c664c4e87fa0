//===- Skipped.h - Coroutines that the parse never saw ----------------------------------------===//
#ifndef DECORO_ASSEMBLE_SKIPPED_H
#define DECORO_ASSEMBLE_SKIPPED_H

#include "source/Options.h"
#include "source/Source.h"

namespace decoro {

/// Warns once for each skipped `#if` branch of the user's code that holds a coroutine keyword.
void warnOfSkippedCoroutines(const Source &source, const Options &options);

} // namespace decoro

#endif
