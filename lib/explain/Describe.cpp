//===- Describe.cpp - From machines to a report -----------------------------------------------===//
#include "explain/Describe.h"

#include "analysis/Flow.h"
#include "emit/Marks.h"
#include "emit/Vocabulary.h"
#include "explain/Conditions.h"
#include "explain/Macros.h"
#include "machine/Lives.h"
#include "source/Bytes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/GlobPattern.h"

using namespace clang;

namespace decoro::explain {
namespace {

/// An output, by lines.
struct Output {
  explicit Output(const Assembly &assembly) : origins(assembly.lines) {
    for (StringRef rest = assembly.text; !rest.empty();)
      texts.push_back(dropLineBreak(takeLine(rest)));
    for (const auto &[index, line] : llvm::enumerate(origins))
      for (const std::string &key : line.marks)
        marks[key].push_back(index);
  }

  std::optional<std::size_t> find(const std::string &key) const {
    const auto found = marks.find(key);
    return found == marks.end() ? std::nullopt : std::optional(found->second.front());
  }

  ArrayRef<LineOrigin> origins;
  std::vector<StringRef> texts;
  llvm::StringMap<std::vector<std::size_t>> marks;
};

/// A name is matched with any number of its scopes.
bool picks(StringRef pattern, StringRef title) {
  const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  for (; !title.empty(); title = title.split("::").second)
    if (title == pattern || (glob && glob->match(title)))
      return true;
  return false;
}

const char *nameOf(Slot::Role role) {
  switch (role) {
  case Slot::Role::Parameter:
  case Slot::Role::Pack:
    return "parameter";
  case Slot::Role::Variable:
    return "variable";
  case Slot::Role::Awaiter:
    return "awaiter";
  case Slot::Role::Temporary:
  case Slot::Role::Flag:
  case Slot::Role::Room:
    break;
  }
  return "temporary";
}

/// What tells overloads apart: `(int, const std::string &) const`.
std::string parametersOf(const FunctionDecl &function) {
  PrintingPolicy policy = function.getASTContext().getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  const auto types = llvm::map_range(function.parameters(), [&](const ParmVarDecl *parameter) {
    return parameter->getType().getAsString(policy);
  });
  std::string text = "(" + llvm::join(types, ", ") + ")";
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function);
      method && !method->getParent()->isLambda()) {
    text += method->isConst() ? " const" : "";
    if (method->getRefQualifier() != RQ_None)
      text += method->getRefQualifier() == RQ_LValue ? " &" : " &&";
  }
  return text;
}

class Describer {
public:
  Describer(const Coroutine &coroutine, const Machine &machine, const Source &source,
            const Output &output)
      : coroutine_(coroutine), machine_(machine), source_(source), output_(output),
        sources_(source.preprocessor().getSourceManager()), final_(machine.states.size() + 1) {}

  Entry run() {
    const PresumedLoc place = source_.place(machine_.origin);
    entry_.name = machine_.title;
    entry_.signature = machine_.title + parametersOf(*coroutine_.pattern);
    entry_.file = place.getFilename();
    entry_.line = place.getLine();
    entry_.column = place.getColumn();
    copySource();
    entry_.macros = macrosIn({machine_.begin, machine_.body.end}, source_);
    copyLowered();
    addMembers();
    addStates();
    addObjects();
    addCourses();
    return std::move(entry_);
  }

private:
  void copySource() {
    const SourceLocation close =
        sources_.getExpansionRange(source_.location(machine_.body.end - 1)).getEnd();
    SourceLocation open = sources_.getExpansionLoc(source_.location(machine_.begin));
    const auto [file, end] = sources_.getDecomposedLoc(close);
    if (sources_.getFileID(open) != file)
      open = sources_.getExpansionLoc(source_.location(machine_.body.begin));
    entry_.firstLine = sources_.getPresumedLineNumber(open);
    const StringRef whole = sources_.getBufferData(file);
    StringRef rest =
        whole.substr(sources_.getFileOffset(open) + 1 - sources_.getSpellingColumnNumber(open));
    rest.consume_front(byteOrderMark);
    while (!rest.empty() && rest.begin() <= whole.begin() + end)
      entry_.source.emplace_back(dropLineBreak(takeLine(rest)));
  }

  unsigned sourceLineOf(std::size_t index) const {
    const LineOrigin &origin = output_.origins[index];
    return origin.file == entry_.file && origin.line - entry_.firstLine < entry_.source.size()
               ? origin.line
               : 0;
  }

