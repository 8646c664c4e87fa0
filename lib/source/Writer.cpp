//===- Writer.cpp - Output lines, each held to the source line that it stands for -------------===//
#include "source/Writer.h"

#include "source/Bytes.h"

#include "clang/Basic/SourceManager.h"

#include <algorithm>
#include <utility>

using namespace clang;

namespace decoro {
namespace {

std::string spaces(int columns) {
  std::string text;
  return text.append(static_cast<size_t>(std::max(columns, 0)), ' ');
}

} // namespace

Writer::Writer(const SourceManager &sources, const Options &options)
    : sources_(sources), options_(options) {
  StringRef main = sources.getBufferData(sources.getMainFileID());
  lineBreak_ = takeLine(main).ends_with("\r\n") ? "\r\n" : "\n";
}

void Writer::generated(StringRef text, SourceLocation origin, bool runs) {
  startLine();
  if (line_.hold == Hold::Free) {
    line_.place = placeOf(origin);
    if (runs && text.trim() != "{")
      line_.hold = Hold::Generated;
  }
  line_.text += text;
  if (!text.rtrim().empty())
    lastCode_ = text.rtrim().back();
}

void Writer::code(StringRef text, SourceLocation location, int shift) {
  holdTo(placeOf(location));
  // Moving a line would change a raw string, or a token with a splice in it.
  const bool isRigid = text.contains("R\"") || text.contains("\\\n") || text.contains("\\\r");
  append(text, isRigid ? 0 : shift);
  lastCode_ = text.back();
}

void Writer::comment(StringRef text, SourceLocation location, int shift) {
  startLine();
  if (line_.place.line == 0)
    line_.place = placeOf(location);
  append(text, shift);
  inLineComment_ = !text.starts_with("/*");
}

void Writer::trailingComment(StringRef text, SourceLocation location, int shift) {
  const bool wasEnded = ended_;
  const unsigned emptyLines = std::exchange(emptyLines_, 0);
  ended_ = false;
  space();
  comment(text, location, shift);
  if (wasEnded)
    endLine(emptyLines);
}

void Writer::verbatim(StringRef text, SourceLocation location) {
  const bool startsLine = sources_.getSpellingColumnNumber(location) == 1;
  if (inLineComment_ || startsLine)
    endLine();
  if (startsLine)
    flushEnded();
  // The rest of a line that a directive has ended for us.
  if (StringRef rest = text;
      !startsLine && line_.text.empty() && hasLineBreak(text) && takeLine(rest).trim().empty()) {
    location = location.getLocWithOffset(static_cast<int>(text.size() - rest.size()));
    text = rest;
  }
  // Leading empty lines need no `#line`.
  bool isHeld = false;
  while (!text.empty()) {
    const StringRef whole = takeLine(text);
    const StringRef content = dropLineBreak(whole);
    if (!isHeld && !content.ltrim(blanks).empty()) {
      if (line().empty())
        indentation_ = 0;
      holdTo(placeOf(location));
      isHeld = true;
    } else if (ended_ && content.size() == whole.size()) {
      flushEnded();
    }
    line_.text += content;
    location = location.getLocWithOffset(static_cast<int>(whole.size()));
    if (content.size() == whole.size())
      break;
    const StringRef lineBreak = whole.drop_front(content.size());
    if (isHeld) {
      continueLine(lineBreak, placeOf(location));
      position_ = line_.place;
    } else {
      flush(lineBreak);
    }
  }
  if (line_.text.empty())
    line_ = {};
}

void Writer::patch(StringRef text, SourceLocation location) {
  indentation_ = 0;
  generated(text, location, /*runs=*/!text.starts_with("//"));
}

void Writer::directive(StringRef text) {
  endLine();
  directiveAbove(text);
}

void Writer::directiveAbove(StringRef text) {
  if (line().empty() || line_.hold == Hold::Continued) {
    endLine();
    flushEnded();
  }
  while (!text.empty())
    put(dropLineBreak(takeLine(text)), lineBreak_);
}

void Writer::note(StringRef sentence) {
  if (!note_.empty())
    note_ += ' ';
  note_ += sentence;
}

void Writer::endLine(unsigned emptyLines) {
  if (!ended_ && StringRef(line_.text).ltrim(blanks).empty())
    line_ = {};
  ended_ = !line_.text.empty();
  emptyLines_ = std::max(emptyLines_, emptyLines);
}

int Writer::lineIndentation() const {
  return line().empty() ? indentation_ : indentationOf(line());
}

bool Writer::atStatement() const {
  return line().empty() && (lastCode_ == ';' || lastCode_ == '{');
}

Writer::Result Writer::finish() {
  endLine();
  flushEnded();
  return std::move(result_);
}

Writer::Place Writer::placeOf(SourceLocation location) const {
  const PresumedLoc presumed = sources_.getPresumedLoc(location);
  return presumed.isValid() ? Place{presumed.getFilename(), presumed.getLine()} : Place{};
}

/// Makes the line ready for more text.
void Writer::startLine() {
  if (inLineComment_)
    endLine();
  flushEnded();
  llvm::append_range(line_.marks, std::exchange(marks_, {}));
  const StringRef space = std::exchange(space_, {});
  if (!line_.text.empty()) {
    if (line_.text.back() != ' ')
      line_.text += space;
    return;
  }
  ++started_;
  line_.text = spaces(indentation_);
  line_.note = std::exchange(note_, {});
  if (options_.annotate && !line_.note.empty())
    put(line_.text + "// " + StringRef(line_.note).rtrim("\\ ").str(), lineBreak_);
}

/// Makes the line ready for the user's code from `place`, on a new line if this one is taken.
void Writer::holdTo(Place place) {
  const bool isTaken = (line_.hold == Hold::Exact && line_.place != place) ||
                       (line_.hold == Hold::Continued && position_ != place);
  if (isTaken && options_.lineDirectives)
    endLine();
  startLine();
  if (line_.hold == Hold::Free || line_.hold == Hold::Generated) {
    line_.hold = Hold::Exact;
    line_.place = place;
  }
}

void Writer::append(StringRef text, int shift) {
  while (true) {
    const StringRef whole = takeLine(text);
    const StringRef content = dropLineBreak(whole);
    line_.text += content;
    if (content.size() == whole.size())
      return;
    continueLine(whole.drop_front(content.size()), {line_.place.file, line_.place.line + 1});
    if (shift != 0) {
      line_.text = spaces(indentationOf(text) + shift);
      text = text.ltrim(blanks);
    }
  }
}

void Writer::continueLine(StringRef lineBreak, Place place) {
  flush(lineBreak);
  ++started_;
  line_.hold = Hold::Continued;
  line_.place = place;
}

void Writer::flush(StringRef lineBreak) {
  Line line = std::exchange(line_, {});
  const bool isHeld = line.hold == Hold::Generated || line.hold == Hold::Exact;
  if (options_.lineDirectives && isHeld && line.place.line != 0 && line.place != position_) {
    std::string directive = "#line " + std::to_string(line.place.line);
    if (line.place.file != position_.file)
      directive += ' ' + stringLiteral(line.place.file);
    put(directive, lineBreak_);
    position_ = line.place;
  }
  put(line.text, lineBreak,
      {line.place.file.str(), line.place.line, std::move(line.note), std::move(line.marks)});
  ended_ = inLineComment_ = false;
  space_ = {};
}

void Writer::flushEnded() {
  if (ended_) {
    line_.text.resize(StringRef(line_.text).rtrim(blanks).size());
    flush(lineBreak_);
  }
  for (; emptyLines_ > 0; --emptyLines_)
    put("", lineBreak_);
}

void Writer::put(StringRef text, StringRef lineBreak, LineOrigin origin) {
  result_.text += text;
  result_.text += lineBreak;
  result_.lines.push_back(std::move(origin));
  ++position_.line;
}

} // namespace decoro
