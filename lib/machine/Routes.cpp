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

bool doesNothing(const Step &step) {
  return step.kind() == StepKind::Comment || step.kind() == StepKind::Inert;
}

class Router {
public:
  Routes routes;

  /// The legs from the start of `steps`, last first.
  Dispatch walk(const Steps &steps) {
    Dispatch legs;
    for (std::size_t i = steps.size(); i-- != 0;) {
      const Step &step = steps[i];
      if (const auto *suspension = step.as<Suspension>()) {
        legs.push_back({suspension->label, suspension->label, nullptr});
      } else if (const auto *expansion = step.as<Expansion>()) {
        legs.push_back({expansion->label, expansion->label, &step});
      } else if (const auto *scope = step.as<Scope>()) {
        walk(*scope, step, legs);
      } else if (step.kind() == StepKind::Replayed && !legs.empty()) {
        const Leg all{legs.back().first, legs.front().last, &step};
        leave(steps, i + 1, std::move(legs));
        legs = {all};
        routes.stops = true;
      }
    }
    return legs;
  }

  /// Gets resumes from just before steps[position] to their legs' ends.
  void leave(const Steps &steps, std::size_t position, Dispatch legs) {
    if (legs.size() == 1 && fallsThrough(steps, position, legs[0].stop))
      return;
    for (const Leg &leg : legs)
      if (leg.stop)
        routes.waypoints.insert(leg.stop);
    std::reverse(legs.begin(), legs.end());
    if (position == 0)
      routes.atStart[&steps] = std::move(legs);
    else
      routes.before[&steps[position]] = std::move(legs);
  }

private:
  void walk(const Scope &scope, const Step &step, Dispatch &legs) {
    const std::size_t outside = legs.size();
    for (const Scope::Arm &arm : llvm::reverse(scope.arms)) {
      Dispatch inside = walk(arm.steps);
      llvm::append_range(legs, inside);
      if (scope.kind == Scope::Kind::Fenced && !inside.empty())
        leave(arm.steps, 0, std::move(inside));
    }
    if (scope.kind == Scope::Kind::Fenced && legs.size() != outside) {
      const Leg all{legs.back().first, legs[outside].last, &step};
      legs.resize(outside);
      legs.push_back(all);
      routes.stops = true;
    }
  }

  /// Whether `stop` comes next anyway, with at most one statement to skip.
  bool fallsThrough(const Steps &steps, std::size_t position, const Step *stop) {
    const Step *skipped = nullptr;
    for (const Step &step : llvm::drop_begin(steps, position)) {
      if (&step == stop) {
        if (skipped)
          routes.skipped.insert(skipped);
        return true;
      }
      // A block that starts with the stop is entered as well by running into it.
      if (const auto *scope = step.as<Scope>();
          scope && !skipped && scope->kind == Scope::Kind::Block)
        return fallsThrough(scope->arms[0].steps, 0, stop);
      if (!skipped && step.kind() == StepKind::Expression)
        skipped = &step;
      else if (!doesNothing(step))
        return false;
    }
    return false;
  }
};

} // namespace

Routes route(const Steps &body) {
  Router router;
  if (Dispatch legs = router.walk(body); !legs.empty())
    router.leave(body, 0, std::move(legs));
  router.routes.atTop = router.routes.atStart.lookup(&body);
  router.routes.atStart.erase(&body);
  return std::move(router.routes);
}

} // namespace decoro