  void copyLowered() {
    first_ = *output_.find(keyOf(machine_, Mark::Begin));
    while (first_ > 0 && sourceLineOf(first_ - 1) != 0 &&
           sourceLineOf(first_ - 1) < sourceLineOf(first_))
      --first_;
    const std::size_t last = *output_.find(keyOf(machine_, Mark::End));
    for (std::size_t index = first_; index <= last; ++index)
      entry_.lowered.push_back(
          {output_.texts[index].str(), sourceLineOf(index), output_.origins[index].note});
  }

  std::optional<std::size_t> loweredLine(Mark what, std::size_t index = 0) const {
    const std::optional<std::size_t> line = output_.find(keyOf(machine_, what, index));
    return line ? std::optional(*line - first_) : std::nullopt;
  }

  void addBuiltIn(const char *name, const char *role, const char *reason, unsigned first,
                  unsigned last) {
    Member &member = entry_.members.emplace_back(Member{name, {}, role, {}, reason});
    llvm::append_range(member.alive, llvm::seq_inclusive(first, last));
  }

  void addMembers() {
    addBuiltIn(resumeEntry, "runtime", "resume() calls it, and done() asks whether it is null", 0,
               final_);
    addBuiltIn(destroyEntry, "runtime", "destroy() calls it", 0, final_);
    addBuiltIn(promiseName, "promise", "it lives as long as the frame, where any handle finds it",
               0, final_);
    addBuiltIn(labelName, "runtime", "it says which suspension the coroutine is at", 0, final_ - 1);
    if (machine_.publicity.isKnown)
      addBuiltIn(nestingName, "runtime",
                 "it says whether this frame lies in another, or was allocated", 0, final_);
    if (machine_.bits != 0)
      addBuiltIn(machine_.names.alive.c_str(), "runtime",
                 "it has a bit for each object that has to be destroyed", 0, final_ - 1);
    for (const auto &[id, slot] : llvm::enumerate(machine_.slots)) {
      if (slot.home == Slot::Home::Stack)
        continue;
      slots_[entry_.members.size()] = id;
      Member &member = entry_.members.emplace_back(Member{
          slot.name, slot.variable, nameOf(slot.role),
          slot.type.empty() ? "auto" : source_.text(spelled(slot.type, machine_)), slot.reason});
      if (slot.home == Slot::Home::Late)
        member.lateNumber = slot.lateNumber;
      if (!slot.origin.empty())
        member.line = source_.place(slot.origin.begin).getLine();
      for (const Labels labels : labelsAliveAt(machine_, slot))
        llvm::append_range(member.alive, llvm::seq_inclusive(labels.first, labels.last));
      // One with no destructor may have given its field away.
      if (member.role == "parameter" &&
          (!machine_.layout.parametersShare || slot.life.contains(machine_.body.end - 1)))
        member.alive.push_back(final_);
    }
    addBuiltIn(initialAwaiter, "awaiter", "the awaiter of initial_suspend() has state", 0, 0);
    addBuiltIn(finalAwaiter, "awaiter", "the awaiter of final_suspend() has state", final_, final_);
    addBuiltIn(closureName, "runtime",
               "the body reaches `this`, or a lambda's captures, through it", 0, final_ - 1);
  }

  void addState(std::string kind, std::string expression, TokenIndex token, Mark suspension) {
    const std::size_t label = entry_.states.size();
    const PresumedLoc place = source_.place(token);
    State &state = entry_.states.emplace_back(
        State{std::move(kind), std::move(expression), place.getLine(), place.getColumn()});
    state.suspendsAt = loweredLine(suspension, suspension == Mark::Suspend ? label : 0);
    state.resumesAt = loweredLine(Mark::Resume, label);
  }

  void addStates() {
    addState("initial", "co_await promise.initial_suspend()", machine_.origin, Mark::Start);
    for (const decoro::State &state : machine_.states) {
      addState(source_.kind(state.expression.begin) == tok::kw_co_yield ? "yield" : "await",
               source_.text(state.expression), state.expression.begin, Mark::Suspend);
      entry_.states.back().nesting = state.nesting;
    }
    addState("final", "co_await promise.final_suspend()", machine_.body.end - 1, Mark::End);
    findPacks(machine_.steps);
  }

