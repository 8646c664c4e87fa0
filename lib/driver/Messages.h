//===- Messages.h - Errors that belong to no source line
//----------------------------------------===//
#ifndef DECORO_DRIVER_MESSAGES_H
#define DECORO_DRIVER_MESSAGES_H

#include "driver/Job.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/WithColor.h"

namespace decoro {

/// Prints `message` as an error, and returns `status`.
inline Status fail(Status status, const llvm::Twine &message) {
  llvm::WithColor::error(llvm::errs(), "decoro") << message << '\n';
  return status;
}

} // namespace decoro

#endif
