//===- Lambdas.h - Attributes for the lambdas that decoro wrote -----------===//
#ifndef DECORO_EMIT_LAMBDAS_H
#define DECORO_EMIT_LAMBDAS_H

#include "source/Code.h"

namespace decoro {

/// Puts `attributes` after the parameters of each generated lambda, since any of them may run the
/// user's code. The user's own lambdas are tokens, and inherit nothing, as they do natively.
Code withLambdaAttributes(const Code &code, const Code &attributes);

} // namespace decoro

#endif
