//===- Replay.cpp - The building compiler's preprocessor, as it reads the output --------------===//
#include "source/Replay.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <utility>

using namespace clang;

namespace decoro {

std::string hideMacro(StringRef name) {
  return ("#pragma push_macro(\"" + name + "\")\n#undef " + name).str();
}

std::string restoreMacro(StringRef name) { return ("#pragma pop_macro(\"" + name + "\")").str(); }

std::size_t Replay::Queue::countBefore(EventIndex event) const {
  return static_cast<std::size_t>(llvm::lower_bound(events, event) - events.begin());
}

ArrayRef<EventIndex> Replay::Queue::take(EventIndex event) {
  const std::size_t first = done;
  skip(event);
  return ArrayRef(events).slice(first, done - first);
}

Replay::Replay(const Transcript &transcript, const Checks &checks, Writer &writer)
    : transcript_(transcript), checks_(checks), writer_(writer) {
  llvm::append_range(conditionals_.events, llvm::make_first_range(checks));
  for (EventIndex index = 0; index < transcript.events.size(); ++index) {
    const Event &event = transcript.events[index];
    if (event.changesMacro())
      macros_.events.push_back(index);
    else if (event.kind == Event::Kind::Counter)
      counters_.events.push_back(index);
    else if (event.kind == Event::Kind::Pragma)
      pragmas_.events.push_back(index);
  }
}

void Replay::skipTo(EventIndex event) {
  for (Queue *queue : {&macros_, &conditionals_, &counters_, &pragmas_})
    queue->skip(event);
  lineWithCall_ = writer_.line().trim().empty() ? 0 : writer_.lineNumber();
}

void Replay::catchUp(EventIndex event) {
  restoreMacros();
  writeMacros(event);
  writeCounters(event);
  writePragmas(event);
}

void Replay::write(EventIndex event) {
  writeMacros(event + 1);
  if (transcript_.events[event].kind == Event::Kind::Pragma)
    writePragmas(event + 1);
}

void Replay::writePragmas(EventIndex event) {
  for (const EventIndex pragma : pragmas_.take(event))
    if (!pragmasInCopiedCalls_.contains(pragma))
      writeDirective(transcript_.events[pragma]);
}

void Replay::writeLoopPragma(EventIndex event) { writeDirective(transcript_.events[event]); }

bool Replay::admit(const MacroCall &call) {
  const std::size_t counter = counters_.countBefore(call.firstEvent);
  const bool counts = counters_.countBefore(call.endEvent) > counter;
  if (call.holdsDirective || macros_.countBefore(call.firstEvent) != macros_.done ||
      (counts && counter < counters_.done))
    return false;

  restoreMacros();
  if (counts) {
    writeCounters(call.firstEvent);
    counters_.skip(call.endEvent);
  }
  if (macros_.countBefore(call.endEvent) != macros_.done)
    writeChecks(call.firstEvent);
  macros_.skip(call.endEvent);
  for (std::size_t pragma = pragmas_.countBefore(call.firstEvent),
                   end = pragmas_.countBefore(call.endEvent);
       pragma < end; ++pragma)
    pragmasInCopiedCalls_.insert(pragmas_.events[pragma]);
  return true;
}

void Replay::protect(const IdentifierInfo *word, bool mayBeCalled) {
  if (!word->hadMacroDefinition())
    return;
  const MacroInfo *macro =
      transcript_.macroAt(word, macros_.done == 0 ? 0 : macros_.events[macros_.done - 1] + 1);
  if (!macro || (macro->isFunctionLike() && !mayBeCalled))
    return;
  // The C library has `#define stdout stdout`.
  if (macro->isObjectLike() && macro->getNumTokens() == 1 &&
      macro->tokens().front().getIdentifierInfo() == word)
    return;
  if (hidden_.insert(word))
    writeAbove(hideMacro(word->getName()), lineWithCall_);
  wordIsHidden_ = true;
}

void Replay::noteWords() {
  if (std::exchange(wordIsHidden_, false))
    lineWithHiddenWord_ = writer_.lineNumber();
}

void Replay::restoreMacros() {
  for (const IdentifierInfo *word : hidden_.takeVector())
    writeAbove(restoreMacro(word->getName()), lineWithHiddenWord_);
}

void Replay::writeMacros(EventIndex end) {
  for (const EventIndex event : macros_.take(end)) {
    writeChecks(event);
    writeDirective(transcript_.events[event]);
  }
  writeChecks(end);
}

void Replay::writeChecks(EventIndex end) {
  for (const EventIndex event : conditionals_.take(end)) {
    writer_.endLine();
    restoreMacros();
    writer_.directive(checks_.at(event));
  }
}

void Replay::writeCounters(EventIndex end) {
  const std::vector<StringRef> uses(counters_.take(end).size(), "__COUNTER__");
  if (!uses.empty())
    writer_.directive("#if " + llvm::join(uses, " + ") + " // as the expanded macros did\n#endif");
}

void Replay::writeDirective(const Event &event) {
  writer_.endLine();
  restoreMacros();
  const std::string text = event.text.str();
  if (event.kind == Event::Kind::Define)
    writer_.directive("#define " + text);
  else if (event.kind == Event::Kind::Undefine)
    writer_.directive("#undef " + text);
  else if (event.text.starts_with("clang")) // An `#if` that we resolved may have kept it from GCC.
    writer_.directive("#ifdef __clang__\n#pragma " + text + "\n#endif");
  else
    writer_.directive("#pragma " + text);
}

/// Keeps the line whole, unless the directive would change what is on it.
void Replay::writeAbove(const std::string &directive, std::size_t unlessLine) {
  if (writer_.lineNumber() <= unlessLine)
    writer_.endLine();
  writer_.directiveAbove(directive);
}

} // namespace decoro
