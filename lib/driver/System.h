//===- System.h - Files and processes ---------------------------------------------------------===//
#ifndef DECORO_DRIVER_SYSTEM_H
#define DECORO_DRIVER_SYSTEM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace decoro {

/// `path`, taken from `directory` or else from the current one, without "." and "..".
std::string absolutePath(llvm::StringRef path, llvm::StringRef directory = "");

/// Whether `path` exists, and is something other than a regular file.
bool isSpecialFile(llvm::StringRef path);

llvm::Expected<std::string> readFile(llvm::StringRef path);

/// Replaces the file with `text` in one step: an error or a signal leaves the old one as it was.
/// An empty `path` is standard output.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef text);

llvm::Error createFolders(llvm::StringRef path);

/// Runs a program from the PATH and returns its exit status.
llvm::Expected<int> execute(llvm::ArrayRef<std::string> words);

/// Runs a program in the C locale and returns all that it prints. A failure is an error.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> words, llvm::StringRef input = "");

} // namespace decoro

#endif
