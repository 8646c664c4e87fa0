//===- Preprocessed.h - What a preprocessor has written ---------------------------------------===//
//
// A .ii file cannot be lowered as it is. Its system headers were expanded for another compiler than
// Clang, and their guards are gone, so the runtime would define them again. Their line markers say
// where each began, so they are turned back into includes:
//
//   # 1 "/usr/include/c++/12/vector" 1 3          #include <vector>
//   namespace std { ...                     ->
//   # 2 "a.cpp" 2                                 #line 2 "a.cpp"
//   Generator f() { co_yield 1; }                 Generator f() { co_yield 1; }
//
// The macros that configured those headers are gone too. So the result is used only if the compiler
// preprocesses it to the same tokens again.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_PREPROCESSED_H
#define DECORO_DRIVER_PREPROCESSED_H

#include "driver/Job.h"

namespace decoro {

/// The tokens of `text`, with those of its pragmas but of no other directive.
std::vector<llvm::StringRef> tokensOfPreprocessed(const std::string &text);

/// Makes the job's preprocessed input an ordinary source, in `job.text`.
llvm::Error restoreIncludes(Job &job);

} // namespace decoro

#endif
