//===- Escapes.h - Which variables may be reached without their name ------===//
#ifndef DECORO_ANALYSIS_ESCAPES_H
#define DECORO_ANALYSIS_ESCAPES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace decoro {

class Certainty;

/// Variables, by the place of their declaration.
struct Escapes {
  using Places = llvm::DenseSet<clang::SourceLocation>;
  /// Their address may be kept, so they live to the end of their scope. A variable that is only
  /// read, written and copied is dead after its name's last use.
  Places escaped;
  /// Their address is taken, but only for the rest of a full-expression.
  Places pointedTo;
  /// They may be changed after their initialisation.
  Places written;
};

/// What any of `coroutines` may do to its variables, itself or through the functions that it calls.
Escapes findEscapes(llvm::ArrayRef<const clang::FunctionDecl *> coroutines,
                    const Certainty &certainty);

} // namespace decoro

#endif
