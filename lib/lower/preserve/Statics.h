//===- Statics.h - Static locals stay the function's own ------------------===//
#ifndef DECORO_LOWER_PRESERVE_STATICS_H
#define DECORO_LOWER_PRESERVE_STATICS_H

#include "lower/Context.h"
#include "machine/Machine.h"

namespace decoro {

/// Moves the static variables and the classes of a function that several units may define out of
/// the lambda that runs its body.
void hoistStatics(Context &context, Machine &machine);

} // namespace decoro

#endif
