//===- Flow.h - Which state can follow which ------------------------------===//
#ifndef DECORO_ANALYSIS_FLOW_H
#define DECORO_ANALYSIS_FLOW_H

#include "find/Coroutines.h"
#include "machine/Machine.h"

namespace decoro {

Graph traceFlow(const Coroutine &coroutine, llvm::ArrayRef<State> states, const Source &source);

} // namespace decoro

#endif
