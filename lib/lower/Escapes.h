//===- Escapes.h - Which variables may be reached without their name ------===//
#ifndef DECORO_LOWER_ESCAPES_H
#define DECORO_LOWER_ESCAPES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace decoro {

/// Adds the place of each variable whose address `function` may keep. A variable that is only read,
/// written and copied is dead after its name's last use. Any other lives to the end of its scope.
void findEscapes(const clang::FunctionDecl &function,
                 llvm::DenseSet<clang::SourceLocation> &escaping);

} // namespace decoro

#endif
