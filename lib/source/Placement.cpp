//===- Placement.cpp - Where expanded tokens stand in the user's files ------------------------===//
#include "source/Placement.h"

#include "source/Bytes.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace decoro {
namespace {

const SourceManager &sourcesOf(const Source &source) {
  return source.preprocessor().getSourceManager();
}

/// From the start of its line to `location`.
StringRef lineBefore(const SourceManager &sources, SourceLocation location) {
  const auto [file, offset] = sources.getDecomposedLoc(location);
  sources.getLineNumber(file, offset); // Lets the next call use the table of lines.
  const unsigned column = sources.getColumnNumber(file, offset);
  StringRef line = sources.getBufferData(file).take_front(offset).take_back(column - 1);
  line.consume_front(byteOrderMark);
  return line;
}

/// Where a token stood before each substitution of an argument that brought it to `location`.
SmallVector<SourceLocation> earlierLocations(const SourceManager &sources,
                                             SourceLocation location) {
  SmallVector<SourceLocation> earlier;
  while (sources.isMacroArgExpansion(location)) {
    location = sources.getImmediateSpellingLoc(location);
    if (location.isMacroID())
      earlier.push_back(location);
  }
  return earlier;
}

/// The end of the tokens from `within.begin` that are the whole result of the call at `name`.
std::optional<TokenIndex> endOfResult(const Source &source, SourceLocation name,
                                      TokenRange within) {
  const SourceManager &sources = sourcesOf(source);
  for (TokenIndex token = within.begin; token < within.end; ++token) {
    const SmallVector<SourceLocation> earlier = earlierLocations(sources, source.location(token));
    const SourceLocation *inResult = llvm::find_if(
        earlier, [&](SourceLocation at) { return sources.getExpansionLoc(at) == name; });
    if (inResult == earlier.end() ||
        (token == within.begin && !source.preprocessor().isAtStartOfMacroExpansion(*inResult)))
      break;
    if (source.preprocessor().isAtEndOfMacroExpansion(*inResult))
      return token + 1;
  }
  return std::nullopt;
}

/// Whether `inner` may be what uses `__COUNTER__` or gives a pragma.
bool hasEffects(const Transcript &transcript, const MacroCall &outer, const MacroCall &inner) {
  for (EventIndex index = outer.ownEvent; index < outer.endEvent; ++index) {
    const Event &event = transcript.events[index];
    if (event.kind == Event::Kind::Counter
            ? inner.spelled.fullyContains(event.location)
            : event.kind != Event::Kind::Call && inner.tokens.begin <= event.before &&
                  event.before <= inner.tokens.end)
      return true;
  }
  return false;
}

} // namespace

SourceLocation beginOf(const Source &source, TokenIndex token) {
  const MacroCall *call = source.transcript().callOf(token);
  if (call && call->tokens.begin == token)
    return call->spelled.getBegin();
  return sourcesOf(source).getFileLoc(source.location(token));
}

SourceLocation endOf(const Source &source, TokenIndex token) {
  const MacroCall *call = source.transcript().callOf(token);
  if (call && call->tokens.end == token + 1)
    return pastToken(source, call->spelled.getEnd());
  const SourceManager &sources = sourcesOf(source);
  const SourceLocation written = sources.getFileLoc(source.location(token));
  return written == sources.getSpellingLoc(source.location(token)) ? pastToken(source, written)
                                                                   : SourceLocation();
}

SourceLocation pastToken(const Source &source, SourceLocation location) {
  return source.preprocessor().getLocForEndOfToken(location);
}

StringRef textOf(const Source &source, const MacroCall &call) {
  return textBetween(sourcesOf(source), call.spelled.getBegin(),
                     pastToken(source, call.spelled.getEnd()))
      .value_or("");
}

std::optional<StringRef> textBetween(const SourceManager &sources, SourceLocation begin,
                                     SourceLocation end) {
  if (begin.isInvalid() || end < begin || !sources.isWrittenInSameFile(begin, end))
    return std::nullopt;
  return StringRef(sources.getCharacterData(begin), end.getRawEncoding() - begin.getRawEncoding());
}

ArrayRef<Event> commentsInCall(const Source &source, TokenIndex token) {
  const Transcript &transcript = source.transcript();
  const MacroCall *call = transcript.callOf(token);
  if (!call || call->tokens.begin == token || call->firstEvent == call->ownEvent)
    return {};
  // The comments go with the token that follows them in the file, with only blanks in between.
  const SourceManager &sources = sourcesOf(source);
  SourceLocation next = beginOf(source, token);
  if (next <= beginOf(source, token - 1))
    return {};
  const Event *first = &transcript.events[call->firstEvent];
  const Event *end =
      std::partition_point(first, &transcript.events[call->ownEvent],
                           [&](const Event &event) { return event.location < next; });
  const Event *begin = end;
  for (; begin != first && begin[-1].kind == Event::Kind::Comment; next = (--begin)->location) {
    const StringRef text = textBetween(sources, begin[-1].location, next).value_or("");
    if (!text.substr(begin[-1].text.size()).ltrim().empty())
      break;
  }
  return {begin, end};
}

std::optional<MacroCall> callInArgument(const Source &source, TokenRange within) {
  const SourceManager &sources = sourcesOf(source);
  const MacroCall *outer = source.transcript().callOf(within.begin);
  if (!outer || outer->holdsDirective)
    return std::nullopt;
  // An argument is expanded before it is substituted, so a call in it is an expansion of its own.
  for (const SourceLocation earlier : earlierLocations(sources, source.location(within.begin))) {
    const SourceRange spelled = sources.getExpansionRange(earlier).getAsRange();
    if (spelled.getBegin() == outer->spelled.getBegin())
      continue;
    if (const std::optional<TokenIndex> end = endOfResult(source, spelled.getBegin(), within)) {
      const EventIndex at = outer->firstEvent;
      const MacroCall inner{spelled, {within.begin, *end}, at, at, at};
      if (!hasEffects(source.transcript(), *outer, inner))
        return inner;
    }
  }
  return std::nullopt;
}

int lineIndentation(const SourceManager &sources, SourceLocation location) {
  return indentationOf(lineBefore(sources, location));
}

bool isInDirective(const SourceManager &sources, SourceLocation location) {
  const auto [file, offset] = sources.getDecomposedLoc(location);
  const StringRef buffer = sources.getBufferData(file);
  StringRef line = lineBefore(sources, location);
  for (StringRef above = buffer.take_front(offset - line.size()); endsInSplice(above);
       above = above.drop_back(line.size())) {
    above = dropLineBreak(above);
    line = lastLine(above);
  }
  line = line.ltrim(blanks);
  return line.starts_with("#") || line.starts_with("%:");
}

std::optional<BlockStyle> styleOfBlock(const Source &source, TokenRange block) {
  const SourceManager &sources = sourcesOf(source);
  if (block.end - block.begin < 3)
    return std::nullopt;
  const StringRef closing = lineBefore(sources, beginOf(source, block.end - 1));
  if (!closing.ltrim(blanks).empty())
    return std::nullopt;
  const int column = indentationOf(closing);
  const int step = lineIndentation(sources, beginOf(source, block.begin + 1)) - column;
  constexpr int widestStep = 8;
  return BlockStyle{column, step >= 2 && step <= widestStep ? step : 2};
}

} // namespace decoro
