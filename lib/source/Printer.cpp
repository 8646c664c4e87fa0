//===- Printer.cpp - Prints the user's tokens with the edits applied --------------------------===//
#include "source/Printer.h"

#include "source/Bytes.h"
#include "source/Placement.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <tuple>
#include <utility>

using namespace clang;

namespace decoro {
namespace {

/// Removes the first word, literal or other byte from generated text, and returns it.
StringRef takeLexeme(StringRef &text) {
  size_t size = std::max<size_t>(text.take_while(isIdentifierByte).size(), 1);
  if (text.front() == '"') {
    while (size < text.size() && text[size] != '"')
      size += text[size] == '\\' ? 2 : 1;
    ++size;
  }
  const StringRef lexeme = text.take_front(size);
  text = text.substr(size);
  return lexeme;
}

} // namespace

Printer::Printer(const Source &source, const Edits &edits, const Checks &checks, Writer &writer)
    : source_(source), transcript_(source.transcript()),
      sources_(source.preprocessor().getSourceManager()), writer_(writer),
      replay_(transcript_, checks, writer) {
  for (const Edit &edit : edits)
    edits_.push_back(&edit);
  // Insertions at one place keep their order. Of two edits of one range, the later is the outer.
  llvm::sort(edits_, [](const Edit *a, const Edit *b) {
    if (a->range == b->range)
      return a->range.empty() ? a < b : a > b;
    return std::tuple(a->range.begin, !a->range.empty(), b->range.end) <
           std::tuple(b->range.begin, !b->range.empty(), a->range.end);
  });
}

std::vector<Passage> Printer::passages() const {
  std::vector<Passage> passages;
  for (const Edit *edit : edits_) {
    TokenRange range{edit->range.begin, std::max(edit->range.end, edit->range.begin + 1)};
    if (const MacroCall *call = transcript_.callOf(range.begin))
      range.begin = call->tokens.begin;
    if (const MacroCall *call = transcript_.callOf(range.end - 1))
      range.end = call->tokens.end;
    if (!passages.empty() && range.begin < passages.back().tokens.end)
      passages.back().tokens.end = std::max(passages.back().tokens.end, range.end);
    else
      passages.push_back({range, {}, {}});
  }
  for (Passage &passage : passages) {
    passage.begin = beginOf(source_, passage.tokens.begin);
    passage.end = endOf(source_, passage.tokens.end - 1);
    const MacroCall *first = transcript_.callOf(passage.tokens.begin);
    const MacroCall *last = transcript_.callOf(passage.tokens.end - 1);
    passage.firstEvent = first ? first->firstEvent : transcript_.eventAfter(passage.tokens.begin);
    passage.endEvent = last ? last->endEvent : transcript_.eventAfter(passage.tokens.end - 1);
  }
  return passages;
}

void Printer::print(const Passage &passage) {
  replay_.skipTo(passage.firstEvent);
  writer_.setIndentation(lineIndentation(sources_, passage.begin));
  isAdjacent_ = false;
  copy(passage.tokens);
  replay_.catchUp(passage.endEvent);
  balanceConditionals(passage.firstEvent, passage.endEvent);
  keepApart(StringRef(sources_.getCharacterData(passage.end), 1));
}

/// A passage may hold the `#endif` of an `#if` that is copied before it, or the reverse.
void Printer::balanceConditionals(EventIndex first, EventIndex end) {
  unsigned open = 0;
  for (const Event &event : ArrayRef(transcript_.events).slice(first, end - first)) {
    if (event.kind == Event::Kind::If) {
      ++open;
    } else if (event.kind == Event::Kind::EndIf && open > 0) {
      --open;
    } else if (event.kind == Event::Kind::EndIf) {
      writer_.directive("#endif");
      writer_.forgetPosition();
    }
  }
  for (; open > 0; --open)
    writer_.directive("#if 1");
}

ArrayRef<const Edit *> Printer::editsFrom(TokenIndex token) const {
  const auto first =
      llvm::partition_point(edits_, [&](const Edit *edit) { return edit->range.begin < token; });
  return ArrayRef(edits_).drop_front(static_cast<size_t>(first - edits_.begin()));
}

void Printer::printEdit(const Edit &edit, const Cursor &cursor) {
  const llvm::SaveAndRestore outerContext(context_);
  const int outerIndentation = writer_.indentation();
  context_.origin = sources_.getFileLoc(source_.location(edit.range.begin));
  context_.runs = true;
  writer_.setIndentation(writer_.lineIndentation());
  if (edit.isBody) {
    if (const std::optional<BlockStyle> style = styleOfBlock(source_, edit.range)) {
      writer_.setIndentation(std::max(style->column + cursor.shift, cursor.margin));
      context_.step = style->step;
    }
  }

  active_.insert(&edit);
  isAdjacent_ = false;
  printCode(edit.code);
  isAdjacent_ = false;
  active_.erase(&edit);
  writer_.setIndentation(outerIndentation);
}

void Printer::printCode(const Code &code) {
  std::string text; // A word may be made of several pieces.
  for (const Code::Piece &piece : code.pieces()) {
    if (piece.kind != Code::Kind::Text && piece.kind != Code::Kind::Name)
      printText(std::exchange(text, {}));
    switch (piece.kind) {
    case Code::Kind::Text:
    case Code::Kind::Name:
      text += piece.text;
      break;
    case Code::Kind::Term:
      llvm::report_fatal_error("the emitter has left a term unspelled");
    case Code::Kind::Tokens:
      copy(piece.range);
      break;
    case Code::Kind::Trivia:
      printTrivia(piece.range.begin);
      break;
    case Code::Kind::NewLine:
      writer_.endLine();
      break;
    case Code::Kind::Blank:
      writer_.endLine(1);
      break;
    case Code::Kind::Indent:
      writer_.setIndentation(writer_.indentation() + context_.step);
      break;
    case Code::Kind::Dedent:
      writer_.setIndentation(writer_.indentation() - context_.step);
      break;
    case Code::Kind::Origin:
      context_.origin = sources_.getFileLoc(source_.location(piece.range.begin));
      context_.runs = true;
      break;
    case Code::Kind::Unplaced:
      context_.runs = false;
      break;
    case Code::Kind::Comment:
      writer_.generated("  // " + piece.text, context_.origin, context_.runs);
      writer_.endLine();
      break;
    case Code::Kind::Note:
      writer_.note(piece.text);
      break;
    case Code::Kind::Mark:
      writer_.mark(piece.text);
      break;
    }
  }
  printText(text);
}

void Printer::printText(StringRef text) {
  if (text.empty())
    return;
  const IdentifierTable &identifiers = source_.preprocessor().getIdentifierTable();
  for (StringRef rest = text; !rest.empty();) {
    const StringRef word = takeLexeme(rest);
    if (!isIdentifierByte(word.front()) || word.starts_with("DECORO_") || word.starts_with("__"))
      continue;
    if (const auto found = identifiers.find(word); found != identifiers.end())
      replay_.protect(found->second, rest.ltrim().empty() || rest.ltrim().starts_with("("));
  }
  // In generated text a `>` after a `>` closes a second template argument list.
  if (!(writer_.line().ends_with(">") && text.starts_with(">")))
    keepApart(text);
  writer_.generated(text, context_.origin, context_.runs);
  replay_.noteWords();
  isAdjacent_ = false;
}

void Printer::printTrivia(TokenIndex token) {
  if (token == 0)
    return;
  const int indentation = writer_.indentation();
  const SourceLocation next = beginOf(source_, token);
  Cursor cursor{indentation - lineIndentation(sources_, next), indentation,
                endOf(source_, token - 1)};
  // The comments before a `}` line up with the statements, as does this piece.
  if (source_.kind(token) == tok::r_brace)
    cursor.shift -= context_.step;
  copyEvents(token, cursor, /*withLoopPragmas=*/false);
  moveTo(next, cursor);
  writer_.setIndentation(indentation);
  isAdjacent_ = false;
}

void Printer::copy(TokenRange range) {
  const int indentation = writer_.indentation();
  const int margin = writer_.lineIndentation();
  Cursor cursor{margin - lineIndentation(sources_, beginOf(source_, range.begin)), margin, {}};
  if (active_.empty())
    cursor.margin = 0;

  const MacroCall *call = transcript_.callOf(range.begin);
  const bool startsCall = call && call->tokens.begin == range.begin;
  const EventIndex end = startsCall ? call->firstEvent : transcript_.eventAfter(range.begin);
  if (writer_.atStatement())
    replay_.writePragmas(end);
  if (writer_.line().empty() && !active_.empty())
    for (EventIndex event = transcript_.eventBefore(range.begin); event < end; ++event)
      if (transcript_.events[event].kind == Event::Kind::LoopPragma)
        replay_.writeLoopPragma(event);

  for (TokenIndex token = range.begin; token < range.end;) {
    if (token > range.begin) {
      copyEvents(token, cursor, /*withLoopPragmas=*/true);
      moveToToken(token, cursor);
    }
    token = copyNext(token, range.end, cursor);
  }
  writer_.setIndentation(indentation);
  isAdjacent_ = false;
}

/// Prints the edit, macro call or token that starts at `token`, and returns where it ends.
TokenIndex Printer::copyNext(TokenIndex token, TokenIndex end, Cursor &cursor) {
  const ArrayRef<const Edit *> later = editsFrom(token);
  const ArrayRef<const Edit *> here =
      later.take_while([&](const Edit *edit) { return edit->range.begin == token; });
  // An insertion comes before an edit of the same token, and so is not part of it.
  const bool inserted = llvm::any_of(here, [&](const Edit *edit) { return active_.count(edit); });
  for (const Edit *edit : here) {
    if (edit->range.empty() ? inserted : edit->range.end > end || active_.contains(edit))
      continue;
    printEdit(*edit, cursor);
    if (!edit->range.empty()) {
      cursor.end = endOf(source_, edit->range.end - 1);
      return edit->range.end;
    }
  }

  const ArrayRef<const Edit *> next = later.drop_front(here.size());
  const TokenRange unedited{token, next.empty() ? end : std::min(end, next.front()->range.begin)};
  if (const MacroCall *call = transcript_.callOf(token); call && call->tokens.begin == token) {
    if (unedited.contains(call->tokens) && copyCall(*call, cursor))
      return call->tokens.end;
    if (writer_.atStatement())
      replay_.writePragmas(transcript_.eventAfter(token));
  }
  if (const std::optional<MacroCall> call = callInArgument(source_, unedited))
    if (copyCall(*call, cursor))
      return call->tokens.end;
  copyToken(token, token + 1 == unedited.end);
  cursor.end = endOf(source_, token);
  return token + 1;
}

bool Printer::copyCall(const MacroCall &call, Cursor &cursor) {
  cursor.end = pastToken(source_, call.spelled.getEnd());
  if (!replay_.admit(call))
    return false;
  const StringRef text = textOf(source_, call);
  keepApart(text);
  writer_.code(text, call.spelled.getBegin(), cursor.shift);
  replay_.noteCall();
  return true;
}

void Printer::copyToken(TokenIndex token, bool endsCopy) {
  const MacroCall *call = transcript_.callOf(token);
  const bool continues = call && call->tokens.begin != token && lastCopied_ + 1 == token;
  lastCopied_ = token;
  if (call)
    expanded_.insert(call);
  if (const IdentifierInfo *word = transcript_.tokens[token].identifier)
    replay_.protect(word, endsCopy || source_.kind(token + 1) == tok::l_paren);
  const std::string text = source_.spelling(token);
  keepApart(text);
  const SourceLocation location = sources_.getFileLoc(source_.location(token));
  // Neither closing punctuation nor an argument in mid-expansion is worth a line of its own.
  const bool closes =
      llvm::is_contained({tok::semi, tok::comma, tok::r_paren, tok::r_square}, source_.kind(token));
  const bool isArgument = call && location != call->spelled.getBegin();
  if ((closes || (isArgument && continues)) && !hasLineBreak(text))
    writer_.generated(text, location, /*runs=*/true);
  else
    writer_.code(text, location, 0);
  replay_.noteWords();
}

/// Prints what lies between `token` and the token before it.
void Printer::copyEvents(TokenIndex token, Cursor &cursor, bool withLoopPragmas) {
  for (const Event &comment : commentsInCall(source_, token))
    copyComment(comment, cursor);

  const MacroCall *next = transcript_.callOf(token);
  const EventIndex end =
      next && next->tokens.begin == token ? next->firstEvent : transcript_.eventAfter(token);
  for (EventIndex index = transcript_.eventBefore(token); index < end; ++index) {
    const Event &event = transcript_.events[index];
    const MacroCall *call = event.inCall ? &transcript_.callOfEvent(index) : nullptr;
    if (call && call->tokens.empty() && index == call->firstEvent &&
        !isInDirective(sources_, call->spelled.getBegin())) {
      moveTo(call->spelled.getBegin(), cursor);
      if (copyCall(*call, cursor)) {
        index = call->endEvent - 1;
        continue;
      }
    }
    if (event.kind == Event::Kind::Comment) {
      if (!call && !isInDirective(sources_, event.location))
        copyComment(event, cursor);
    } else if (event.kind == Event::Kind::LoopPragma) {
      if (withLoopPragmas)
        replay_.writeLoopPragma(index);
    } else if (event.kind == Event::Kind::Pragma || event.kind == Event::Kind::If ||
               event.changesMacro()) {
      replay_.write(index);
    }
  }
}

void Printer::copyComment(const Event &comment, Cursor &cursor) {
  const std::optional<StringRef> gap = textBetween(sources_, cursor.end, comment.location);
  if (gap && !hasLineBreak(*gap) && writer_.line().empty()) {
    writer_.trailingComment(comment.text, comment.location, cursor.shift);
  } else {
    moveTo(comment.location, cursor);
    keepApart(comment.text);
    writer_.comment(comment.text, comment.location, cursor.shift);
  }
  cursor.end = comment.location.getLocWithOffset(static_cast<int>(comment.text.size()));
}

/// Prints the white space that leads from the last text copied to `location`.
void Printer::moveTo(SourceLocation location, Cursor &cursor) {
  const std::optional<StringRef> gap = textBetween(sources_, cursor.end, location);
  isAdjacent_ = isAdjacent_ && gap && gap->empty();
  if (!gap)
    return;
  if (!hasLineBreak(*gap)) {
    writer_.space(gap->ltrim(blanks).empty() ? *gap : " ");
    return;
  }
  writer_.endLine(countEmptyLines(*gap));
  writer_.setIndentation(
      std::max(lineIndentation(sources_, location) + cursor.shift, cursor.margin));
}

void Printer::moveToToken(TokenIndex token, Cursor &cursor) {
  const SourceLocation location = beginOf(source_, token);
  const std::optional<StringRef> gap = textBetween(sources_, cursor.end, location);
  const MacroCall *call = transcript_.callOf(token);
  const bool isInsideCall = call && call->tokens.begin != token;
  // Inside an expansion, what lies between two arguments in the file says nothing about the text.
  if (gap && (!isInsideCall || gap->trim().empty())) {
    moveTo(location, cursor);
  } else if (transcript_.tokens[token].spaceBefore) {
    writer_.space();
  }
  if (call || source_.location(token - 1).isMacroID() || !gap)
    isAdjacent_ = isAdjacent_ && isInsideCall && gap && gap->empty();
}

/// Keeps the text to come from forming one token with the text before it.
void Printer::keepApart(StringRef next) {
  if (!std::exchange(isAdjacent_, true) && wouldGlue(writer_.line(), next))
    writer_.space();
}

} // namespace decoro
