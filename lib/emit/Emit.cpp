//===- Emit.cpp - From a machine to C++ -----------------------------------===//
//
// Decides nothing. Every body comes out as a frame struct, a lambda that resumes it, and a call
// that starts it.
//
//===----------------------------------------------------------------------===//

#include "emit/Emit.h"

#include "emit/Lambdas.h"
#include "emit/Marks.h"
#include "emit/Metadata.h"
#include "emit/Route.h"
#include "lower/Builder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace decoro {
namespace {

using Kind = Statement::Kind;

std::string sentenceOf(std::string clause) {
  if (!clause.empty())
    clause[0] = llvm::toUpper(clause[0]);
  return clause + ".";
}

class Emitter {
public:
  Emitter(const Machine &machine, const Options &options, Packing packing)
      : machine_(machine), names_(machine.names), options_(options), packing_(packing),
        routes_(route(machine.steps)), visits_(machine.usesVisit || machine.result) {}

  Code coroutine() {
    const Code resume = capture([this] { lambda("auto " + names_.resume + " = ", ";"); });
    open(mark(Mark::Begin) + "{");
    code_ += Code::unplaced();
    if (machine_.takesPragmas)
      line(Code::note("Turns off the warnings that only generated code would earn.") +
           "DECORO_BEGIN");
    frameStruct(machine_.variesByUnit ? fingerprint(resume) : "");
    code_ += withLambdaAttributes(resume, machine_.attributes);
    std::vector<std::string> fields{names_.frameType};
    std::vector<std::string> arguments{names_.resume};
    llvm::append_range(fields, machine_.copies);
    llvm::append_range(arguments, machine_.arguments);
    code_ += Code::origin(machine_.origin);
    code_ += Code::note(
        "Allocates the frame, copies the parameters into it, builds the promise, "
        "gets the return object and awaits initial_suspend() ([dcl.fct.def.coroutine]).");
    line(mark(Mark::Start) + "return " + names_.runtime + "start<" + llvm::join(fields, ", ") +
         ">(" + llvm::join(arguments, ", ") + ");");
    code_ += Code::unplaced();
    if (machine_.takesPragmas)
      line("DECORO_END");
    code_ += Code::origin(machine_.body.end - 1) + Code::dedent() + mark(Mark::End) + "}";
    return std::move(code_);
  }

  Code part() {
    frameStruct("");
    lambda("return " + names_.runtime + "make_part<" + names_.frameType + ">(", ");");
    return std::move(code_);
  }

private:
  /// The machine of a pack's element has none: it is part of its coroutine's.
  Code mark(Mark what, std::size_t index = 0) const {
    return machine_.result ? Code() : Code::mark(keyOf(machine_, what, index));
  }
  void line(const Code &text) {
    code_ += text;
    code_ += Code::newLine();
  }
  void open(const Code &text) {
    line(text);
    code_ += Code::indent();
  }
  void close(const Code &text) {
    code_ += Code::newLine() + Code::dedent();
    line(text);
  }
  void label(const Code &text) {
    code_ += Code::dedent();
    line(text);
    code_ += Code::indent();
  }
  Code capture(llvm::function_ref<void()> write) {
    Code outer = std::exchange(code_, {});
    write();
    return std::exchange(code_, std::move(outer));
  }

  /// Two translation units that lower a template differently must not share its frame's type: the
  /// linker would pair one's layout with the other's body.
  std::string fingerprint(const Code &resume) {
    std::string text;
    for (const Code &code : {capture([this] { frameStruct(""); }), resume})
      for (const Code::Piece &piece : code.pieces())
        if (piece.kind == Code::Kind::Text)
          text += piece.text;
    return "_" + llvm::utohexstr(llvm::xxh3_64bits(text) >> 32U, true, 8);
  }

