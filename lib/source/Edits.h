//===- Edits.h - Replacements of expanded tokens ----------------------------------------------===//
#ifndef DECORO_SOURCE_EDITS_H
#define DECORO_SOURCE_EDITS_H

#include "source/Code.h"

#include <utility>
#include <vector>

namespace decoro {

/// Prints `code` in place of `range`; an empty range inserts before the token `range.begin`.
///
/// Edits nest and never cross. An inner edit takes effect wherever the code of an outer one copies
/// tokens that contain it: once, several times, or not at all. An edit does not apply to itself.
struct Edit {
  TokenRange range;
  Code code;
  /// Whether `range` is the body of a coroutine, whose analysis holds for the `#if` branches that
  /// the parse took and for no others.
  bool isBody = false;
  /// Whether several coroutines may ask for this edit of `range`, which is to be made once.
  bool isShared = false;
};

using Edits = std::vector<Edit>;

} // namespace decoro

#endif
