//===- Emit.cpp - From a machine to C++ -----------------------------------===//
//
// Decides nothing. Every body comes out as a frame struct, a lambda that resumes it, and a call
// that starts it.
//
//===----------------------------------------------------------------------===//

#include "emit/Emit.h"

#include "emit/Frame.h"
#include "emit/Lines.h"
#include "emit/Marks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace decoro {
namespace {

class Emitter : Lines {
public:
  /// `machine` is the `coroutine` itself, or one of its elements.
  Emitter(const Machine &coroutine, const Machine &machine, const Options &options,
          const Vocabulary &words)
      : coroutine_(coroutine), machine_(machine), names_(machine.names), options_(options),
        words_(words), routes_(machine.routes), visits_(machine.usesVisit || machine.result) {}

  Code coroutine() {
    const Code resume = capture([this] { lambda("auto " + names_.resume + " = ", ";"); });
    open(mark(Mark::Begin) + "{");
    code_ += Code::unplaced();
    if (machine_.takesPragmas)
      line(Code::note("Turns off the warnings that only generated code would earn.") +
           "DECORO_BEGIN");
    code_ += frameStruct(machine_.variesByUnit ? fingerprint(resume) : "");
    code_ += words_.spell(resume, machine_.attributes);
    Code fields = names_.frameType, arguments = names_.resume;
    for (const StartArgument &argument : machine_.arguments) {
      fields += argument.copy
                    ? ", &" + names_.frameType + "::" + machine_.slots[*argument.copy].name
                    : ", nullptr";
      arguments += ", " + argument.value;
    }
    code_ += Code::origin(machine_.origin);
    code_ += Code::note(
        "Allocates the frame, copies the parameters into it, builds the promise, "
        "gets the return object and awaits initial_suspend() ([dcl.fct.def.coroutine]).");
    line(mark(Mark::Start) + "return " + words_.runtime("start<") + fields + ">(" + arguments +
         ");");
    code_ += Code::unplaced();
    if (machine_.takesPragmas)
      line("DECORO_END");
    code_ += Code::origin(machine_.body.end - 1) + Code::dedent() + mark(Mark::End) + "}";
    return words_.spell(code_);
  }

  Code element() {
    code_ += frameStruct("");
    lambda("return " + words_.runtime("make_part<") + names_.frameType + ">(", ");");
    return std::move(code_);
  }

private:
  Code mark(Mark what, std::size_t index = 0) const { return markOf(machine_, what, index); }
  Code frameStruct(const std::string &suffix) const {
    return emitFrame(machine_, suffix, coroutine_.packing, options_, words_);
  }
  Code named(SlotId id) const { return decoro::named(SlotRef{machine_.number, id}); }
  Code capture(llvm::function_ref<void()> write) {
    Code outer = std::exchange(code_, {});
    write();
    return std::exchange(code_, std::move(outer));
  }

  /// Two translation units that lower a template differently must not share its frame's type: the
  /// linker would pair one's layout with the other's body.
  std::string fingerprint(const Code &resume) {
    std::string text;
    for (const Code &code : {words_.spell(frameStruct("")), words_.spell(resume)})
      for (const Code::Piece &piece : code.pieces())
        if (piece.kind == Code::Kind::Text)
          text += piece.text;
    return "_" + llvm::utohexstr(llvm::xxh3_64bits(text) >> 32U, true, 8);
  }

