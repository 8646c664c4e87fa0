//===- Moves.h - Which objects may gain a move ----------------------------===//
//
// An argument that is passed by value and is ready before a suspension has to wait in a slot, and
// is moved out of it. That is faithful only for types that cannot tell.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_MOVES_H
#define DECORO_LOWER_MOVES_H

#include "clang/AST/ASTContext.h"

namespace decoro {

/// Whether no program can tell that an object of this type was moved once more, and what was left
/// of it destroyed.
bool isMoveUnobservable(clang::QualType type, const clang::ASTContext &context);

} // namespace decoro

#endif
