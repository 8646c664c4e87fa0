//===- Resume.cpp - The lambda that resumes a frame -----------------------===//

#include "emit/Resume.h"

#include "emit/Frame.h"
#include "emit/Lines.h"
#include "emit/Marks.h"
#include "emit/Sentences.h"
#include "emit/Statements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SaveAndRestore.h"

namespace decoro {
namespace {

class ResumeWriter : Lines {
public:
  ResumeWriter(const Machine &machine, const Machine &coroutine, const Options &options,
               const Vocabulary &words)
      : machine_(machine), coroutine_(coroutine), names_(machine.names), options_(options),
        words_(words), routes_(machine.routes) {}

  Code write() {
    nameWaypoints(machine_.steps);
    for (const Room &room : machine_.rooms)
      if (room.whyIndirect.empty())
        direct_[room.label] = &room;
    Code parameters = names_.frameType + " &" + names_.frame;
    if (!machine_.packParameter.empty())
      parameters += ", " + machine_.packParameter;
    open(lambdaHead(parameters) +
         (machine_.staysApart                         ? " __attribute__((__noinline__)) -> "
          : machine_.inlinable == Inlinable::AsCallee ? " DECORO_INLINED -> "
                                                      : " -> ") +
         words_.runtime(machine_.mayTransfer || machine_.result ? "next {" : "outcome {"));
    for (const Step &step : machine_.prologue)
      line(noteOf(step) + *lineOf(step, machine_, words_));
    if (!waypoints_.empty())
      line(Code::note("Says where a resume is heading, while it takes more than one jump.") +
           words_.runtime("visit ", "visit") + names_.visit + ";");
    code_ += markOf(machine_, Mark::Resume, 0);
    firstDispatch();
    steps(machine_.steps);
    code_ += Code::newLine() + Code::dedent() + "}";
    return std::move(code_);
  }

private:
  Code noteOf(const Step &step) const {
    const std::string sentence = sentenceOf(step, machine_, coroutine_);
    return sentence.empty() ? Code() : Code::note(sentence);
  }

  /// Each is named for what it stands before, and numbered in the order of the text.
  void nameWaypoints(const Steps &list) {
    for (const Step &step : list) {
      const auto *scope = step.as<Scope>();
      if (routes_.waypoints.contains(&step)) {
        const std::string &prefix =
            !scope ? (step.as<ElementMaker>() ? names_.packLabel : names_.declarationLabel)
            : scope->kind == Scope::Kind::Try ? names_.tryLabel
                                              : names_.branchLabel;
        waypoints_[&step] = prefix + std::to_string(++counts_[prefix]);
      }
      for (const Scope::Arm &arm :
           scope ? llvm::ArrayRef(scope->arms) : llvm::ArrayRef<Scope::Arm>())
        nameWaypoints(arm.steps);
    }
  }

  std::string jump(const Leg &leg) const {
    return "goto " +
           (leg.stop ? waypoints_.at(leg.stop) : names_.resumeLabel + std::to_string(leg.first)) +
           ";";
  }

  static std::string casesOf(const Leg &leg) {
    std::string cases;
    for (unsigned each = leg.first; each <= leg.last; ++each)
      cases += "case " + std::to_string(each) + ": ";
    return cases;
  }

  /// What destroy() would end at that label.
  Code describe(unsigned label) const {
    const State &state = machine_.states[label - 1];
    std::vector<std::string> names;
    for (const SlotId id : aliveAt(machine_, state, listLength + 1))
      names.push_back(machine_.slots[id].name);
    if (names.size() > listLength)
      names.back() = "and more";
    return names.empty() ? Code() : Code::comment("alive: " + llvm::join(names, ", "));
  }

