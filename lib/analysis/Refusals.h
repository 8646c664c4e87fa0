//===- Refusals.h - What no lowering to C++17 can express -----------------===//
#ifndef DECORO_ANALYSIS_REFUSALS_H
#define DECORO_ANALYSIS_REFUSALS_H

#include "analysis/Body.h"

namespace decoro {

/// Reports what would change meaning, wherever in the coroutine it stands. A construct that only
/// cannot be split at a suspension is refused where it is lowered.
void refuseUnsupported(const Body &body);

} // namespace decoro

#endif
