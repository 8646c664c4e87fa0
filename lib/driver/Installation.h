//===- Installation.h - What is installed with the command ------------------------------------===//
#ifndef DECORO_DRIVER_INSTALLATION_H
#define DECORO_DRIVER_INSTALLATION_H

#include "driver/Command.h"

#include <string>
#include <vector>

namespace decoro {

std::string version();

const std::string &executablePath();

/// The Clang driver that the parse poses as.
const char *clangPath();

/// The folders of the runtime's headers, in search order, found relative to the executable.
std::vector<std::string> runtimeFolders();

/// The flags that compiling a lowered file needs. The parse takes them too.
std::vector<std::string> runtimeFlags();

/// The folder that adds to an old standard library what coroutine code needs of C++20.
std::string shimsFolder();

/// Takes out of `command` what runtimeFlags() give it anyway. It may name another copy of the
/// runtime, from an installed library.
void removeRuntimeFlags(Command &command);

} // namespace decoro

#endif