  void firstDispatch() {
    if (routes_.atTop.empty())
      return;
    line(
        Code::note(
            "A resume jumps to the suspension that it left from. At the start the label is zero.") +
        "switch (" + names_.frame + ".label) {");
    for (const Leg &leg : routes_.atTop)
      if (leg.stop)
        line(casesOf(leg) + names_.visit + ".label = " + names_.frame + ".label; " + jump(leg));
      else
        line(Code::note("A resume from state " + std::to_string(leg.first) +
                        " jumps to its label.") +
             casesOf(leg) + jump(leg) + describe(leg.first));
    line("}");
  }

  void dispatch(const Dispatch &legs) {
    const std::string heading = names_.visit + ".label";
    code_ += Code::note("The resume goes on towards its suspension.");
    if (legs.size() == 1)
      return line("if (" + (legs[0].stop ? heading : names_.visit + ".arrives()") + ") " +
                  jump(legs[0]) + (legs[0].stop ? Code() : describe(legs[0].first)));
    // Listing the widest leg's labels at every waypoint would take quadratic space.
    const Leg &widest = *llvm::max_element(
        legs, [](const Leg &a, const Leg &b) { return a.last - a.first < b.last - b.first; });
    const bool hasDefault = widest.last - widest.first > listLength;
    line("switch (" + heading + ") {");
    if (hasDefault)
      line("case 0: break;");
    for (const Leg &leg : legs)
      if (leg.stop)
        line((hasDefault && &leg == &widest ? "default: " : casesOf(leg)) + jump(leg));
      else
        line(casesOf(leg) + heading + " = 0; " + jump(leg) + describe(leg.first));
    line("}");
  }

  void steps(const Steps &list) {
    const llvm::SaveAndRestore guarded(isGuarded_);
    for (const Step &step : list) {
      if (const auto found = routes_.before.find(&step); found != routes_.before.end())
        dispatch(found->second);
      if (step.kind() == StepKind::Comment) {
        code_ += step.as<Statement>()->code;
        continue;
      }
      code_ += Code::origin(step.origin);
      if (routes_.waypoints.contains(&step))
        label(Code::note("No jump may pass or enter what follows, so a resume stops here first.") +
              waypoints_.at(&step) + ":");
      // A long list takes several lines, and each has a sentence.
      if (!step.as<Destroy>())
        code_ += noteOf(step);
      isGuarded_ |= step.as<TryGuard>() != nullptr;
      print(step, std::all_of(&step + 1, list.data() + list.size(),
                              [](const Step &later) { return later.kind() == StepKind::Comment; }));
    }
  }

  /// A label needs a statement after it, which one that `isLast` in its block lacks.
  void print(const Step &step, bool isLast) {
    if (step.kind() == StepKind::Label)
      label(step.as<Statement>()->code + (isLast ? ";" : ""));
    else if (const std::optional<Code> code = lineOf(step, machine_, words_))
      line(*code);
    else if (const auto *scope = step.as<Scope>())
      print(*scope);
    else if (const auto *suspension = step.as<Suspension>())
      print(*suspension, isLast);
    else if (const auto *expansion = step.as<Expansion>())
      print(*expansion);
    else if (const auto *maker = step.as<ElementMaker>())
      print(*maker);
    else
      print(*step.as<Destroy>());
  }

  Code destroying(llvm::ArrayRef<SlotId> slots, bool ifAlive) const {
    return names_.frame + "." + names_.alive + (ifAlive ? ".destroy_any(" : ".destroy(") +
           words_.listOf(machine_, slots,
                         ifAlive ? Vocabulary::Finding::Later : Vocabulary::Finding::Now) +
           ")";
  }

  void print(const Destroy &destroy) {
    for (llvm::ArrayRef<SlotId> rest = destroy.slots; !rest.empty();
         rest = rest.drop_front(std::min(rest.size(), listLength)))
      line(noteOf({Destroy{rest.take_front(listLength).vec(), destroy.ifAlive}}) +
           destroying(rest.take_front(listLength), destroy.ifAlive) + ";");
  }

