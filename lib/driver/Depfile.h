//===- Depfile.h - Make rules that say what a file was built from -----------------------------===//
#ifndef DECORO_DRIVER_DEPFILE_H
#define DECORO_DRIVER_DEPFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace decoro {

/// The rule by which `target` depends on `files`.
std::string dependencyRule(llvm::StringRef target, llvm::ArrayRef<std::string> files);

/// Makes `file` a prerequisite of the first rule.
std::string addDependency(llvm::StringRef rules, llvm::StringRef file);

/// Takes the rules that a compiler wrote for `lowered`, and puts `files`, which it was made from,
/// in its place. With `phony`, as with -MP, each new header gets an empty rule.
std::string replaceDependency(llvm::StringRef rules, llvm::StringRef lowered,
                              llvm::ArrayRef<std::string> files, bool phony);

} // namespace decoro

#endif
