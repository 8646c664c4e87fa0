//===- System.h - Files and paths -------------------------------------------------------------===//
#ifndef DECORO_DRIVER_SYSTEM_H
#define DECORO_DRIVER_SYSTEM_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace decoro {

/// "cannot <verb> '<path>': <why>", if there is a `why`.
llvm::Error cannot(llvm::StringRef verb, llvm::StringRef path, std::error_code why);

/// Writes and flushes. The stream forgets an error, which would otherwise end the program.
std::error_code print(llvm::raw_fd_ostream &out, llvm::StringRef text);

/// `path`, taken from `directory` or else from the current one, without "." and "..".
std::string absolutePath(llvm::StringRef path, llvm::StringRef directory = "");

/// `path` without symbolic links; as it is if there is no such file.
std::string realPath(llvm::StringRef path);

/// Whether `path` exists, and is something other than a regular file.
bool isSpecialFile(llvm::StringRef path);

/// "-" is standard input.
llvm::Expected<std::string> readFile(llvm::StringRef path);

/// Replaces the file with `text` in one step: an error or a signal leaves the old one as it was.
/// An empty `path`, or "-", is standard output.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef text);

llvm::Error createFolders(llvm::StringRef path);

/// Creates an empty file among the system's temporary ones, and returns its path, which has none
/// of the `unwanted` characters.
llvm::Expected<std::string> createTemporary(llvm::StringRef unwanted = "");

} // namespace decoro

#endif
