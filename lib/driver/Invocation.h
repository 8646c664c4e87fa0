//===- Invocation.h - From another compiler's flags to a parse by Clang -----------------------===//
#ifndef DECORO_DRIVER_INVOCATION_H
#define DECORO_DRIVER_INVOCATION_H

#include "driver/Job.h"

#include <memory>

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace decoro {

enum class Report : bool { Nothing, Errors };

/// Flags that Clang does not know, or rejects, are left out: they are the building compiler's to
/// judge. Returns null if a flag that the parse cannot do without is at fault, such as -std.
std::unique_ptr<clang::CompilerInvocation> invocationFor(const Job &job, Report report);

} // namespace decoro

#endif
