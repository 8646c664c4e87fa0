//===- Signature.h - The frame's base, and the parameters -----------------===//
#ifndef DECORO_LOWER_SIGNATURE_H
#define DECORO_LOWER_SIGNATURE_H

#include "lower/Builder.h"

namespace decoro {

void lowerSignature(Context &context, Builder &builder);

} // namespace decoro

#endif
