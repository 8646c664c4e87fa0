//===- Job.h - One file to lower --------------------------------------------------------------===//
#ifndef DECORO_DRIVER_JOB_H
#define DECORO_DRIVER_JOB_H

#include "driver/Command.h"
#include "driver/Compiler.h"
#include "explain/Views.h"
#include "source/Options.h"

#include <optional>
#include <string>

namespace decoro {

/// What compilers call their standard input.
constexpr llvm::StringRef standardInput = "<stdin>";

struct Job {
  std::string input;
  /// Stands for the bytes of the input, which then need not be a file.
  std::optional<std::string> text;
  Language language;
  std::string output;    ///< Empty for standard output.
  std::string depfile;   ///< Empty for none.
  std::string directory; ///< What relative paths start from; empty for the current one.
  Command command;       ///< The building compiler and its flags.
  Compiler compiler;     ///< What that compiler said.
  Options options;
  /// With nothing to lower, write an #include of the input in place of a copy.
  bool forward = false;
  /// Lower only the coroutines of the input, and leave each #include as it is written.
  bool keepsIncludes = false;
  /// Write an explanation in place of the lowered text.
  std::optional<explain::View> view;
  /// The names of the coroutines to explain; empty for all.
  Words picked;
  /// For the page: the file of a trace to play, or whether to get one by running the input.
  std::string traceFile;
  bool runs = false;
  /// The text of that trace, once run() has it.
  std::optional<std::string> trace;
  /// Write the dump of this name in place of the lowered text; empty for none.
  std::string dump;
};

} // namespace decoro

#endif
