//===- Cleanups.cpp - Where objects are destroyed -------------------------===//

#include "machine/Cleanups.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

namespace decoro {
namespace {

/// The most objects that one co_return or jump lists. It keeps the output linear.
constexpr std::size_t listLimit = 8;

/// Returns whether the body may be left in `steps` with its objects alive.
bool findOwners(const Steps &steps, llvm::DenseSet<SlotId> &owned) {
  bool leaves = false;
  for (const Step &step : llvm::reverse(steps))
    if (const auto *guard = step.as<Guard>(); guard && leaves)
      owned.insert(guard->slot);
    else if (const auto *scope = step.as<Scope>())
      for (const Scope::Arm &arm : scope->arms)
        leaves |= findOwners(arm.steps, owned);
    else
      leaves |=
          step.label() != 0 || (step.as<Exit>() && step.as<Exit>()->kind == Exit::Kind::Element);
  return leaves;
}

bool declares(const Step &step) {
  return step.kind() == StepKind::Definition || step.kind() == StepKind::Declaration ||
         step.kind() == StepKind::Object || step.kind() == StepKind::Replayed ||
         (step.kind() == StepKind::Inert && !step.as<Declare>());
}

bool hasRole(const Step &step, Statement::Role role) {
  return step.as<Statement>() && step.as<Statement>()->role == role;
}

/// Whether control cannot go on after the last step.
bool endsInJump(const Steps &steps) {
  const auto last = llvm::find_if(
      llvm::reverse(steps), [](const Step &step) { return step.kind() != StepKind::Comment; });
  return last != steps.rend() && (last->as<Exit>() || hasRole(*last, Statement::Role::Jump));
}

/// Appends the step. Two lists that are destroyed one after the other become one.
void append(Steps &steps, Step step) {
  const auto *added = step.as<Destroy>();
  auto *last = steps.empty() ? nullptr : steps.back().as<Destroy>();
  if (added && last && last->ifAlive == added->ifAlive && !last->slots.empty())
    llvm::append_range(last->slots, added->slots);
  else
    steps.push_back(std::move(step));
}

class Placer {
public:
  Placer(Machine &machine, llvm::ArrayRef<Jump> jumps, const llvm::DenseSet<SlotId> &owned)
      : machine_(machine), jumps_(jumps), owned_(owned) {}

  void run() {
    std::optional<Step> last;
    if (const auto *exit = machine_.steps.back().as<Exit>();
        exit && exit->kind == Exit::Kind::FlowsOff) {
      last = std::move(machine_.steps.back());
      machine_.steps.pop_back();
    }
    place(machine_.steps, machine_.body.end - 1);
    if (last)
      machine_.steps.push_back(std::move(*last));
    machine_.owners.assign(order_.begin(), order_.end());
    if (!labels_.empty())
      finishLabels(machine_.steps);
  }

private:
  /// The objects that are alive at some point: an index of the newest in the machine's `living`.
  using Alive = std::size_t;
  /// A loop or a switch that the walk is inside.
  struct Target {
    bool isLoop;
    Alive alive;
    unsigned stackObjects;
    std::vector<Alive> breaks = {}, continues = {};
  };
  struct Label {
    Alive alive = 0;
    std::vector<Alive> sources;
  };

  /// What may be alive at any of `sources` and is not at `target`, newest first.
  Destroy leftBy(llvm::ArrayRef<Alive> sources, Alive target) const {
    std::set<Alive, std::greater<>> left;
    for (Alive source : sources)
      for (Alive common = target; source != common;)
        if (nodes_[source].depth < nodes_[common].depth)
          common = nodes_[common].older;
        else if (left.insert(source).second)
          source = nodes_[source].older;
        else
          break;
    llvm::SmallSetVector<SlotId, 4> slots;
    Destroy step;
    for (const Alive each : left) {
      slots.insert(nodes_[each].slot);
      step.ifAlive |= nodes_[each].isConditional;
    }
    step.slots.assign(slots.begin(), slots.end());
    return step;
  }

  void land(Steps &steps, llvm::ArrayRef<Alive> sources, Alive target, TokenIndex origin) const {
    if (const Destroy left = leftBy(sources, target); !left.slots.empty())
      steps.push_back({Destroy{left.slots, /*ifAlive=*/true}, origin});
  }