  void lambda(const std::string &before, const std::string &after) {
    Code parameters = names_.frameType + " &" + names_.frame;
    if (visits_)
      parameters += ", " + words_.runtime("visit ") + names_.visit;
    if (!machine_.packParameter.empty())
      parameters += ", " + machine_.packParameter;
    code_ += Code::origin(machine_.origin);
    code_ += Code::note("Each call runs the body from the label to the next suspension.");
    open(before + lambdaHead(parameters) +
         (machine_.staysApart ? " __attribute__((__noinline__)) -> " : " -> ") +
         words_.runtime(machine_.mayTransfer || machine_.result ? "next {" : "outcome {"));
    for (const Step &step : machine_.prologue) {
      code_ += Code::note(step.note);
      print(step);
    }
    if (routes_.stops && !visits_)
      line(Code::note("Its label is the suspension that a resume is heading for, or else zero.") +
           words_.runtime("visit ") + names_.visit + "{" + names_.frame + ".label};");
    code_ += mark(Mark::Resume, 0);
    if (!routes_.atTop.empty())
      dispatch(routes_.atTop, /*isTop=*/true);
    steps(machine_.steps);
    close("}" + after);
  }

  std::string waypoint(const Step *step) {
    const unsigned number = waypoints_.try_emplace(step, waypoints_.size() + 1).first->second;
    return names_.waypointLabel + std::to_string(number);
  }

  std::string jump(const Leg &leg) {
    return "goto " +
           (leg.stop ? waypoint(leg.stop) : names_.resumeLabel + std::to_string(leg.first)) + ";";
  }

  void dispatch(const Dispatch &legs, bool isTop) {
    const std::string current = (visits_ || routes_.stops ? names_.visit : names_.frame) + ".label";
    code_ += Code::note(isTop ? "A resume jumps towards the suspension that it left from."
                              : "The resume goes on towards its suspension.");
    if (legs.size() == 1 && !isTop)
      return line("if (" + current + ") " + jump(legs[0]));
    const auto width = [](const Leg &leg) { return leg.last - leg.first; };
    // Listing the widest leg's labels at every waypoint would take quadratic space.
    const Leg *widest =
        &*llvm::max_element(legs, [&](const Leg &a, const Leg &b) { return width(a) < width(b); });
    // A default also tells the compiler that there are no other labels.
    if (width(*widest) == 0)
      widest = &legs.back();
    line("switch (" + current + ") {");
    line("case 0: break;");
    for (const Leg &leg : legs) {
      std::string cases;
      for (unsigned each = leg.first; &leg != widest && each <= leg.last; ++each)
        cases += "case " + std::to_string(each) + ": ";
      line((&leg == widest ? "default: " : cases) + jump(leg));
    }
    line("}");
  }

  void steps(const Steps &list) {
    if (const auto found = routes_.atStart.find(&list); found != routes_.atStart.end())
      dispatch(found->second, /*isTop=*/false);
    for (const Step &step : list) {
      if (const auto found = routes_.before.find(&step); found != routes_.before.end())
        dispatch(found->second, /*isTop=*/false);
      if (step.kind() == StepKind::Comment) {
        code_ += step.as<Statement>()->code;
        continue;
      }
      code_ += Code::origin(step.origin);
      if (routes_.waypoints.contains(&step))
        label(Code::note("No jump may pass or enter what follows, so a resume stops here first.") +
              waypoint(&step) + ":");
      if (!step.note.empty())
        code_ += Code::note(step.note);
      if (routes_.skipped.contains(&step))
        code_ += "if (!" + names_.visit + ".label) ";
      isLast_ = std::all_of(&step + 1, list.data() + list.size(),
                            [](const Step &later) { return later.kind() == StepKind::Comment; });
      print(step);
    }
  }

