//===- Reliance.h - What the lowering took from the preprocessor's settings -------------------===//
//
//   #ifdef WIDE                    // chooses a type that `sum` uses, so it relies on WIDE
//   using Count = BigInt;
//   #else
//   using Count = int;
//   #endif
//   Task sum() {
//   #if LEVEL > 1                  // resolved, so it relies on this branch
//     Count total = co_await next();
//   #endif
//   }
//   #ifdef VERBOSE                 // nothing to do with `sum`
//   void greet();
//   #endif
//
// The search starts at the coroutines and goes by names: from a name to each declaration and macro
// that has it, and from those to the names in their text and in the conditionals round them. Scopes
// and overloads are not told apart, so it errs towards more.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_ASSEMBLE_RELIANCE_H
#define DECORO_ASSEMBLE_RELIANCE_H

#include "find/Outline.h"
#include "source/Edits.h"
#include "source/Options.h"
#include "source/Transcript.h"

#include <optional>

namespace decoro {

/// A macro that a `-D` flag did or could set.
struct Switch {
  llvm::StringRef name;
  bool wasGiven = false;
  /// What it stood for, by a flag or by a file's default. Nothing if that cannot be compared.
  std::optional<std::string> value;
  bool onlyTypeMatters = false; ///< It is a literal that only gives a running program a value.
};

struct Reliance {
  std::vector<const Conditional *> branches; ///< Each must go the way that it went in the parse.
  std::vector<Switch> switches;
  /// Every conditional that bears on a coroutine, whether or not the output can check it.
  std::vector<const Conditional *> conditionals;
};

Reliance relianceOf(const Source &source, const Edits &edits, const Outline &outline,
                    const Options &options);

} // namespace decoro

#endif
