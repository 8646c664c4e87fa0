//===- Unsupported.h - What other compilers take, and the parse cannot ------------------------===//
#ifndef DECORO_DRIVER_UNSUPPORTED_H
#define DECORO_DRIVER_UNSUPPORTED_H

#include "driver/Job.h"
#include "source/Source.h"

namespace clang {
class Sema;
} // namespace clang

namespace decoro {

struct Unsupported {
  clang::SourceLocation location;
  std::string message;
};

/// The first such thing in a parse that is over. Its message takes the place of Clang's errors,
/// which would blame a missing file or name.
std::optional<Unsupported> findUnsupported(const Source &source, clang::Sema &sema,
                                           const Compiler &compiler);

} // namespace decoro

#endif
