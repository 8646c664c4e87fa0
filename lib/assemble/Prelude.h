//===- Prelude.h - Where the output includes the runtime --------------------------------------===//
//
// The runtime must come before all code. But it includes standard headers, so it must come after
// macros that configure those, such as `_GLIBCXX_DEBUG` or `_FILE_OFFSET_BITS`.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_ASSEMBLE_PRELUDE_H
#define DECORO_ASSEMBLE_PRELUDE_H

#include "assemble/Headers.h"
#include "source/Source.h"

#include "llvm/ADT/SetVector.h"

namespace decoro {

struct Prelude {
  clang::SourceLocation before;
  llvm::SetVector<llvm::StringRef> hidden; ///< The user's macros that could change the runtime.
};

/// May absorb a header that sets such a macro and then includes code.
Prelude placePrelude(const Source &source, Headers &headers);

} // namespace decoro

#endif
