//===- Compilation.h - The launcher's second phase: write the lowered files, and compile them -===//
#ifndef DECORO_DRIVER_COMPILATION_H
#define DECORO_DRIVER_COMPILATION_H

#include "driver/Process.h"
#include "driver/Records.h"
#include "driver/Scratch.h"

namespace decoro {

struct Compilation {
  Words wrappers; ///< They go in front of the command.
  Command command;
  Words runtime{}; ///< The runtime's flags, if the command can have them.
  std::vector<StandIn> standIns{};
  std::optional<std::string> input{}; ///< Standard input, if decoro has read it.
  /// The arguments as they were given, if the command has since gained a later standard.
  std::optional<Words> unraised{};
};

/// Leaves `scratch` empty, whatever signals come meanwhile.
Termination compile(Compilation compilation, Scratch &scratch);

/// As execute(), but a program that cannot be run is reported, and is a wrong call.
Termination runCompiler(const Words &words, std::optional<llvm::StringRef> input = std::nullopt,
                        std::string *messages = nullptr);

} // namespace decoro

#endif
