//===- Describe.h - From machines to a report -------------------------------------------------===//
#ifndef DECORO_EXPLAIN_DESCRIBE_H
#define DECORO_EXPLAIN_DESCRIBE_H

#include "assemble/Assemble.h"
#include "explain/Report.h"
#include "find/Coroutines.h"
#include "machine/Machine.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace decoro::explain {

/// Describes the coroutines that `names` pick, or else all outside system headers. `shown` is the
/// output for people, and `compiled` the one that measure() will be given the parse of.
llvm::Expected<Report> describe(llvm::ArrayRef<Coroutine> coroutines,
                                llvm::ArrayRef<Machine> machines, const Source &source,
                                llvm::ArrayRef<std::string> names, const Assembly &shown,
                                const Assembly &compiled);

} // namespace decoro::explain

#endif
