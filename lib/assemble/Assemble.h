//===- Assemble.h - From edits to the one output file -----------------------------------------===//
#ifndef DECORO_ASSEMBLE_ASSEMBLE_H
#define DECORO_ASSEMBLE_ASSEMBLE_H

#include "assemble/Runtime.h"
#include "find/Outline.h"
#include "source/Edits.h"
#include "source/Options.h"
#include "source/Source.h"
#include "source/Writer.h"

#include <string>
#include <vector>

namespace decoro {

struct Assembly {
  std::string text;
  bool changed = false;            ///< False when `text` is the input, byte for byte.
  std::vector<LineOrigin> lines{}; ///< One for each line of `text`.
  /// The arguments of `-include` whose files are now part of `text`, so the build must drop them.
  std::vector<std::string> absorbedIncludes{};
  std::vector<std::string> copiedHeaders{};
};

/// `outputPath` is where the text will be compiled from; empty for standard output.
/// `runtimeHeaders` are those that the edits need beside the core.
Assembly assemble(const Source &source, const Edits &edits, const Outline &outline,
                  const Options &options, const std::string &outputPath,
                  llvm::ArrayRef<std::string> runtimeHeaders);

} // namespace decoro

#endif
