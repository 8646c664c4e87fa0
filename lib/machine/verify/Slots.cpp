//===- Slots.cpp - Whether a slot holds its value when it is read ---------===//
//
// One walk in the order of the text. Lives are ranges of the text too, so only a loop can bring
// control back to a read.
//
//===----------------------------------------------------------------------===//

#include "machine/verify/Checks.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace decoro {
namespace {

class SlotChecker {
public:
  SlotChecker(const Machine &machine, Faults &faults)
      : machine_(machine), faults_(faults), unions_(unionsOf(machine)), held_(machine.slots.size()),
        tenants_(machine.layout.groups.size()) {}

  void run() {
    for (const auto &[id, slot] : llvm::enumerate(machine_.slots)) {
      for (const TokenIndex token : slot.uses)
        named_.emplace(token, id);
      if (slot.role == Slot::Role::Parameter)
        build(id);
    }
    walk(machine_.steps);
  }

private:
  struct Held {
    bool isBuilt = false;
    /// The clock at its last Build.
    unsigned time = 0;
    std::optional<SlotRef> flag;
    std::optional<SlotId> overwrittenBy;
  };

  void fault(SlotId id, const std::string &what) {
    faults_.insert("`" + machine_.slots[id].name + "` " + what);
  }

  void build(SlotId id) {
    if (!held_[id].isBuilt)
      built_.push_back(id);
    held_[id] = {true, ++clock_, flag_, std::nullopt};
    if (!unions_[id])
      return;
    std::vector<SlotId> &tenants = tenants_[*unions_[id]];
    std::erase_if(tenants, [&](SlotId other) {
      if (other != id && excludeEachOther(machine_, flag_, held_[other].flag))
        return false;
      if (other != id)
        held_[other].overwrittenBy = id;
      return true;
    });
    tenants.push_back(id);
  }

  void checkStill(SlotId id) {
    if (const std::optional<SlotId> other = held_[id].overwrittenBy)
      fault(id, "is read after `" + machine_.slots[*other].name + "` has taken its storage");
    if (machine_.slots[id].home == Slot::Home::Stack && held_[id].time < lastLabel_)
      fault(id, "is on the stack, and is read after a suspension");
  }

  /// A variable may name itself in its own initialiser, or have none.
  void read(SlotId id, bool byName) {
    if (!held_[id].isBuilt && (byName || !machine_.slots[id].hasBuild))
      return machine_.slots[id].hasBuild ? void() : build(id);
    if (!held_[id].isBuilt)
      return fault(id, "is read before it is built");
    if (machine_.slots[id].hasBuild)
      checkStill(id);
    if (inLoop_)
      inLoop_->insert(id);
  }

  void read(const Code &code) {
    for (const Code::Piece &piece : code.pieces()) {
      if (const std::optional<SlotRef> slot = slotReadBy(piece);
          slot && slot->machine == machine_.number)
        read(slot->id, /*byName=*/false);
      for (auto each = named_.lower_bound(piece.range.begin);
           each != named_.end() && piece.range.contains(each->first); ++each)
        read(each->second, /*byName=*/true);
    }
  }

  void walk(const Build &step) {
    // An assignment stores last.
    if (step.slot && step.how != Build::How::Assign)
      build(*step.slot);
    read(step.value);
    if (step.slot && step.how == Build::How::Assign)
      build(*step.slot);
  }

  void walkArms(const Scope &scope) {
    for (const Scope::Arm &arm : scope.arms) {
      const std::size_t outside = built_.size();
      walk(arm.steps);
      // The flag is tested again wherever the value is used.
      for (; !scope.isBraces() && !scope.flag && built_.size() != outside; built_.pop_back())
        held_[built_.back()].isBuilt = false;
    }
  }

  void walkLoop(const Scope &loop) {
    walk(loop.init);
    const unsigned start = clock_;
    llvm::SmallSetVector<SlotId, 8> reads;
    {
      const llvm::SaveAndRestore inner(inLoop_, &reads);
      read(loop.test);
      read(loop.next);
      walkArms(loop);
    }
    for (const SlotId id : reads)
      if (held_[id].isBuilt && held_[id].time <= start)
        read(id, /*byName=*/false);
  }

  void walk(const Scope &scope) {
    if (scope.kind == Scope::Kind::RangeFor || !scope.isLoop())
      for (const Scope::Arm &arm : scope.arms)
        read(arm.head);
    const llvm::SaveAndRestore flag(flag_, scope.flag ? scope.flag : flag_);
    scope.isLoop() ? walkLoop(scope) : walkArms(scope);
  }

  void walk(const Steps &steps) {
    for (const Step &step : steps)
      if (const auto *scope = step.as<Scope>())
        walk(*scope);
      else if (const auto *built = step.as<Build>())
        walk(*built);
      else if (step.label() != 0)
        suspend(step);
      else if (step.as<Statement>() && step.kind() != StepKind::Inert)
        read(step.as<Statement>()->code);
  }

  void suspend(const Step &step) {
    for (const Code *code : step.codes())
      read(*code);
    if (const auto *suspension = step.as<Suspension>()) {
      llvm::for_each(suspension->spills, [this](SlotId id) { build(id); });
      llvm::for_each(suspension->spills, [this](SlotId id) { checkStill(id); });
    }
    lastLabel_ = ++clock_;
  }

  const Machine &machine_;
  Faults &faults_;
  const std::vector<std::optional<std::size_t>> unions_;
  std::multimap<TokenIndex, SlotId> named_;
  std::vector<Held> held_;
  /// For each union, the slots whose values may be in it.
  std::vector<std::vector<SlotId>> tenants_;
  std::vector<SlotId> built_;
  llvm::SmallSetVector<SlotId, 8> *inLoop_ = nullptr;
  std::optional<SlotRef> flag_;
  unsigned clock_ = 0, lastLabel_ = 0;
};

} // namespace

void checkSlots(const Machine &machine, Faults &faults) { SlotChecker(machine, faults).run(); }

} // namespace decoro
