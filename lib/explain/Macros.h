//===- Macros.h - The definitions that a reader of a coroutine needs --------------------------===//
#ifndef DECORO_EXPLAIN_MACROS_H
#define DECORO_EXPLAIN_MACROS_H

#include "explain/Report.h"
#include "source/Source.h"

namespace decoro::explain {

/// The macros that are called in `tokens`, and those that they name, as each was defined there.
/// Those of system headers and of the command line are left out.
std::vector<Macro> macrosIn(TokenRange tokens, const Source &source);

} // namespace decoro::explain

#endif
