//===- Graph.cpp - Which state can follow which ---------------------------===//

#include "machine/Graph.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace decoro {

std::vector<Graph::Point> Graph::successorsOf(Point state) const {
  std::vector<Point> found;
  llvm::DenseSet<Point> seen;
  for (std::vector<Point> open = state == final ? found : edges[state]; !open.empty();) {
    const Point point = open.back();
    open.pop_back();
    if (!seen.insert(point).second)
      continue;
    if (point <= final)
      found.push_back(point);
    else
      llvm::append_range(open, edges[point]);
  }
  llvm::sort(found);
  return found;
}

} // namespace decoro
