//===- Identity.h - Show the user's code the compiler that will build it ----------------------===//
//
//   #ifdef __clang__
//     co_await transfer();     // what Clang would parse
//   #else
//     co_await schedule();     // what g++ will build, so this is the one to lower
//   #endif
//
// System headers must still see Clang, or they would use builtins that it lacks. So the macros that
// name the compiler change each time the preprocessor crosses between the two kinds of file.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_IDENTITY_H
#define DECORO_DRIVER_IDENTITY_H

#include "driver/Compiler.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace decoro {

/// Call it before the preprocessor enters the main file.
void assumeIdentity(clang::Preprocessor &preprocessor, const Compiler &compiler);

} // namespace decoro

#endif
