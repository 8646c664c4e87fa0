//===- Messages.h - Exit statuses, and errors that belong to no source line -------------------===//
#ifndef DECORO_DRIVER_MESSAGES_H
#define DECORO_DRIVER_MESSAGES_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/WithColor.h"

#include <cstdint>

namespace decoro {

enum Status : std::uint8_t { Done = 0, Failed = 1, WrongCall = 2 };

/// Prints `message` as an error, and returns `status`.
inline Status fail(Status status, const llvm::Twine &message) {
  llvm::WithColor::error(llvm::errs(), "decoro") << message << '\n';
  return status;
}

/// The same, if there is an error.
inline Status fail(Status status, llvm::Error error) {
  return error ? fail(status, toString(std::move(error))) : Done;
}

} // namespace decoro

#endif