  /// Destroys what is newer than `target` before a jump, if nothing on the stack has to go first.
  bool destroyBefore(Steps &steps, Alive target, unsigned stackObjects, TokenIndex origin) const {
    if (alive_ != target &&
        (stackObjects != stackObjects_ || nodes_[alive_].depth - nodes_[target].depth > listLimit))
      return false;
    if (alive_ != target)
      append(steps, {leftBy(alive_, target), origin});
    return true;
  }

  void noteJump(Jump::Kind kind, TokenIndex label, const Step &step, Steps &before) {
    if (kind == Jump::Kind::Goto)
      return labels_[label].sources.push_back(alive_);
    const auto target = llvm::find_if(llvm::reverse(targets_), [kind](const Target &each) {
      return each.isLoop || kind == Jump::Kind::Break;
    });
    if (target == targets_.rend() ||
        (hasRole(step, Statement::Role::Jump) && kind == Jump::Kind::Break &&
         destroyBefore(before, target->alive, target->stackObjects, step.origin)))
      return;
    (kind == Jump::Kind::Break ? target->breaks : target->continues).push_back(alive_);
  }

  void noteJumps(const Step &step, Steps &before) {
    if (hasRole(step, Statement::Role::MayBreak))
      noteJump(Jump::Kind::Break, 0, step, before);
    for (const Jump &jump : jumpsOutOf(step, jumps_))
      noteJump(jump.kind, jump.target, step, before);
  }

  void own(const Guard &guard, TokenIndex origin, Steps &steps) {
    nodes_.push_back({guard.slot, guard.flag.has_value(), alive_, nodes_[alive_].depth + 1});
    alive_ = nodes_.size() - 1;
    order_.insert(guard.slot);
    if (inTry_)
      inTry_->insert(guard.slot);
    if (dismissed_.erase(guard.slot) || machine_.slots[guard.slot].hasBuild)
      return;
    Step adopt{Adopt{guard.slot}, origin};
    if (guard.flag) {
      Scope flagged = scopeOf(Scope::Kind::Flagged, {std::move(adopt)});
      flagged.flag = guard.flag;
      adopt = {std::move(flagged), origin};
    }
    steps.push_back(std::move(adopt));
  }

  void placeTry(Scope::Arm &block, TokenIndex origin) {
    llvm::SmallSetVector<SlotId, 4> inside;
    const llvm::SaveAndRestore collect(inTry_, &inside);
    place(block.steps, origin);
    if (!inside.empty())
      block.steps.insert(block.steps.begin(), {TryGuard{{inside.rbegin(), inside.rend()}}, origin});
  }

  void place(Step step, Steps &steps) {
    Scope &scope = *step.as<Scope>();
    const TokenIndex origin = step.origin;
    // A handler has its exception, and the head of a loop may declare objects.
    const bool holdsObjects =
        scope.kind == Scope::Kind::Try || scope.kind == Scope::Kind::RangeFor ||
        (!scope.init.empty() && scope.init.front().kind() == StepKind::Object);
    const llvm::SaveAndRestore objects(stackObjects_, stackObjects_ + (holdsObjects ? 1 : 0));
    const bool isTarget = scope.isLoop() || scope.kind == Scope::Kind::Switch;
    if (isTarget)
      targets_.push_back({scope.isLoop(), alive_, stackObjects_});
    for (Scope::Arm &arm : scope.arms)
      if (scope.kind == Scope::Kind::Try && &arm == &scope.arms.front())
        placeTry(arm, origin);
      else
        place(arm.steps, origin);

    if (isTarget)
      scope.leftByContinue = leftBy(targets_.back().continues, alive_).slots;
    if (scope.kind == Scope::Kind::Enclosure && llvm::none_of(scope.arms[0].steps, declares))
      for (Step &inner : scope.arms[0].steps)
        append(steps, std::move(inner));
    else
      steps.push_back(std::move(step));
    if (isTarget)
      land(steps, targets_.pop_back_val().breaks, alive_, origin);
  }

  void placeLabel(Step step, Steps &steps) {
    const Statement label = *step.as<Statement>();
    const TokenIndex origin = step.origin;
    steps.push_back(std::move(step));
    if (label.role == Statement::Role::ContinueLabel)
      land(steps, std::exchange(targets_.back().continues, {}), alive_, origin);
    else if (label.role == Statement::Role::NamedLabel)
      labels_[origin].alive = alive_;
  }

