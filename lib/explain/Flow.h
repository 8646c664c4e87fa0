//===- Flow.h - Which state can follow which --------------------------------------------------===//
#ifndef DECORO_EXPLAIN_FLOW_H
#define DECORO_EXPLAIN_FLOW_H

#include "find/Coroutines.h"
#include "lower/Machine.h"

#include <vector>

namespace decoro::explain {

/// For label 0, each of the machine's states and the final suspension: those that a resume from it
/// may reach first. An exception counts where it is written or caught, and nowhere else.
std::vector<std::vector<unsigned>> successorsOf(const Coroutine &coroutine, const Machine &machine,
                                                const Source &source);

} // namespace decoro::explain

#endif
