//===- Captures.h - Structured bindings in generated lambdas --------------===//
#ifndef DECORO_LOWER_PRESERVE_CAPTURES_H
#define DECORO_LOWER_PRESERVE_CAPTURES_H

#include "lower/Context.h"

namespace decoro {

/// In C++17 a lambda may not capture a structured binding, so a generated one declares a reference
/// of that name. Returns the names for which the step's lambdas need that.
std::vector<std::string> bindingsToCapture(const Step &step, const Machine &machine,
                                           const Context &context);

} // namespace decoro

#endif
