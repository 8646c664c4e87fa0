//===- Outputs.h - The files that a compiler command makes ------------------------------------===//
#ifndef DECORO_DRIVER_OUTPUTS_H
#define DECORO_DRIVER_OUTPUTS_H

#include "driver/Command.h"

namespace decoro {

bool makesHeader(const Command &command);
bool onlyPreprocesses(const Command &command);

/// Whether the command makes one file from one file, links nothing, and has no name to derive from
/// its source once withOutputs has been at it.
bool isOneToOne(const Command &command);

/// Spells out the -o and the -MF that the compiler, or distcc, would derive from the name of its
/// one source.
Command withOutputs(Command command);

/// The file that -o names, if no other command can be writing it.
std::string uniqueOutputOf(const Command &command);

/// `path` as the debug data has it, under -ffile-prefix-map and -fdebug-prefix-map.
std::string debugPath(const Command &command, llvm::StringRef path);

/// The flags by which the object file names `original` where it would name `lowered`.
Words disguise(const Command &command, const std::string &lowered, llvm::StringRef original);

} // namespace decoro

#endif
