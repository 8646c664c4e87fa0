//===- Trust.h - Which programs a compilation database may have decoro run --------------------===//
//
// A database can come with a checkout, and can name any program. By default only a compiler that
// the user's own PATH leads to is run. Anything else needs --query-driver, as it does in clangd.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_TRUST_H
#define DECORO_DRIVER_TRUST_H

#include "driver/Command.h"

#include "llvm/Support/GlobPattern.h"

namespace decoro {

class Trust {
public:
  /// Allows the files whose absolute paths match. The text of `glob` must outlive the object.
  llvm::Error allow(llvm::StringRef glob);

  /// Leaves in `command` a program that may be run, or says why there is none.
  llvm::Error admitProgram(Command &command, llvm::StringRef directory) const;
  /// Fails if a flag would have the compiler run a program that is not allowed.
  llvm::Error admitFlags(const Command &command, llvm::StringRef directory) const;

private:
  bool allows(llvm::StringRef path) const;

  std::vector<llvm::GlobPattern> allowed_;
};

} // namespace decoro

#endif
