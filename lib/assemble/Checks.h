//===- Checks.h - Has the next compiler check what the lowering relied on ---------------------===//
//
//   before:  #ifdef FAST             after:  #if defined(FAST)
//              co_await fast();              #error "decoro: net.cpp:12 was lowered for another
//              ..."
//            #else                           #endif
//              co_await slow();              ... the steps of `co_await slow()` ...
//            #endif
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_ASSEMBLE_CHECKS_H
#define DECORO_ASSEMBLE_CHECKS_H

#include "assemble/Headers.h"
#include "assemble/Reliance.h"
#include "assemble/Runtime.h"
#include "source/Replay.h"

namespace decoro {

/// Each goes where its conditional opens. One whose conditions are constants needs none.
Checks checkBranches(const Source &source, llvm::ArrayRef<const Conditional *> branches,
                     const Headers &headers, const Runtime &runtime);

/// The lines for the top of the output.
std::string checkSwitches(llvm::ArrayRef<Switch> switches);

/// What asks the same in the output as the `__has_include` at `directive`; nothing if it can stay.
std::optional<std::string> respellHasInclude(const Directive &directive, clang::FileID file,
                                             const Headers &headers, const Runtime &runtime);

} // namespace decoro

#endif