  /// `end` is the token that the scope's end belongs to, unless a closing brace tells better.
  void place(Steps &steps, TokenIndex end) {
    const Alive outer = alive_;
    const llvm::SaveAndRestore objects(stackObjects_);
    Steps placed;
    std::optional<std::size_t> firstObject;
    for (Step &step : steps) {
      const auto *guard = step.as<Guard>();
      const auto *dismiss = step.as<Dismiss>();
      if (guard && owned_.contains(guard->slot)) {
        own(*guard, step.origin, placed);
      } else if (dismiss && owned_.contains(dismiss->slot)) {
        dismissed_.insert(dismiss->slot);
      } else if (step.as<Scope>()) {
        place(std::move(step), placed);
      } else if (step.kind() == StepKind::Label) {
        placeLabel(std::move(step), placed);
      } else {
        noteJumps(step, placed);
        if (step.label() != 0)
          machine_.states[step.label() - 1].newest = alive_;
        if (auto *exit = step.as<Exit>();
            exit && exit->kind == Exit::Kind::Done && !destroyBefore(placed, 0, 0, step.origin))
          exit->kind = Exit::Kind::Ending;
        if (guard || step.kind() == StepKind::Object) {
          firstObject = firstObject.value_or(placed.size());
          ++stackObjects_;
        }
        placed.push_back(std::move(step));
      }
    }

    Destroy last = leftBy(alive_, outer);
    llvm::erase_if(last.slots, [this](SlotId id) { return dismissed_.contains(id); });
    if (!last.slots.empty() && !endsInJump(placed)) {
      std::optional<Step> comment;
      if (!placed.empty() && placed.back().kind() == StepKind::Comment) {
        end = placed.back().origin;
        if (!firstObject && placed.size() > 1 && placed[placed.size() - 2].as<Destroy>()) {
          comment = std::move(placed.back());
          placed.pop_back();
        }
      }
      if (firstObject)
        enclose(placed, *firstObject, "These are newer than the frame's objects, and die first.");
      append(placed, {std::move(last), end});
      if (comment)
        placed.push_back(std::move(*comment));
    }
    steps = std::move(placed);
    alive_ = outer;
  }

  /// A `goto` may come after its label, so these are known last.
  void finishLabels(Steps &steps) const {
    Steps finished;
    for (Step &step : steps) {
      if (auto *scope = step.as<Scope>())
        for (Scope::Arm &arm : scope->arms)
          finishLabels(arm.steps);
      const TokenIndex origin = step.origin;
      const bool isNamed = hasRole(step, Statement::Role::NamedLabel);
      finished.push_back(std::move(step));
      if (isNamed)
        land(finished, labels_.at(origin).sources, labels_.at(origin).alive, origin);
    }
    steps = std::move(finished);
  }

  Machine &machine_;
  llvm::ArrayRef<Jump> jumps_;
  const llvm::DenseSet<SlotId> &owned_;
  std::vector<Living> &nodes_ = machine_.living;
  Alive alive_ = 0;
  /// How many things in scope have destructors that the body's own exit would run.
  unsigned stackObjects_ = 0;
  llvm::SmallVector<Target> targets_;
  llvm::DenseMap<TokenIndex, Label> labels_;
  llvm::SetVector<SlotId> order_;
  /// Those that are on their way out of the block that built them.
  llvm::DenseSet<SlotId> dismissed_;
  llvm::SmallSetVector<SlotId, 4> *inTry_ = nullptr;
};

} // namespace

void placeCleanups(Machine &machine, llvm::ArrayRef<Jump> jumps) {
  llvm::DenseSet<SlotId> owned;
  findOwners(machine.steps, owned);
  Placer(machine, jumps, owned).run();
  // A late slot has the bit of its own number.
  const bool ownsLate = llvm::any_of(
      machine.owners, [&](SlotId id) { return machine.slots[id].home == Slot::Home::Late; });
  machine.bits = ownsLate ? machine.lateSlots : 0;
  for (const SlotId id : machine.owners) {
    Slot &slot = machine.slots[id];
    slot.bit = slot.home == Slot::Home::Late ? slot.lateNumber : machine.bits++;
  }
}

} // namespace decoro
