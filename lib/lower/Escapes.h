//===- Escapes.h - Which variables may be reached without their name ------===//
#ifndef DECORO_LOWER_ESCAPES_H
#define DECORO_LOWER_ESCAPES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace decoro {

/// Variables, by the place of their declaration.
struct Escapes {
  using Places = llvm::DenseSet<clang::SourceLocation>;
  /// Their address may be kept, so they live to the end of their scope. A variable that is only
  /// read, written and copied is dead after its name's last use.
  Places kept;
  /// Their address is taken, but only for the rest of a full-expression.
  Places pointedTo;
  /// They are assigned to, incremented or decremented.
  Places written;
};

void findEscapes(const clang::FunctionDecl &function, Escapes &escapes);

} // namespace decoro

#endif
