//===- Moves.h - What a program can tell of an object's moves -------------===//
//
// Each proof lists the types that it knows, and declines all others.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_MOVES_H
#define DECORO_ANALYSIS_MOVES_H

#include "analysis/Evidence.h"

namespace decoro {

/// Whether copying, moving and destroying such an object does no more than manage its own memory,
/// as for a std::vector<std::string>.
bool isPlainValue(clang::QualType type, Evidence &read);

/// Whether a move leaves nothing behind whose destruction could be noticed.
bool isSpentByMove(clang::QualType type, Evidence &read);

/// Whether no program can tell that a new object of this type was moved once more, and what was
/// left of it destroyed.
bool isMoveUnobservable(clang::QualType type, Evidence &read);

/// Whether it is a std::shared_ptr or the like, for which any copy is as good as another.
bool isSharedOwner(clang::QualType type);

/// Whether it is a standard container, which copies the elements of a list that it is made from.
bool isContainer(clang::QualType type);

/// Whether the caller builds and destroys an argument of this type, and passes its address.
bool isPassedByAddress(clang::QualType type);

} // namespace decoro

#endif
