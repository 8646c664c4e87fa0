//===- Pieces.h - Changing the generated text of some Code ----------------===//
#ifndef DECORO_SOURCE_PIECES_H
#define DECORO_SOURCE_PIECES_H

#include "source/Code.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace decoro {

/// `code`, with what `change` makes of each piece of generated text, in order.
Code changeText(const Code &code, llvm::function_ref<Code(llvm::StringRef)> change);

} // namespace decoro

#endif
