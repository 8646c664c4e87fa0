//===- Prelude.h - Where the output includes the runtime --------------------------------------===//
//
// The runtime must come before all code. But it includes standard headers, so it must come after
// macros that configure those, such as `_GLIBCXX_DEBUG` or `_FILE_OFFSET_BITS`. And where a library
// defines std::coroutine_handle itself in place of <coroutine>, the runtime follows that and uses
// it.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_ASSEMBLE_PRELUDE_H
#define DECORO_ASSEMBLE_PRELUDE_H

#include "assemble/Headers.h"
#include "source/Source.h"

#include "llvm/ADT/SetVector.h"

namespace decoro {

struct Prelude {
  std::vector<llvm::StringRef> headers; ///< Of the runtime.
  bool isStamped = false;               ///< Whether the first is told the output's format.
  clang::SourceLocation before;
  llvm::SetVector<llvm::StringRef> hidden; ///< The user's macros that could change the runtime.
};

/// In source order. May absorb a header that sets such a macro and then includes code.
std::vector<Prelude> placePreludes(const Source &source, Headers &headers,
                                   llvm::ArrayRef<llvm::StringRef> runtimeHeaders);

} // namespace decoro

#endif