  void addObjects() {
    const auto at = [this](unsigned state) -> Snapshot & { return entry_.states[state].any; };
    const Conditions conditions(machine_);
    at(0).destroys = {initialAwaiter};
    at(final_).destroys = {finalAwaiter};
    std::vector<llvm::DenseSet<SlotId>> owned(final_);
    for (const decoro::State &state : machine_.states)
      for (const SlotId id : aliveAt(machine_, state))
        if (owned[state.label].insert(id); machine_.slots[id].home != Slot::Home::Stack &&
                                           conditions.of(id, state.label) != Built::No)
          at(state.label).destroys.push_back(machine_.slots[id].name);

    for (auto [index, member] : llvm::enumerate(entry_.members)) {
      const auto slot = slots_.find(index);
      if (slot != slots_.end())
        std::erase_if(member.alive, [&](unsigned state) {
          return conditions.of(slot->second, state) == Built::No;
        });
      if (member.role == "runtime" || member.role == "promise")
        continue;
      for (const unsigned state : member.alive) {
        at(state).alive.push_back(member.name);
        if (slot == slots_.end())
          continue;
        if (conditions.of(slot->second, state) == Built::Maybe)
          at(state).conditional.push_back(member.name);
        if (machine_.slots[slot->second].needsDestruction && !owned[state].contains(slot->second))
          at(state).incomplete.push_back(member.name);
      }
    }

    for (unsigned state = 0; state <= final_; ++state) {
      at(state).state = state;
      at(state).next = machine_.graph.successorsOf(state);
      at(state).destroys.emplace_back(promiseName);
      for (const Member &member : llvm::reverse(entry_.members))
        if (member.role == "parameter" && llvm::binary_search(member.alive, state))
          at(state).destroys.push_back(member.name);
    }
  }

  void addCourses() {
    for (const FunctionDecl *instance : coroutine_.instances) {
      const Graph graph = traceInstance(*instance, machine_.states, packs_, source_);
      Course &course = entry_.courses.emplace_back();
      course.name = titleOf(*instance, /*withTemplateArguments=*/true);
      for (unsigned state = 0; state <= final_; ++state)
        if (state == final_ || !graph.edges[state].empty())
          course.next[state] = graph.successorsOf(state);
    }
  }

  void findPacks(const Steps &steps) {
    for (const Step &step : steps)
      if (const auto *scope = step.as<Scope>()) {
        for (const Scope::Arm &arm : scope->arms)
          findPacks(arm.steps);
      } else if (const auto *expansion = step.as<Expansion>(); expansion && expansion->label != 0) {
        packs_.push_back(machine_.states[expansion->label - 1]);
        entry_.states[expansion->label].kind = "pack";
        entry_.states[expansion->label].expression += "...";
      }
  }

  const Coroutine &coroutine_;
  const Machine &machine_;
  const Source &source_;
  const Output &output_;
  const SourceManager &sources_;
  const unsigned final_;                ///< The index of the final state.
  std::size_t first_ = 0;               ///< The line of the output at which the coroutine starts.
  std::map<std::size_t, SlotId> slots_; ///< By the index of a member.
  std::vector<decoro::State> packs_;
  Entry entry_;
};

} // namespace

llvm::Expected<Report> describe(ArrayRef<Coroutine> coroutines, ArrayRef<Machine> machines,
                                const Source &source, ArrayRef<std::string> names,
                                const Assembly &shown, const Assembly &compiled) {
  for (const std::string &name : names)
    if (llvm::none_of(machines, [&](const Machine &m) { return picks(name, m.title); }))
      return llvm::createStringError("no coroutine is named '" + name + "'");

  const SourceManager &sources = source.preprocessor().getSourceManager();
  const Output output(shown), measured(compiled);
  Report report;
  report.input = sources.getBufferName(sources.getLocForStartOfFile(sources.getMainFileID()));
  for (const auto &[coroutine, machine] : llvm::zip(coroutines, machines)) {
    const StringRef title = machine.title;
    const bool isPicked =
        names.empty() ? !sources.isInSystemHeader(source.location(machine.origin))
                      : llvm::any_of(names, [title](StringRef name) { return picks(name, title); });
    // A lambda in an operand that is never evaluated may have left no text.
    if (!isPicked || !output.find(keyOf(machine, Mark::Begin)))
      continue;
    for (const std::size_t index : measured.marks.lookup(keyOf(machine, Mark::Frame)))
      report.frames[index + 1] = report.coroutines.size();
    report.coroutines.push_back(Describer(coroutine, machine, source, output).run());
  }
  return report;
}

} // namespace decoro::explain
