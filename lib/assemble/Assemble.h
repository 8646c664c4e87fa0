//===- Assemble.h - From edits to the one output file -------------------------------------------===//
#ifndef DECORO_ASSEMBLE_ASSEMBLE_H
#define DECORO_ASSEMBLE_ASSEMBLE_H

#include "source/Edits.h"
#include "source/Options.h"
#include "source/Source.h"

#include <string>
#include <vector>

namespace decoro {

/// Where a line of the output came from.
struct LineOrigin {
  std::string file;
  unsigned line = 0; ///< Zero for a line that stands for no source line.
  std::string note;  ///< The Code::note that precedes it, if any.
};

struct Assembly {
  std::string text;
  bool changed = false;           ///< False when `text` is the input, byte for byte.
  std::vector<std::string> files; ///< Every file that the parse read, for a depfile.
  std::vector<LineOrigin> lines;  ///< One for each line of `text`.
};

/// `outputPath` is where the text will be compiled from; empty for standard output.
Assembly assemble(const Source &source, const Edits &edits, const Options &options,
                  const std::string &outputPath);

} // namespace decoro

#endif