  void field(SlotId id) {
    const Slot &slot = machine_.slots[id];
    code_ += Code::origin(slot.origin.empty() ? machine_.origin : slot.origin.begin);
    code_ += Code::unplaced();
    code_ += mark(Mark::Field, id) + Code::note(sentenceOf(slot.reason));
    const Code type = slot.role == Slot::Role::Pack ? slot.type : slotType(machine_, slot);
    const auto aligned = [](const Code &value) {
      return " __attribute__((__aligned__(" + value + ")))";
    };
    line(type + " " + slot.name +
         (packing_ == Packing::ByFlag ? aligned("alignof(" + type + ")") : Code()) +
         (slot.role == Slot::Role::Parameter && !slot.alignment.empty() ? aligned(slot.alignment)
                                                                        : Code()) +
         ";");
  }

  std::string labelType() const {
    return names_.standard + "uint" + std::to_string(machine_.layout.labelBytes * 8) + "_t";
  }

  Code base() const {
    if (machine_.declaresMembers)
      return machine_.base;
    return names_.runtime + "described<" + machine_.base + ", " + labelType() + ", " +
           std::to_string(machine_.lateSlots) + ", " + std::to_string(machine_.result.value_or(0)) +
           (options_.maxFrameSize != 0 ? ", " + std::to_string(options_.maxFrameSize) + "U>" : ">");
  }

  /// Where generic lambdas nest, GCC cannot convert an enumerator that has no fixed type.
  void constants() {
    if (options_.maxFrameSize != 0 && !machine_.result)
      line(Code::note("A larger frame is a compile error.") + "using size_limit = " +
           names_.runtime + "frame_limit<" + std::to_string(options_.maxFrameSize) + "U>;");
    if (machine_.inlinable != Inlinable::No)
      line(Code::note("The compiler may inline this generator where it is resumed.") +
           "enum : int { inlinable = " + names_.runtime +
           (machine_.inlinable == Inlinable::AsLeaf ? "as_leaf };" : "as_stage };"));
    if (machine_.lateSlots != 0)
      line(Code::note("The body adds this many slots, whose types cannot be named here.") +
           "enum : unsigned { late_slots = " + std::to_string(machine_.lateSlots) + " };");
    if (machine_.result)
      line(Code::note("The slot that holds the element's value.") +
           "enum : unsigned { result_slot = " + std::to_string(*machine_.result) + " };");
  }

  void frameStruct(const std::string &suffix) {
    for (const Code &declaration : machine_.preamble)
      line(declaration);
    if (packing_ != Packing::None)
      line(Code::note("The packing that is in force here is not meant for a frame.") +
           (packing_ == Packing::ByFlag ? "DECORO_UNPACK_DEFAULT" : "DECORO_UNPACK"));
    code_ += Code::note("The frame holds what must survive a suspension. Its base holds the "
                        "promise, and the two pointers that a coroutine_handle calls.");
    open(mark(Mark::Frame) + "struct " +
         (packing_ == Packing::ByFlag ? "DECORO_FRAME_ALIGNED " : "") + names_.frameType + suffix +
         " : " + base() + " {");
    if (machine_.declaresMembers)
      constants();
    const Layout &layout = machine_.layout;
    for (std::size_t i = 0; i <= layout.groups.size(); ++i) {
      if (i == layout.labelPosition && machine_.declaresMembers) {
        code_ += Code::origin(machine_.origin) + Code::unplaced();
        code_ += Code::note("Which suspension the coroutine is at. Zero is the start.");
        line(labelType() + " label;");
      }
      if (i == layout.groups.size())
        break;
      const bool shares = layout.groups[i].size() > 1;
      if (shares)
        open(Code::note("These are never alive together, so they share storage.") + "union {");
      for (const SlotId id : layout.groups[i])
        field(id);
      if (shares)
        close("};");
    }
    code_ += Code::origin(machine_.origin) + Code::unplaced();
    if (!machine_.result)
      line(Code::note("For debuggers: the line of each label, and the labels at which each "
                      "variable is alive. It takes no room.") +
           metadataOf(machine_));
    close("};");
    if (packing_ != Packing::None)
      line("DECORO_REPACK");
    if (!suffix.empty())
      line(Code::note("The suffix keeps apart two translation units that lower this differently.") +
           "using " + names_.frameType + " = " + names_.frameType + suffix + ";");
  }

