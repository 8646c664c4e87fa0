//===- Routes.h - How a resume gets from the top of the body to its label -===//
//
// One `goto` does it where C++ allows. But no jump may pass an initialised declaration, or enter a
// `try` or an `if constexpr`. A resume then stops at a *waypoint* just before, runs the declaration
// or enters the block, and jumps again.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_MACHINE_ROUTES_H
#define DECORO_MACHINE_ROUTES_H

#include "machine/Steps.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace decoro {

/// Where the resumes for the labels [first, last] go next.
struct Leg {
  unsigned first = 0, last = 0;
  /// The waypoint before this step, or the label itself if null.
  const Step *stop = nullptr;
};
using Dispatch = std::vector<Leg>;

struct Routes {
  Dispatch atTop;
  /// At the start of each arm that cannot be jumped into.
  llvm::DenseMap<const Steps *, Dispatch> atStart;
  llvm::DenseMap<const Step *, Dispatch> before;
  /// The steps that have a waypoint before them.
  llvm::DenseSet<const Step *> waypoints;
  /// Statements between two stops, which a resume skips with a test instead of a jump.
  llvm::DenseSet<const Step *> skipped;
  /// Whether any resume has to stop on its way.
  bool stops = false;
};

/// The result points into `body`, which must then stay as it is.
Routes route(const Steps &body);

} // namespace decoro

#endif
