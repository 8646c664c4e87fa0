//===- Flow.h - Which state can follow which ------------------------------===//
#ifndef DECORO_ANALYSIS_FLOW_H
#define DECORO_ANALYSIS_FLOW_H

#include "find/Coroutines.h"
#include "machine/Machine.h"

namespace decoro {

Graph traceFlow(const Coroutine &coroutine, llvm::ArrayRef<State> states, const Source &source);

/// The same for one instance. No edge leaves a state that it lacks: one in a discarded arm of
/// `if constexpr`, or that of an empty pack. `packs` are the states of pack expansions.
Graph traceInstance(const clang::FunctionDecl &instance, llvm::ArrayRef<State> states,
                    llvm::ArrayRef<State> packs, const Source &source);

} // namespace decoro

#endif
