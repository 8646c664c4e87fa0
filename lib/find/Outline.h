//===- Outline.h - The declarations of a translation unit, as ranges of tokens ----------------===//
#ifndef DECORO_FIND_OUTLINE_H
#define DECORO_FIND_OUTLINE_H

#include "find/Coroutines.h"

#include "llvm/ADT/ArrayRef.h"

namespace decoro {

/// One declaration at namespace scope.
struct Declaration {
  TokenRange tokens;
  /// The names by which code comes to use it. Empty if code need not name it, as with an operator.
  std::vector<llvm::StringRef> names;
};

struct Outline {
  std::vector<Declaration> declarations; ///< Those outside system headers, in source order.
  /// Where a template's coroutine was instantiated, which is where its arguments were chosen.
  std::vector<TokenIndex> instantiations;
};

Outline outlineOf(const clang::ASTContext &context, const Source &source,
                  llvm::ArrayRef<Coroutine> coroutines);

} // namespace decoro

#endif
