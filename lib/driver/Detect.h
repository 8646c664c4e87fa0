//===- Detect.h - Whether a source in a compiler command has anything to lower ----------------===//
//
// The compiler preprocesses the source with the command's own flags, and the result is searched for
// keywords. So a file with no coroutine never meets Clang, which may know neither those flags nor
// the target.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_DETECT_H
#define DECORO_DRIVER_DETECT_H

#include "driver/Job.h"

namespace decoro {

bool hasCoroutineKeyword(llvm::ArrayRef<llvm::StringRef> tokens);

/// `job.command` has the job's input as its only file, and `runtime` are the flags that it gets.
bool hasCoroutines(const Job &job, const Words &runtime);

} // namespace decoro

#endif
