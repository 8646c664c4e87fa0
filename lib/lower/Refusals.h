//===- Refusals.h - What no lowering to C++17 can express -----------------===//
#ifndef DECORO_LOWER_REFUSALS_H
#define DECORO_LOWER_REFUSALS_H

#include "lower/Context.h"

namespace decoro {

/// Reports what would change meaning, wherever in the coroutine it stands. A construct that only
/// cannot be split at a suspension is refused where it is lowered.
void refuseUnsupported(const Context &context);

} // namespace decoro

#endif
