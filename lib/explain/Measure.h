//===- Measure.h - The true layout of each frame ----------------------------------------------===//
#ifndef DECORO_EXPLAIN_MEASURE_H
#define DECORO_EXPLAIN_MEASURE_H

#include "explain/Report.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace decoro::explain {

/// Adds the instances to `report`, from the parse of the lowered text. Each gets its own states.
void measure(Report &report, clang::ASTContext &lowered);

} // namespace decoro::explain

#endif
