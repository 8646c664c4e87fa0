//===- Edges.h - The calls that surround the body -------------------------===//
//
// The runtime allocates the frame, builds the promise and carries out the first and the last
// suspension. Some of those calls mean something else when it makes them: one whose default
// argument asks where it is, and an `operator co_await` that is found from the coroutine. These are
// written in the coroutine, as lambdas, and lowering/calls.h uses them in place of its own.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_PRESERVE_EDGES_H
#define DECORO_LOWER_PRESERVE_EDGES_H

#include "lower/Context.h"
#include "machine/Machine.h"

namespace decoro {

void writeEdges(Context &context, Machine &machine);

} // namespace decoro

#endif
