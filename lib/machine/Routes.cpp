//===- Routes.cpp - How a resume gets from the top of the body to its label ===//
//
// One pass from the last step to the first. It carries the legs that a jump from the current point
// could take. At a declaration those become a dispatch just after it, and one leg to it remains.
// Labels rise in source order, so each leg serves a range.
//
//===----------------------------------------------------------------------===//

#include "machine/Routes.h"

#include "llvm/ADT/STLExtras.h"

namespace decoro {
namespace {

class Router {
public:
  Routes routes;

  /// The legs from the start of `steps`, last first.
  Dispatch walk(const Steps &steps) {
    Dispatch legs;
    for (const Step &step : llvm::reverse(steps))
      if (const unsigned label = step.label()) {
        legs.push_back({label, label, nullptr});
      } else if (const auto *scope = step.as<Scope>()) {
        walk(*scope, step, legs);
      } else if (step.kind() == StepKind::Replayed && !legs.empty()) {
        const Leg all{legs.back().first, legs.front().last, &step};
        leave(&step + 1, std::exchange(legs, {all}));
      }
    return legs;
  }

  Dispatch finish(Dispatch legs) {
    for (const Leg &leg : legs)
      if (leg.stop)
        routes.waypoints.insert(leg.stop);
    std::reverse(legs.begin(), legs.end());
    return legs;
  }

private:
  /// Gets resumes from just before `next` to their legs' ends.
  void leave(const Step *next, Dispatch legs) {
    const Step *reached = next;
    while (reached->kind() == StepKind::Comment || reached->kind() == StepKind::Inert)
      ++reached;
    if (legs.size() != 1 || legs[0].stop != reached)
      routes.before[next] = finish(std::move(legs));
  }

  void walk(const Scope &scope, const Step &step, Dispatch &legs) {
    const std::size_t outside = legs.size();
    for (const Scope::Arm &arm : llvm::reverse(scope.arms)) {
      Dispatch inside = walk(arm.steps);
      llvm::append_range(legs, inside);
      if (scope.isFenced() && !inside.empty())
        leave(arm.steps.data(), std::move(inside));
    }
    if (scope.isFenced() && legs.size() != outside) {
      const Leg all{legs.back().first, legs[outside].last, &step};
      legs.resize(outside);
      legs.push_back(all);
    }
  }
};

} // namespace

Routes route(const Steps &body) {
  Router router;
  Dispatch top = router.finish(router.walk(body));
  router.routes.atTop = std::move(top);
  return std::move(router.routes);
}

} // namespace decoro
