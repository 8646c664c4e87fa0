//===- Parameters.h - Who can see the frame's copy of a parameter ---------===//
#ifndef DECORO_ANALYSIS_PARAMETERS_H
#define DECORO_ANALYSIS_PARAMETERS_H

#include "analysis/Body.h"

namespace decoro {

/// Whether making the frame's copy, and destroying it, would run no code.
bool isCopiedSilently(clang::QualType type, const Body &body);
/// Whether the promise's constructor may be given the copies, and so keep their addresses.
bool promiseTakesParameters(const Body &body);

} // namespace decoro

#endif