  /// `rest` is what a `continue` goes on with.
  Code afterContinue(const Scope &loop, const Code &rest) const {
    return loop.leftByContinue.empty() ? rest
                                       : destroying(loop.leftByContinue, /*ifAlive=*/true) +
                                             (rest.empty() ? rest : ", " + rest);
  }

  Code headOf(const Scope &scope, const Scope::Arm &arm) const {
    const auto spaced = [](const Code &code) { return code.empty() ? code : " " + code; };
    if (scope.kind == Scope::Kind::Flagged)
      return "if (" + objectIn(*scope.flag) + ") ";
    if (scope.kind == Scope::Kind::Do)
      return "do ";
    if (scope.kind == Scope::Kind::While && scope.leftByContinue.empty())
      return "while (" + scope.test + ") ";
    if (scope.kind == Scope::Kind::While || scope.kind == Scope::Kind::For)
      return "for (" + (scope.init.empty() ? ";" : *lineOf(scope.init.front(), machine_, words_)) +
             spaced(scope.test) + ";" + spaced(afterContinue(scope, scope.next)) + ") ";
    return scope.isBraces() ? Code() : arm.head + " ";
  }

  void print(const Scope &scope) {
    for (const Scope::Arm &arm : scope.arms) {
      if (&arm != &scope.arms.front())
        code_ += Code::newLine() + Code::dedent() + "} ";
      open(headOf(scope, arm) + "{");
      steps(arm.steps);
    }
    close(scope.kind == Scope::Kind::Do ? "} while (" + afterContinue(scope, scope.test) + ");"
                                        : "}");
  }

  /// Inside a `try`, its guard is told that the objects are to live on.
  Code leaveWith(const Code &result, bool isComma = false) const {
    if (!isGuarded_)
      return "return " + result + ";";
    return "return " + names_.visit + ".park(" + (isComma ? "(" + result + ")" : result) + ");";
  }

  /// `unready` is the test of await_ready(), if that has not been made.
  void leave(const Suspension &suspension, const Code &unready) {
    const std::string suspended = words_.runtime("suspended");
    const Code unless = unready.empty() ? unready : "if (" + unready + ") ";
    const auto note = [&](const std::string &outcome) {
      return Code::note(
          (unready.empty() ? "" : "Unless `await_ready()` says that there is no need, ") +
          ("`await_suspend()` gets the coroutine's handle, and " + outcome) + " ([expr.await]).");
    };
    switch (suspension.kind) {
    case Suspension::Kind::Always:
      return line(Code::note("The awaiter is `std::suspend_always`, so control returns to whoever "
                             "resumed the coroutine ([expr.await]).") +
                  leaveWith(suspension.suspend.empty()
                                ? suspended
                                : words_.runtime("suspend_on(") + suspension.suspend + ")"));
    case Suspension::Kind::Void:
      return line(note("control returns to the resumer") + unless +
                  leaveWith(suspension.suspend + ", " + suspended, /*isComma=*/true));
    case Suspension::Kind::Bool:
      return line(note("says whether control returns to the resumer") + "if (" +
                  (unready.empty() ? unready : unready + " && ") + suspension.suspend + ") " +
                  leaveWith(suspended));
    case Suspension::Kind::Transfer:
      if (const Room *room = direct_.lookup(suspension.label))
        return line(note("names the callee, whose body `run()` calls. If that ends without "
                         "suspending, this one goes straight on") +
                    unless + "if (auto " + names_.next + " = " +
                    membersOf({machine_.number, room->slot}) + "run(" + suspension.suspend + ", " +
                    names_.frame + ")) " + leaveWith(names_.next));
      return line(note("names the coroutine that runs next") + unless +
                  leaveWith(words_.runtime("transfer_to(") + suspension.suspend + ")"));
    case Suspension::Kind::Any:
      return line(note("its result says what runs next") + unless + "if (auto " + names_.next +
                  " = " + words_.runtime("await_suspend(") + suspension.suspend + ", " +
                  coroutine_.names.frame + ")) " + leaveWith(names_.next));
    }
  }

