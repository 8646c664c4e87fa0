//===- Bindings.h - Which structured bindings may be declared again -------===//
#ifndef DECORO_ANALYSIS_BINDINGS_H
#define DECORO_ANALYSIS_BINDINGS_H

#include "clang/AST/Decl.h"

namespace decoro {

/// Whether the structured binding takes its elements from `get`.
bool callsGet(const clang::VarDecl *binding);

/// Whether it is a std::pair, std::tuple or std::array, whose `get` only works out an address.
/// For an element that is a reference, it reads that from the object.
bool isStandardTuple(clang::QualType type, bool allowsReferences);

/// Whether, in each version, naming the elements again runs none of the user's code and finds the
/// same ones, whatever has become of the object.
bool bindsAgainSafely(llvm::ArrayRef<const clang::VarDecl *> versions);

} // namespace decoro

#endif
