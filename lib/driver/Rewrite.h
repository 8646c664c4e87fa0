//===- Rewrite.h - From a parsed translation unit to the edits that lower it ===//
#ifndef DECORO_DRIVER_REWRITE_H
#define DECORO_DRIVER_REWRITE_H

#include "emit/Vocabulary.h"
#include "find/Coroutines.h"
#include "machine/Machine.h"
#include "source/Edits.h"
#include "source/Options.h"
#include "source/Source.h"

namespace clang {
class Sema;
} // namespace clang

namespace decoro {

struct Rewrite {
  std::vector<Coroutine> coroutines;
  /// One for each coroutine.
  std::vector<Machine> machines;
  Edits edits;
  RuntimeHeaders runtimeHeaders;
};

/// Finds, lowers, lays out and emits every coroutine. Refusals go to Sema's diagnostics.
Rewrite rewrite(clang::Sema &sema, const Source &source, const Options &options);

} // namespace decoro

#endif