  void lambda(const std::string &before, const std::string &after) {
    Code parameters = names_.frameType + " &" + names_.frame;
    if (visits_)
      parameters += ", " + names_.runtime + "visit " + names_.visit;
    if (!machine_.packParameter.empty())
      parameters += ", " + machine_.packParameter;
    code_ += Code::origin(machine_.origin);
    code_ += Code::note("Each call runs the body from the label to the next suspension.");
    open(before + "[&](" + parameters +
         (machine_.staysApart ? ") __attribute__((__noinline__)) -> " : ") -> ") + names_.runtime +
         (machine_.mayTransfer || machine_.result ? "next {" : "outcome {"));
    for (const Code &binding : machine_.bindings)
      line(binding);
    if (routes_.stops && !visits_)
      line(Code::note("Its label is the suspension that a resume is heading for, or else zero.") +
           names_.runtime + "visit " + names_.visit + "{" + names_.frame + ".label};");
    code_ += mark(Mark::Resume, 0);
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
      dispatch(found->second, &list == &machine_.steps);
    for (const Step &step : list) {
      if (const auto found = routes_.before.find(&step); found != routes_.before.end())
        dispatch(found->second, false);
      if (const auto *statement = std::get_if<Statement>(&step.what);
          statement && statement->kind == Kind::Comment) {
        code_ += statement->code;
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
      isLast_ = std::all_of(&step + 1, list.data() + list.size(), [](const Step &later) {
        const auto *statement = std::get_if<Statement>(&later.what);
        return statement && statement->kind == Kind::Comment;
      });
      std::visit([this](const auto &what) { print(what); }, step.what);
    }
  }

  void print(const Statement &statement) {
    if (statement.kind == Kind::Label)
      label(statement.code + (isLast_ ? ";" : ""));
    else
      line(statement.code);
  }

  void print(const Scope &scope) {
    for (const Scope::Arm &arm : scope.arms) {
      if (&arm != &scope.arms.front())
        code_ += Code::newLine() + Code::dedent() + "} ";
      open(arm.head + (arm.head.empty() ? "{" : " {"));
      steps(arm.steps);
    }
    close(scope.tail.empty() ? Code("}") : "} " + scope.tail);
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
           ", " + names_.root + ")) return " + names_.next + ";");
    else
      line("return " + (visits_ ? names_.visit + ".suspend();" : names_.runtime + "suspended;"));
    code_ += mark(Mark::Resume, suspension.label) + Code::note("A resume lands here.");
    const bool endsBlock = !visits_ && !routes_.stops && reloads.empty() && isLast_;
    label(names_.resumeLabel + number + (endsBlock ? ":;" : ":"));
    if (visits_)
      line(Code::note("destroy() comes this way too, and returns, so that each guard that it has "
                      "passed destroys its object ([dcl.fct.def.coroutine]).") +
           "if (!" + names_.visit + ".resume()) return " + names_.runtime + "done;");
    else if (routes_.stops)
      line(Code::note("The resume has arrived.") + names_.visit + ".label = 0;");
    for (const std::string &reload : reloads)
      line(Code::note("The local gets its value back.") + reload);
  }

  void print(const Expansion &expansion) {
    line(mark(Mark::Suspend, expansion.label) + mark(Mark::Resume, expansion.label) + "if (auto " +
         names_.next + " = " + expansion.runner + ".run(" + std::to_string(expansion.label) +
         ")) return " + names_.next + ";");
  }

  void print(const Part &part) {
    open("auto " + part.name + " = [&](" + part.parameters + ") {");
    code_ += Emitter(*part.machine, options_, packing_).part();
    close("};");
  }

  const Machine &machine_;
  const Machine::Names &names_;
  const Options &options_;
  const Packing packing_;
  const Routes routes_;
  /// Whether the body takes a decoro::visit, and so may be entered to destroy it.
  const bool visits_;
  llvm::DenseMap<const Step *, unsigned> waypoints_;
  /// Whether the step being printed ends its block, where a label needs a statement.
  bool isLast_ = false;
  Code code_;
};

} // namespace

Code emit(const Machine &machine, const Options &options) {
  return Emitter(machine, options, machine.packing).coroutine();
}

} // namespace decoro
