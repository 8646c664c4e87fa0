//===- Conditions.cpp - Objects that only some paths build ------------------------------------===//
#include "explain/Conditions.h"

namespace decoro::explain {
namespace {

/// The slot that gets its object, or a member of its object.
std::optional<SlotId> slotOf(const Build &build) {
  if (build.slot)
    return build.slot;
  for (const Code::Piece &piece : build.target.pieces())
    if (termIn(piece) == TermKind::Slot)
      return piece.term.index;
  return std::nullopt;
}

} // namespace

Conditions::Conditions(const Machine &machine) : machine_(machine) { walk(machine.steps, {}); }

Built Conditions::of(SlotId slot, unsigned state) const {
  const auto found = doubts_.find({slot, state});
  return found == doubts_.end() ? Built::Yes : found->second;
}

Built Conditions::compare(const Flags &needed, const Flags &set) const {
  const auto contradicts = [this](const Flags &some, const Flags &others) {
    return llvm::any_of(some, [&](SlotId flag) {
      const std::optional<SlotRef> &opposite = machine_.slots[flag].opposite;
      return opposite && others.contains(opposite->id);
    });
  };
  if (contradicts(needed, set) || contradicts(set, needed))
    return Built::No;
  return std::ranges::includes(set, needed) ? Built::Yes : Built::Maybe;
}

void Conditions::walk(const Steps &steps, const Flags &set) {
  for (const Step &step : steps) {
    if (const auto *scope = step.as<Scope>()) {
      Flags inside = set;
      for (auto flag = scope->flag; flag; flag = machine_.slot(*flag).within)
        inside.insert(flag->id);
      for (const Scope::Arm &arm : scope->arms)
        walk(arm.steps, inside);
    } else if (const auto slot = step.as<Build>() ? slotOf(*step.as<Build>()) : std::nullopt) {
      if (set.empty())
        needs_.erase(*slot);
      else
        needs_[*slot] = set;
    } else if (const unsigned label = step.label(); label != 0) {
      const TokenIndex token = machine_.states[label - 1].expression.begin;
      for (const auto &[id, needed] : needs_)
        if (machine_.slots[id].life.contains(token))
          doubts_[{id, label}] = compare(needed, set);
    }
  }
}

} // namespace decoro::explain