  /// The step as one line, if it is no more than that.
  std::optional<Code> lineOf(const Step &step) const {
    const std::optional<Code> code = std::visit(
        [&](const auto &what) -> std::optional<Code> {
          if constexpr (requires { codeOf(what); })
            return codeOf(what);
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

  void print(const Step &step) {
    if (step.kind() == StepKind::Label)
      label(step.as<Statement>()->code + (isLast_ ? ";" : ""));
    else if (const std::optional<Code> code = lineOf(step))
      line(*code);
    else if (const auto *scope = step.as<Scope>())
      print(*scope);
    else if (const auto *suspension = step.as<Suspension>())
      await(*suspension, step.origin);
    else
      print(*step.as<ElementMaker>());
  }

  static Code codeOf(const Statement &statement) { return statement.code; }
  static Code codeOf(const Bind &bind) { return bind.declared + " = " + bind.object + ";"; }
  static Code codeOf(const Dismiss &dismiss) { return dismiss.guard + ".dismiss();"; }

  Code codeOf(const Exit &exit) const {
    return "return " + words_.runtime(exit.flowsOff ? "flowed_off;" : "done;");
  }

  Code codeOf(const Declare &declare) const {
    const Slot &slot = machine_.slots[declare.slot];
    if (slot.home == Slot::Home::Stack)
      return words_.typeOf(slot) + " " + slot.name + ";";
    if (declare.isAgain)
      return "auto &" + slot.name + " = " + words_.findLate(machine_, slot) + ";";
    Code call = words_.runtime(slot.isScratch ? "scratch<" : "extend<") +
                std::to_string(slot.lateNumber) + ", " + slot.type;
    if (const Slot *last = declare.after ? &machine_.slots[*declare.after] : nullptr)
      call += ", " + (last->isJumpedOver ? last->name : "decltype(" + last->name + ")");
    if (!slot.alignment.empty())
      call += (declare.after ? ", " : ", void, ") + slot.alignment;
    call += ">(" + names_.frame + ")";
    return slot.isJumpedOver ? "using " + slot.name + " = decltype(" + call + ");"
                             : "auto &" + slot.name + " = " + call + ";";
  }

  static Code expressionOf(const Build &build) {
    const auto call = [&](const char *member, const Code &argument) {
      return build.target + member + "(" + argument + ")";
    };
    const Code placed = "::new (" + call(".storage", {}) + ") " + build.value;
    switch (build.how) {
    case Build::How::Assign:
      return build.target + " = " + build.value;
    case Build::How::Refer:
      return call(".bind", build.value);
    case Build::How::Copy:
      return call(".copy", build.value);
    case Build::How::Call:
      return call(".build", build.value);
    case Build::How::CallAsAuto:
      return call(".build_as_auto", build.value);
    case Build::How::New:
      return placed;
    case Build::How::NewChecked:
      return call(".holds", placed);
    case Build::How::Reset:
      return call("->reset", build.value);
    }
    llvm_unreachable("every way to build is handled");
  }
  Code codeOf(const Build &build) const { return withPacks(machine_, expressionOf(build)) + ";"; }

  Code codeOf(const Guard &guard) const {
    return words_.runtime("guard ") + guard.name + "{" +
           (guard.slot ? named(*guard.slot) : guard.member) + ", " + names_.visit +
           (guard.flag ? ", " + objectIn(*guard.flag) : Code()) + "};";
  }

  Code codeOf(const Runner &runner) const {
    return words_.runtime("expansion ") + runner.name + "{*" + named(runner.slot) + ", " +
           runner.maker + ", " + names_.frame + ", " + names_.visit + "};";
  }

  Code codeOf(const Expansion &expansion) const {
    return mark(Mark::Suspend, expansion.label) + mark(Mark::Resume, expansion.label) +
           "if (auto " + names_.next + " = " + expansion.runner + ".run(" +
           std::to_string(expansion.label) + ")) return " + names_.next + ";";
  }

  Code headOf(const Scope &scope, const Scope::Arm &arm) const {
    if (scope.kind == Scope::Kind::Flagged)
      return "if (" + objectIn(*scope.flag) + ")";
    if (scope.kind == Scope::Kind::For)
      return "for (" + (scope.init.empty() ? ";" : *lineOf(scope.init.front())) + arm.head;
    return arm.head;
  }

  void print(const Scope &scope) {
    for (const Scope::Arm &arm : scope.arms) {
      if (&arm != &scope.arms.front())
        code_ += Code::newLine() + Code::dedent() + "} ";
      open(headOf(scope, arm) + (scope.kind == Scope::Kind::Block ? "{" : " {"));
      steps(arm.steps);
    }
    close(scope.tail.empty() ? Code("}") : "} " + scope.tail);
  }

  void await(const Suspension &suspension, TokenIndex origin) {
    if (suspension.ready.empty())
      return print(suspension);
    open("if (!" + suspension.ready + ") {");
    code_ += Code::origin(origin) +
             Code::note("The label is set first: once await_suspend() runs, the frame may be "
                        "resumed or destroyed.");
    isLast_ = true;
    print(suspension);
    close("}");
  }

  void print(const Suspension &suspension) {
    const std::string number = std::to_string(suspension.label);
    std::vector<std::string> reloads;
    for (const SlotId id : suspension.spills) {
      const Slot &slot = machine_.slots[id];
      const std::string field = "*" + names_.frame + "." + slot.name;
      line(Code::note("The local is saved, because the body is about to return.") + field + " = " +
           slot.variable + ";");
      // A parameter is read at the top of the body.
      if (slot.role != Slot::Role::Parameter)
        reloads.push_back(slot.variable + " = " + field + ";");
    }
    line(mark(Mark::Suspend, suspension.label) + names_.frame + ".label = " + number + ";");
    if (!suspension.ends)
      code_ +=
          Code::note(suspension.awaiter.empty()
                         ? "Control returns to whoever resumed the coroutine ([expr.await])."
                         : "await_suspend() gets the handle. Unless it says false, control goes to "
                           "the resumer, or to the coroutine that it returns ([expr.await]).");
    if (suspension.ends)
      line(Code::note("The next element may run.") + "return " + names_.visit + ".finish();");
    else if (!suspension.awaiter.empty())
      line("if (auto " + names_.next + " = " + names_.visit + ".suspend(" + suspension.awaiter +
           ", " + coroutine_.names.frame + ")) return " + names_.next + ";");
    else
      line("return " + (visits_ ? names_.visit + ".suspend();" : words_.runtime("suspended;")));
    code_ += mark(Mark::Resume, suspension.label) + Code::note("A resume lands here.");
    const bool endsBlock = !visits_ && !routes_.stops && reloads.empty() && isLast_;
    label(names_.resumeLabel + number + (endsBlock ? ":;" : ":"));
    if (visits_)
      line(Code::note("destroy() comes this way too, and returns, so that each guard that it has "
                      "passed destroys its object ([dcl.fct.def.coroutine]).") +
           "if (!" + names_.visit + ".resume()) return " + words_.runtime("done;"));
    else if (routes_.stops)
      line(Code::note("The resume has arrived.") + names_.visit + ".label = 0;");
    for (const std::string &reload : reloads)
      line(Code::note("The local gets its value back.") + reload);
  }

  void print(const ElementMaker &maker) {
    open("auto " + maker.name + " = " + lambdaHead(maker.parameters) + " {");
    code_ += Emitter(coroutine_, coroutine_.numbered(maker.machine), options_, words_).element();
    close("};");
  }

  const Machine &coroutine_, &machine_;
  const Machine::Names &names_;
  const Options &options_;
  const Vocabulary &words_;
  const Routes &routes_;
  /// Whether the body takes a decoro::visit, and so may be entered to destroy it.
  const bool visits_;
  llvm::DenseMap<const Step *, unsigned> waypoints_;
  /// Whether the step being printed ends its block, where a label needs a statement.
  bool isLast_ = false;
};

} // namespace

Edits emit(const Machine &machine, const Options &options, RuntimeHeaders &headers) {
  const Vocabulary words(machine, headers);
  Edits edits = machine.edits;
  for (Edit &edit : edits)
    edit.code = words.spell(edit.code);
  edits.push_back(
      {machine.body, Emitter(machine, machine, options, words).coroutine(), /*isBody=*/true});
  return edits;
}

} // namespace decoro
