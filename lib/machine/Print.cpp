//===- Print.cpp - A machine as text, for those who work on decoro --------===//

#include "machine/Print.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace decoro {
namespace {

class MachinePrinter {
public:
  using TextOf = llvm::function_ref<std::string(const Code &)>;
  MachinePrinter(const Machine &machine, const Machine &coroutine, TextOf textOf,
                 llvm::raw_ostream &out)
      : machine_(machine), coroutine_(coroutine), textOf_(textOf), out_(out) {}

  void print(unsigned depth) const {
    constexpr const char *homes[] = {"field", "late", "stack"};
    for (const Slot &slot : machine_.slots)
      out_.indent(2 * depth) << homes[static_cast<int>(slot.home)] << ' ' << slot.name
                             << (slot.bit ? ", owner: " : ": ") << slot.reason << '\n';
    print(machine_.prologue, depth);
    print(machine_.steps, depth);
  }

private:
  std::string names(llvm::ArrayRef<SlotId> slots) const {
    return llvm::join(llvm::map_range(slots, [this](SlotId id) { return machine_.slots[id].name; }),
                      ", ");
  }

  std::string of(const Statement &step) const { return "run " + textOf_(step.code); }
  std::string of(const Declare &step) const { return "declare " + names(step.slot); }
  std::string of(const Build &step) const {
    return "build " + (step.slot ? names(*step.slot) : textOf_(step.target)) + " from " +
           textOf_(step.value);
  }
  std::string of(const Bind &step) const {
    return "bind " + textOf_(step.declared) + " to " + textOf_(step.object);
  }
  std::string of(const Guard &step) const { return "guard " + names(step.slot); }
  std::string of(const Dismiss &step) const { return "dismiss " + names(step.slot); }
  std::string of(const Adopt &step) const { return "adopt " + names(step.slot); }
  std::string of(const Destroy &step) const {
    return "destroy " + names(step.slots) + (step.ifAlive ? ", if alive" : "");
  }
  std::string of(const TryGuard &step) const { return "guard " + names(step.slots) + ", if alive"; }
  static std::string of(const Exit &step) {
    return step.kind == Exit::Kind::Ending ? "exit, and unwind" : "exit";
  }
  static std::string of(const Suspension &step) {
    return "await, at label " + std::to_string(step.label);
  }
  static std::string of(const ElementMaker &step) { return "make " + step.name; }
  std::string of(const Expansion &step) const {
    return "expand " + names(step.slot) + ", at label " + std::to_string(step.label);
  }
  static std::string of(const Scope &step) {
    constexpr const char *kinds[] = {"block",        "block",  "if flagged", "if",
                                     "if constexpr", "switch", "try",        "while",
                                     "do",           "for",    "for"};
    return kinds[static_cast<int>(step.kind)];
  }

  void print(const Steps &steps, unsigned depth) const {
    for (const Step &step : steps) {
      if (step.kind() == StepKind::Comment)
        continue;
      out_.indent(2 * depth) << std::visit([&](const auto &what) { return of(what); }, step.what)
                             << (machine_.routes.waypoints.contains(&step) ? " (waypoint)\n"
                                                                           : "\n");
      if (step.label() != 0)
        for (const std::string &sentence : machine_.states[step.label() - 1].nesting)
          out_.indent(2 * depth + 2) << sentence << '\n';
      if (const auto *maker = step.as<ElementMaker>())
        MachinePrinter(coroutine_.numbered(maker->machine), coroutine_, textOf_, out_)
            .print(depth + 1);
      if (const auto *scope = step.as<Scope>()) {
        print(scope->init, depth + 1);
        for (const Scope::Arm &arm : scope->arms) {
          if (&arm != &scope->arms.front())
            out_.indent(2 * depth) << textOf_(arm.head) << '\n';
          print(arm.steps, depth + 1);
        }
      }
    }
  }

  const Machine &machine_, &coroutine_;
  TextOf textOf_;
  llvm::raw_ostream &out_;
};

} // namespace

std::string print(const Machine &coroutine, llvm::function_ref<std::string(const Code &)> textOf) {
  std::string text;
  llvm::raw_string_ostream out(text);
  MachinePrinter(coroutine, coroutine, textOf, out).print(1);
  return text;
}

} // namespace decoro
