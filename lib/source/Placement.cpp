//===- Placement.cpp - Where expanded tokens stand in the user's files ------------------------===//
#include "source/Placement.h"

#include "source/Spelling.h"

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
