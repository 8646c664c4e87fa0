//===- Measure.h - The true layout of each frame ----------------------------------------------===//
#ifndef DECORO_EXPLAIN_MEASURE_H
#define DECORO_EXPLAIN_MEASURE_H

#include "explain/Report.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace decoro::explain {

/// Adds the instances to `report`, from the parse of the lowered text. Drops what turns out to
/// take no room, or to need no destructor, in any of them.
void measure(Report &report, clang::ASTContext &lowered);

} // namespace decoro::explain

#endif
