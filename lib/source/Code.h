//===- Code.h - Output text, as a mix of generated text and the user's tokens -----------------===//
//
// Code names the user's text by position and never holds a copy of it. The printer decides how a
// range of tokens is spelled: as written where it can, macro calls included, and expanded where a
// range starts or ends inside a macro call, or an edit falls inside one.
//
// What a pass may later ask about generated text is a piece of its own, a Name or a Term, so that
// no pass has to read text.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_SOURCE_CODE_H
#define DECORO_SOURCE_CODE_H

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace decoro {

/// A position in the expanded tokens of the translation unit: those that the parser saw.
using TokenIndex = std::uint32_t;

/// The expanded tokens [begin, end).
struct TokenRange {
  TokenIndex begin = 0;
  TokenIndex end = 0;

  bool empty() const { return begin >= end; }
  bool contains(TokenIndex token) const { return begin <= token && token < end; }
  bool contains(TokenRange other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(TokenRange other) const { return begin < other.end && other.begin < end; }
  bool operator==(const TokenRange &) const = default;
};

/// Something that is not spelled yet. machine/Terms.h gives the numbers their meaning.
struct Term {
  std::uint32_t kind = 0, owner = 0, index = 0;

  bool operator==(const Term &) const = default;
};

class Code {
public:
  enum class Kind : std::uint8_t {
    Text,   ///< Generated C++ on one line. No macro of the user's may change it.
    Name,   ///< Generated text too: one unqualified word, whose meaning depends on where it stands.
    Term,   ///< `term`. The emitter replaces it, and no printer sees one.
    Tokens, ///< `range`, with the comments inside it and the edits that it contains.
    Trivia, ///< The comments, blank lines and directives just before the token `range.begin`.
    NewLine,  ///< Ends the line, unless nothing is on it yet.
    Blank,    ///< Ends the line, and leaves an empty one.
    Indent,   ///< Later lines go one level deeper.
    Dedent,   ///< Later lines come one level back.
    Origin,   ///< Later generated text belongs to the source line of the token `range.begin`.
    Unplaced, ///< Later generated text runs no code, so it needs no `#line` until the next Origin.
    Note,     ///< `text` explains the next line: which rule of the language it carries out.
    Mark,     ///< `text` is a key by which to find the line that takes the next text.
  };
  struct Piece {
    Kind kind;
    std::string text;
    TokenRange range;
    Term term = {};

    bool operator==(const Piece &) const = default;
  };

  Code() = default;
  Code(std::string text) {
    if (!text.empty())
      pieces_.push_back({Kind::Text, std::move(text), {}});
  }
  Code(const char *text) : Code(std::string(text)) {}
  Code(TokenRange range) {
    if (!range.empty())
      pieces_.push_back({Kind::Tokens, {}, range});
  }

  explicit Code(Piece piece) { pieces_.push_back(std::move(piece)); }

  static Code name(std::string word) { return Code({Kind::Name, std::move(word), {}}); }
  static Code term(Term term) { return Code({Kind::Term, {}, {}, term}); }
  static Code trivia(TokenIndex before) { return Code({Kind::Trivia, {}, {before, before}}); }
  static Code newLine() { return Code({Kind::NewLine, {}, {}}); }
  static Code blank() { return Code({Kind::Blank, {}, {}}); }
  static Code indent() { return Code({Kind::Indent, {}, {}}); }
  static Code dedent() { return Code({Kind::Dedent, {}, {}}); }
  static Code origin(TokenIndex token) { return Code({Kind::Origin, {}, {token, token}}); }
  static Code unplaced() { return Code({Kind::Unplaced, {}, {}}); }
  static Code note(std::string sentence) { return Code({Kind::Note, std::move(sentence), {}}); }
  static Code mark(std::string key) { return Code({Kind::Mark, std::move(key), {}}); }

  /// Text joins the text before it, so that equal code has equal pieces.
  Code &operator+=(const Code &more) {
    for (const Piece &piece : more.pieces_)
      if (piece.kind == Kind::Text && !empty() && pieces_.back().kind == Kind::Text)
        pieces_.back().text += piece.text;
      else
        pieces_.push_back(piece);
    return *this;
  }
  bool operator==(const Code &) const = default;

  bool empty() const { return pieces_.empty(); }
  const std::vector<Piece> &pieces() const { return pieces_; }

private:
  std::vector<Piece> pieces_;
};

inline Code operator+(Code left, const Code &right) { return std::move(left += right); }

template <class Codes> Code joined(const Codes &codes, const std::string &separator = ", ") {
  Code all;
  bool isFirst = true;
  for (const auto &code : codes)
    all += std::exchange(isFirst, false) ? code : separator + Code(code);
  return all;
}

/// `code`, with what `change` makes of each piece.
template <class Change> Code mapPieces(const Code &code, Change change) {
  Code result;
  for (const Code::Piece &piece : code.pieces())
    result += change(piece);
  return result;
}

} // namespace decoro

#endif
