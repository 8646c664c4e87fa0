//===- Graph.h - Which state can follow which -----------------------------===//
#ifndef DECORO_MACHINE_GRAPH_H
#define DECORO_MACHINE_GRAPH_H

#include <vector>

namespace decoro {

/// The flow of control between suspensions. The first points are the states, by label, and then the
/// final suspension. The rest only join and split paths. An exception counts where it is written or
/// caught, and nowhere else.
struct Graph {
  using Point = unsigned;

  Point final = 0;
  std::vector<std::vector<Point>> edges;

  /// The states that a resume from `state` may reach first, in order.
  std::vector<Point> successorsOf(Point state) const;
};

} // namespace decoro

#endif
