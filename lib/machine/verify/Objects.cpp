//===- Objects.cpp - Whether each object is destroyed once ----------------===//
//
// Follows the bits along each path. Where paths meet they must agree, once the steps there have
// destroyed what may be left.
//
//===----------------------------------------------------------------------===//

#include "machine/verify/Checks.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace decoro {
namespace {

/// The objects that may be alive, and those that are for certain.
struct Bits {
  llvm::BitVector may, must;
  bool isReached = true;

  void join(const Bits &other) {
    if (!isReached) {
      *this = other;
    } else if (other.isReached) {
      may |= other.may;
      must &= other.must;
    }
  }
};

class ObjectChecker {
public:
  ObjectChecker(const Machine &machine, llvm::ArrayRef<Jump> jumps, Faults &faults)
      : machine_(machine), jumps_(jumps), faults_(faults), unions_(unionsOf(machine)),
        flags_(machine.slots.size()),
        now_{llvm::BitVector(machine.slots.size()), llvm::BitVector(machine.slots.size())},
        nowhere_{now_.may, now_.must, false} {}

  void run() {
    walk(machine_.steps);
    // A `goto` may come after its label.
    if (!labels_.empty()) {
      now_ = nowhere_;
      now_.isReached = true;
      walk(machine_.steps);
    }
    for (const auto &[id, slot] : llvm::enumerate(machine_.slots))
      if (slot.needsDestruction && !guarded_.contains(id) &&
          !(slot.bit && llvm::is_contained(machine_.owners, id)))
        fault(id, "has a destructor, and nothing to run it on an exception");
  }

private:
  struct Target {
    bool isLoop;
    Bits entry, breaks, continues;
  };

  void fault(SlotId id, const std::string &what) {
    faults_.insert("`" + machine_.slots[id].name + "` " + what);
  }

  void begin(SlotId id, bool mayRepeat) {
    if (!now_.isReached)
      return;
    if (now_.may[id] && !mayRepeat)
      fault(id, "is built again while it is alive");
    for (const SlotId other : unions_[id] ? llvm::ArrayRef(machine_.layout.groups[*unions_[id]])
                                          : llvm::ArrayRef<SlotId>())
      if (other != id && now_.may[other] && !excludeEachOther(machine_, flag_, flags_[other]))
        fault(id,
              "is built while `" + machine_.slots[other].name + "` is alive in the same storage");
    flags_[id] = flag_;
    if (machine_.slots[id].bit) {
      now_.may.set(id);
      now_.must.set(id);
    }
  }

  static void end(Bits &bits, llvm::ArrayRef<SlotId> slots) {
    for (const SlotId id : slots) {
      bits.may.reset(id);
      bits.must.reset(id);
    }
  }

  void destroy(const Destroy &step) {
    for (const SlotId id : step.slots)
      if (now_.isReached && !step.ifAlive && !now_.must[id])
        fault(id, "is destroyed where it may not be alive");
    end(now_, step.slots);
  }

  void expectNoMore(const Bits &bits, const Bits &allowed, const std::string &where) {
    llvm::BitVector extra = bits.may;
    extra.reset(allowed.may);
    for (const unsigned id : extra.set_bits())
      if (bits.isReached)
        fault(id, "is still alive " + where);
  }

  void jump(Jump::Kind kind, TokenIndex label) {
    const auto target = llvm::find_if(llvm::reverse(targets_), [kind](const Target &each) {
      return each.isLoop || kind == Jump::Kind::Break;
    });
    if (kind == Jump::Kind::Goto)
      labels_.try_emplace(label, nowhere_).first->second.join(now_);
    else if (target != targets_.rend())
      (kind == Jump::Kind::Break ? target->breaks : target->continues).join(now_);
  }

  void walk(const Statement &statement, const Step &step) {
    using Role = Statement::Role;
    if (statement.role == Role::NamedLabel)
      now_.join(labels_.try_emplace(step.origin, nowhere_).first->second);
    else if (statement.role == Role::ContinueLabel)
      now_.join(std::exchange(targets_.back().continues, nowhere_));
    else if (statement.kind == StepKind::Label)
      now_.join(llvm::find_if_not(llvm::reverse(targets_), std::mem_fn(&Target::isLoop))->entry);
    if (statement.role == Role::MayBreak)
      jump(Jump::Kind::Break, 0);
  }

  void walk(const Scope &scope) {
    const llvm::SaveAndRestore flag(flag_, scope.flag ? scope.flag : flag_);
    walk(scope.init);
    const Bits entry = now_;
    if (scope.isBraces())
      return walk(scope.arms[0].steps);
    const bool isTarget = scope.isLoop() || scope.kind == Scope::Kind::Switch;
    if (isTarget)
      targets_.push_back({scope.isLoop(), entry, nowhere_, nowhere_});
    Bits after = entry;
    for (const Scope::Arm &arm : scope.arms) {
      now_ = entry;
      walk(arm.steps);
      if (scope.isLoop()) {
        now_.join(targets_.back().continues);
        end(now_, scope.leftByContinue);
      }
      if (!scope.flag && entry.isReached)
        expectNoMore(now_, entry, "at the end of its scope");
      after.join(now_);
    }
    now_ = after;
    if (isTarget)
      now_.join(targets_.pop_back_val().breaks);
  }

  void walk(const Steps &steps) {

    for (const Step &step : steps) {
      if (const auto *scope = step.as<Scope>()) {
        walk(*scope);
        continue;
      }
      if (const auto *build = step.as<Build>();
          build && build->slot && machine_.slots[*build->slot].hasBuild)
        begin(*build->slot, /*mayRepeat=*/false);
      else if (const auto *adopt = step.as<Adopt>())
        begin(adopt->slot, /*mayRepeat=*/true);
      else if (const auto *destroyed = step.as<Destroy>())
        destroy(*destroyed);
      else if (const auto *guard = step.as<Guard>())
        guarded_.insert(guard->slot);
      else if (const auto *statement = step.as<Statement>())
        walk(*statement, step);
      else if (const auto *exit = step.as<Exit>();
               exit && (exit->kind == Exit::Kind::Done || exit->kind == Exit::Kind::FlowsOff))
        expectNoMore(now_, nowhere_, "as the body ends");
      for (const Jump &each : jumpsOutOf(step, jumps_))
        jump(each.kind, each.target);
      if (step.as<Exit>() ||
          (step.as<Statement>() && step.as<Statement>()->role == Statement::Role::Jump))
        now_ = nowhere_;
    }
  }

  const Machine &machine_;
  llvm::ArrayRef<Jump> jumps_;
  Faults &faults_;
  const std::vector<std::optional<std::size_t>> unions_;
  /// The flag under which each slot was last built.
  std::vector<std::optional<SlotRef>> flags_;
  Bits now_;
  const Bits nowhere_;
  std::optional<SlotRef> flag_;
  llvm::SmallVector<Target, 0> targets_;
  std::map<TokenIndex, Bits> labels_;
  llvm::DenseSet<SlotId> guarded_;
};

} // namespace

void checkObjects(const Machine &machine, llvm::ArrayRef<Jump> jumps, Faults &faults) {
  ObjectChecker(machine, jumps, faults).run();
}

} // namespace decoro
