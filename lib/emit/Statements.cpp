//===- Statements.cpp - The steps that take one line ----------------------===//

#include "emit/Statements.h"

#include "llvm/Support/ErrorHandling.h"

namespace decoro {
namespace {

class LineWriter {
public:
  LineWriter(const Machine &machine, const Vocabulary &words)
      : machine_(machine), names_(machine.names), words_(words),
        alive_(names_.frame + "." + names_.alive) {}

  static Code write(const Statement &statement) { return statement.code; }
  static Code write(const Bind &bind) { return bind.declared + " = " + bind.object + ";"; }
  static Code write(const Dismiss &dismiss) { return dismiss.guard + ".dismiss();"; }
  Code write(const Adopt &adopt) const { return alive_ + ".add(" + slot(adopt.slot) + ");"; }

  Code write(const Exit &exit) const {
    return "return " + words_.runtime(exit.kind == Exit::Kind::FlowsOff ? "flowed_off;"
                                      : exit.kind == Exit::Kind::Ending ? "ending;"
                                                                        : "done;");
  }

  Code write(const Declare &declare) const {
    const Slot &added = machine_.slots[declare.slot];
    if (added.home == Slot::Home::Stack)
      return words_.typeOf(added) + " " + added.name + ";";
    Code rest = after(added);
    if (!added.alignment.empty())
      rest += (rest.empty() ? ", " + words_.runtime("first") : "") + ", " + added.alignment;
    return words_.runtime(added.isScratch ? "extend_scratch<" : "extend<", "late") + added.name +
           ", " + added.type + rest + ">(" + names_.frame + ");";
  }

  Code write(const Build &build) const {
    const bool isOwner =
        build.slot && machine_.slots[*build.slot].bit && machine_.slots[*build.slot].hasBuild;
    if (build.how == Build::How::Emplace) {
      const Slot &added = machine_.slots[*build.slot];
      const Code call = words_.runtime(added.isScratch ? "emplace_scratch<" : "emplace<", "late") +
                        added.name + after(added) + ">(" + names_.frame + ", " + build.value + ")";
      return isOwner ? alive_ + ".add(" + call + ");" : call + ";";
    }
    return withPacks(machine_, isOwner ? owning(build) : building(build)) + ";";
  }

  Code write(const Guard &guard) const {
    return words_.runtime("guard ", "cleanups") + guard.name + "{" + slot(guard.slot) +
           (guard.flag ? ", " + objectIn(*guard.flag) : Code()) + "};";
  }

  Code write(const TryGuard &guard) const {
    return words_.runtime("try_guard ", "visit") + names_.tryGuard + "{" + names_.visit +
           ", [&] { " + alive_ + ".destroy_any(" +
           words_.listOf(machine_, guard.slots, Vocabulary::Finding::Later) + "); }};";
  }

private:
  Code slot(SlotId id) const { return named(SlotRef{machine_.number, id}); }
  std::string after(const Slot &late) const {
    return late.after ? ", " + machine_.slots[*late.after].name : "";
  }
  static Code placed(const Build &build) {
    return "::new (" + build.target + ".storage()) " + build.value;
  }

  static Code building(const Build &build) {
    const auto call = [&](const char *member) {
      return build.target + member + "(" + build.value + ")";
    };
    switch (build.how) {
    case Build::How::Assign:
      return build.target + " = " + build.value;
    case Build::How::Refer:
      return call(".bind");
    case Build::How::Copy:
      return call(".copy");
    case Build::How::Call:
      return call(".build");
    case Build::How::CallAsAuto:
      return call(".build_as_auto");
    case Build::How::New:
      return placed(build);
    case Build::How::NewChecked:
      return build.target + ".holds(" + placed(build) + ")";
    case Build::How::Reset:
      return call("->reset");
    case Build::How::Emplace:
      break;
    }
    llvm_unreachable("an Emplace has no target");
  }

  /// Sets the bit as soon as the object is there.
  Code owning(const Build &build) const {
    if (build.how == Build::How::New || build.how == Build::How::NewChecked)
      return alive_ + ".add(" + build.target + ", " + placed(build) + ")";
    if (build.how == Build::How::Call)
      return alive_ + ".build(" + build.target + ", " + build.value + ")";
    return building(build) + ", " + alive_ + ".add(" + slot(*build.slot) + ")";
  }

  const Machine &machine_;
  const Machine::Names &names_;
  const Vocabulary &words_;
  const std::string alive_;
};

} // namespace

std::optional<Code> lineOf(const Step &step, const Machine &machine, const Vocabulary &words) {
  const LineWriter writer(machine, words);
  std::optional<Code> code = std::visit(
      [&](const auto &what) -> std::optional<Code> {
        if constexpr (requires { writer.write(what); })
          return writer.write(what);
        return std::nullopt;
      },
      step.what);
  if (!code || step.captures.empty())
    return code;
  std::string captures;
  for (const std::string &name : step.captures)
    captures += ", &" + name + " = " + name;
  return mapPieces(*code, [&](const Code::Piece &piece) {
    return termIn(piece) == TermKind::Captures ? captures : Code(piece);
  });
}

} // namespace decoro
