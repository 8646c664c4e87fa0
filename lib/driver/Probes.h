//===- Probes.h - The building compiler's answers to `__has_builtin(x)` and the like ----------===//
//
// Clang has no hook for the value of a built-in macro. So an ordinary macro of one token stands in
// for each, and that token is changed just before the macro is expanded.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_PROBES_H
#define DECORO_DRIVER_PROBES_H

#include "driver/Compiler.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class MacroArgs;
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace decoro {

/// Whether the built-in macro `name` is one that answerProbe can stand in for.
bool isProbe(llvm::StringRef name);

/// What follows the name in the definition of a stand-in.
constexpr llvm::StringLiteral probeStandIn = "(...) 0";

/// Makes `standIn`, which is about to be expanded for `call`, give the compiler's answer.
void answerProbe(llvm::StringRef name, clang::SourceRange call, const clang::MacroArgs *arguments,
                 const clang::MacroInfo &standIn, const Compiler &compiler,
                 clang::Preprocessor &preprocessor);

} // namespace decoro

#endif
