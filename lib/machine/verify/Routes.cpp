//===- Routes.cpp - Whether each resume gets to its label -----------------===//
//
// Sends every label down its legs in one walk, and looks at what each jump passes.
//
//===----------------------------------------------------------------------===//

#include "machine/verify/Checks.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace decoro {
namespace {

class RouteChecker {
public:
  RouteChecker(const Machine &machine, Faults &faults)
      : machine_(machine), faults_(faults), seen_(machine.states.size() + 1) {}

  void run() {
    running_ = {1, static_cast<unsigned>(machine_.states.size()), nullptr};
    if (machine_.states.empty())
      running_.reset();
    else
      dispatch(machine_.routes.atTop);
    walk(machine_.steps);
    for (const State &state : machine_.states)
      if (seen_[state.label] != 1)
        fault(state.label, "is reached " + std::to_string(seen_[state.label]) + " times");
  }

private:
  /// A jump on its way.
  struct Flight {
    Leg leg;
    /// The clock when it set out.
    unsigned time;
  };

  void fault(unsigned label, const std::string &what) {
    faults_.insert("label " + std::to_string(label) + " " + what);
  }

  void dispatch(const Dispatch &legs) {
    unsigned next = running_ ? running_->first : 0;
    for (const Leg &leg : legs) {
      if (leg.first != std::exchange(next, leg.last + 1))
        fault(leg.first, "has a jump where its resume does not come");
      (leg.stop ? toStops_[leg.stop] : toLabels_[leg.first]) = {leg, clock_};
    }
    if (running_ && next != running_->last + 1)
      fault(next, "has no jump");
    running_.reset();
  }

  void arrive(const Flight &flight) {
    if (flight.time < barrier_)
      fault(flight.leg.first,
            "is reached by a jump past a declaration, or into a `try` or an `if constexpr`");
  }

  void walk(const Steps &steps) {
    const llvm::SaveAndRestore inScope(barrier_);
    for (const Step &step : steps) {
      if (const auto legs = machine_.routes.before.find(&step);
          legs != machine_.routes.before.end())
        dispatch(legs->second);
      if (const auto flight = toStops_.find(&step); flight != toStops_.end()) {
        arrive(flight->second);
        running_ = flight->second.leg;
      }
      const StepKind kind = step.kind();
      const auto *scope = step.as<Scope>();
      if (running_ && kind != StepKind::Replayed && kind != StepKind::Inert &&
          kind != StepKind::Comment && !(scope && scope->isFenced()))
        fault(std::exchange(running_, std::nullopt)->first,
              "is reached through a statement that runs again");
      if (const auto flight = toLabels_.find(step.label()); flight != toLabels_.end()) {
        arrive(flight->second);
        ++seen_[step.label()];
      }
      if (scope)
        walk(*scope);
      else if (kind == StepKind::Replayed || kind == StepKind::Declaration ||
               kind == StepKind::Object)
        barrier_ = ++clock_;
    }
  }

  /// Each arm of an `if constexpr` gets the resumes for its own labels.
  void walk(const Scope &scope) {
    std::optional<Leg> left = running_;
    for (const Scope::Arm &arm : scope.arms) {
      const llvm::SaveAndRestore fence(
          barrier_,
          scope.isFenced() || (!scope.init.empty() && scope.init[0].kind() != StepKind::Expression)
              ? ++clock_
              : barrier_);
      running_.reset();
      if (const unsigned last = left ? lastLabelIn(arm.steps) : 0; last != 0) {
        running_ = {left->first, last, nullptr};
        left->first = last + 1;
      }
      walk(arm.steps);
    }
  }

  static unsigned lastLabelIn(const Steps &steps) {
    for (const Step &step : llvm::reverse(steps)) {
      unsigned label = step.label();
      if (const auto *scope = step.as<Scope>())
        for (const Scope::Arm &arm : scope->arms)
          label = std::max(label, lastLabelIn(arm.steps));
      if (label != 0)
        return label;
    }
    return 0;
  }

  const Machine &machine_;
  Faults &faults_;
  std::vector<unsigned> seen_;
  /// The resumes that run on from step to step.
  std::optional<Leg> running_;
  std::map<const Step *, Flight> toStops_;
  std::map<unsigned, Flight> toLabels_;
  /// The clock at the latest thing in scope that no jump may pass.
  unsigned clock_ = 0, barrier_ = 0;
};

} // namespace

void checkRoutes(const Machine &machine, Faults &faults) { RouteChecker(machine, faults).run(); }

} // namespace decoro
