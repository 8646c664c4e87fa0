//===- Sentences.cpp - What a step does, in words -------------------------===//

#include "emit/Sentences.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace decoro {
namespace {

std::string quoted(const std::string &name) { return '`' + name + '`'; }
std::string nameOf(const Slot &slot) {
  return quoted(slot.variable.empty() || slot.variable == "elements" ? slot.name : slot.variable);
}

/// `a`, `b` and `c`
std::string listed(llvm::ArrayRef<std::string> names) {
  return names.size() == 1 ? names.front()
                           : llvm::join(names.drop_back(), ", ") + " and " + names.back();
}

/// Each say() gives nothing where the step's data says less than its note does.
class Teller {
public:
  Teller(const Machine &machine, const Machine &coroutine)
      : machine_(machine), coroutine_(coroutine) {}

  std::string say(const Declare &declare) const {
    const Slot &slot = machine_.slots[declare.slot];
    return slot.home == Slot::Home::Stack
               ? "No suspension comes while " + nameOf(slot) + " is needed, so it is on the stack."
               : "The type of " + nameOf(slot) +
                     " is known only here, so the frame is extended to hold it.";
  }

  std::string say(const Build &build) const {
    if (!build.slot) {
      const Slot *whole = firstSlotIn(build.target);
      return whole ? "One member of " + nameOf(*whole) +
                         " is initialised in place, in the order of the list ([dcl.init.list])."
                   : "";
    }
    const Slot &slot = machine_.slots[*build.slot];
    return building(slot, build.how) +
           (slot.bit && slot.hasBuild
                ? " If it has a destructor, its bit in " + quoted(machine_.names.alive) + " is set."
                : "");
  }

  std::string say(const Bind &bind) const {
    const Slot *slot = firstSlotIn(bind.object);
    if (!bind.names.empty())
      return listed(llvm::map_to_vector(bind.names,
                                        [](const Bind::Name &each) { return quoted(each.name); })) +
             (bind.names.size() == 1 ? " is" : " are") + " bound to " +
             (slot ? "what the slot " + quoted(slot->name) + " keeps."
                   : "an object that is there already.");
    if (!slot || slot->variable.empty() || termIn(bind.object.pieces().front()) != TermKind::Object)
      return {};
    return slot->role == Slot::Role::Parameter
               ? "The name " + nameOf(*slot) +
                     " means the frame's copy of the parameter ([dcl.fct.def.coroutine])."
               : "The name " + nameOf(*slot) + " means the object in its slot.";
  }

  std::string say(const Guard &guard) const {
    return nameOf(machine_.slots[guard.slot]) + " is destroyed as this scope is left" +
           (guard.flag ? ", if it was built." : ".");
  }
  std::string say(const Dismiss &dismiss) const {
    return nameOf(machine_.slots[dismiss.slot]) + " outlives the temporaries of its initialiser.";
  }
  std::string say(const Adopt &adopt) const {
    return nameOf(machine_.slots[adopt.slot]) +
           " is complete, and has to be destroyed from now on.";
  }

  std::string say(const Destroy &destroy) const {
    const bool isOne = destroy.slots.size() == 1;
    if (destroy.ifAlive)
      return namesOf(destroy.slots) +
             (isOne ? " is destroyed if it is" : " are destroyed if they are") +
             " alive, which depends on the way that control has come.";
    return namesOf(destroy.slots) +
           (isOne ? " is destroyed, since its" : " are destroyed, newest first, since their") +
           " scope or full-expression ends here ([stmt.jump], [class.temporary]).";
  }

  std::string say(const TryGuard &guard) const {
    return "If " + namesOf(guard.slots) + (guard.slots.size() == 1 ? " is" : " are") +
           " alive when an exception leaves this block, the guard destroys " +
           (guard.slots.size() == 1 ? "it" : "them") + " before a handler runs ([except.ctor]).";
  }

  /// For a step whose code has calls of await_resume().
  std::string results(const Step &step) const {
    std::vector<std::string> awaiters;
    for (const Code *code : step.codes())
      for (const auto &[index, piece] : llvm::enumerate(code->pieces()))
        if (Code(piece) == named(Helper::AwaitResume)) {
          const std::optional<SlotRef> slot = slotReadBy(code->pieces()[index - 1]);
          awaiters.push_back(slot ? nameOf(coroutine_.slot(*slot)) : "the awaiter");
        }
    return awaiters.empty() ? ""
                            : "`await_resume()` asks " + listed(awaiters) +
                                  " for the result of the suspension ([expr.await]).";
  }

private:
  static std::string building(const Slot &slot, Build::How how) {
    const std::string name = nameOf(slot);
    if (how == Build::How::Reset)
      return "No element of " + name + " has started yet.";
    if (slot.role == Slot::Role::Room)
      return name + " is empty. A sanitizer checks that it is so again in the end.";
    if (slot.role == Slot::Role::Flag)
      return name + " keeps the value of a condition, which says what runs next.";
    if (how == Build::How::Refer)
      return slot.role == Slot::Role::Awaiter
                 ? "The awaiter exists already, so " + name + " keeps its address."
                 : "The slot of " + name + " is for a reference, and takes an address.";
    if (slot.role == Slot::Role::Awaiter)
      return name + " keeps the awaiter until the end of the full-expression.";
    if (slot.role == Slot::Role::Temporary)
      return "This is evaluated now, and " + name + " keeps it for a later step.";
    const char *where = slot.home == Slot::Home::Stack ? "on the stack." : "in the frame.";
    return name +
           (how == Build::How::Assign ? " gets its initial value, "
                                      : " is initialised in place, ") +
           where;
  }

  std::string namesOf(llvm::ArrayRef<SlotId> slots) const {
    return listed(
        llvm::map_to_vector(slots, [this](SlotId id) { return nameOf(machine_.slots[id]); }));
  }

  const Slot *firstSlotIn(const Code &code) const {
    for (const Code::Piece &piece : code.pieces())
      if (termIn(piece) == TermKind::Slot || slotReadBy(piece))
        return &coroutine_.slot({piece.term.owner, piece.term.index});
    return nullptr;
  }

  const Machine &machine_, &coroutine_;
};

} // namespace

std::string sentenceOf(const Step &step, const Machine &machine, const Machine &coroutine) {
  const Teller teller(machine, coroutine);
  const std::string derived = std::visit(
      [&](const auto &what) -> std::string {
        if constexpr (requires { teller.say(what); })
          return teller.say(what);
        return {};
      },
      step.what);
  const std::string &own = derived.empty() ? step.note : derived;
  const std::string results = teller.results(step);
  return results + (results.empty() || own.empty() ? "" : " ") + own;
}

} // namespace decoro
