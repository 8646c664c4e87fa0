//===- Compiler.h - What the building compiler says about itself ------------------------------===//
//
// Clang parses, but another compiler builds the output. The output fits only if the parse reads
// that compiler's headers, for its target, and takes the same side of each #if.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_COMPILER_H
#define DECORO_DRIVER_COMPILER_H

#include "driver/Command.h"

#include <map>

namespace decoro {

/// Object-like macros, by name.
using Macros = std::map<std::string, std::string, std::less<>>;

/// The default is Clang's own view.
struct Compiler {
  std::string target;
  Words systemFolders; ///< In search order.
  Macros macros;       ///< The predefined ones.

  /// Asks the program of `command`, with those of its flags that change the answer.
  static llvm::Expected<Compiler> query(const Command &command);
  /// Reads what `-E -v -dM` prints.
  static Compiler fromReport(llvm::StringRef report);

  /// The flags that give Clang this view. The command's own flags go after them.
  Words clangFlags() const;
  bool isBeforeCxx17() const;
};

} // namespace decoro

#endif