  void setLabel(unsigned number, bool isAwaiterCalled = false) {
    code_ += Code::note("The label records that the coroutine is suspended at " +
                        std::to_string(number) + "." +
                        (isAwaiterCalled ? " It is set first: once `await_suspend()` runs, the "
                                           "frame may be resumed or destroyed."
                                         : ""));
    line(markOf(machine_, Mark::Suspend, number) + names_.frame +
         ".label = " + std::to_string(number) + ";");
  }
  void land(unsigned number, bool isLast) {
    code_ += markOf(machine_, Mark::Resume, number) +
             Code::note("A resume from state " + std::to_string(number) + " lands here.");
    label(names_.resumeLabel + std::to_string(number) + (isLast ? ":;" : ":"));
  }

  void print(const Suspension &suspension, bool isLast) {
    const Code unready = suspension.ready.empty() ? Code() : "!" + suspension.ready;
    // A loop whose awaiter is ready keeps its locals in registers.
    const bool isNested = !suspension.spills.empty() && !unready.empty();
    if (isNested)
      open(Code::note(
               "The coroutine suspends only if the awaiter has no result yet ([expr.await]).") +
           "if (" + unready + ") {");
    std::vector<Code> reloads;
    for (const SlotId id : suspension.spills) {
      const Slot &slot = machine_.slots[id];
      const Code field = objectIn({machine_.number, id});
      line(Code::note("`" + slot.variable + "` is saved, because the body is about to return.") +
           field + " = " + slot.variable + ";");
      // A parameter is read at the top of the body.
      if (slot.role != Slot::Role::Parameter)
        reloads.push_back(Code::note("`" + slot.variable + "` gets its value back.") +
                          slot.variable + " = " + field + ";");
    }
    setLabel(suspension.label, suspension.kind != Suspension::Kind::Always);
    leave(suspension, isNested ? Code() : unready);
    land(suspension.label, (isLast || isNested) && reloads.empty());
    for (const Code &reload : reloads)
      line(reload);
    if (isNested)
      close("}");
  }

  void print(const Expansion &expansion) {
    const Code run = membersOf({machine_.number, expansion.slot}) + "run(" + expansion.maker + ")";
    if (expansion.label == 0)
      return line(Code::note("The elements run in order.") + run + ";");
    setLabel(expansion.label);
    land(expansion.label, /*isLast=*/false);
    line(Code::note("The elements run in order, and any of them may suspend the coroutine.") +
         "if (auto " + names_.next + " = " + run + ") " +
         leaveWith(names_.next + (machine_.mayTransfer || machine_.result ? "" : ".why")));
  }

  void print(const ElementMaker &maker) {
    const Machine &element = coroutine_.numbered(maker.machine);
    open("auto " + maker.name + " = " + lambdaHead(maker.parameters) + " {");
    code_ += emitFrame(element, "", coroutine_.packing, options_, words_);
    line(Code::origin(element.origin) +
         Code::note("Each call runs one element from its own label to its next suspension.") +
         "return " + words_.runtime("make_element<", "expansion") + element.names.frameType + ">(" +
         emitResume(element, coroutine_, options_, words_) + ");");
    close("};");
  }

  const Machine &machine_, &coroutine_;
  const Machine::Names &names_;
  const Options &options_;
  const Vocabulary &words_;
  const Routes &routes_;
  llvm::DenseMap<const Step *, std::string> waypoints_;
  /// By label.
  llvm::DenseMap<unsigned, const Room *> direct_;
  llvm::StringMap<unsigned> counts_;
  /// Whether a TryGuard is in scope.
  bool isGuarded_ = false;
};

} // namespace

Code emitResume(const Machine &machine, const Machine &coroutine, const Options &options,
                const Vocabulary &words) {
  return ResumeWriter(machine, coroutine, options, words).write();
}

} // namespace decoro
