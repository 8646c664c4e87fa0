//===- Installation.h - What is installed with the command ------------------------------------===//
#ifndef DECORO_DRIVER_INSTALLATION_H
#define DECORO_DRIVER_INSTALLATION_H

#include <string>
#include <vector>

namespace decoro {

std::string version();

/// The Clang driver that the parse poses as.
const char *clangPath();

/// The folders of the runtime's headers, in search order, found relative to the executable.
std::vector<std::string> runtimeFolders();

/// The flags that compiling a lowered file needs. The parse takes them too.
std::vector<std::string> runtimeFlags();

} // namespace decoro

#endif
