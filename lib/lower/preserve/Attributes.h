//===- Attributes.h - What a function's surroundings mean for its body ----===//
#ifndef DECORO_LOWER_PRESERVE_ATTRIBUTES_H
#define DECORO_LOWER_PRESERVE_ATTRIBUTES_H

#include "lower/Context.h"
#include "machine/Machine.h"

namespace decoro {

/// Gives the machine those of the function's attributes that say how its code is to be compiled.
void carryAttributes(Context &context, Machine &machine);

/// The stretches of the unit in which a `#pragma pack` may be in force.
std::vector<TokenRange> findPackedRanges(const Source &source);

/// Notes what the frame struct must undo, given those stretches. Call it once the slots are known.
void undoPacking(llvm::ArrayRef<TokenRange> packed, const Context &context, Machine &machine);

} // namespace decoro

#endif
