//===- Bytes.cpp - Questions about source text as bytes -------------------===//
#include "source/Bytes.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <array>

using namespace clang;

namespace decoro {

bool isIdentifierByte(char byte) {
  return isAsciiIdentifierContinue(static_cast<unsigned char>(byte), /*AllowDollar=*/true) ||
         !isASCII(byte);
}

std::string stringLiteral(StringRef text) {
  std::string literal = "\"";
  for (const char byte : text) {
    const bool startsTrigraph = byte == '?' && literal.back() == '?';
    if (byte == '"' || byte == '\\' || startsTrigraph)
      literal += {'\\', byte};
    else if (static_cast<unsigned char>(byte) < ' ')
      llvm::raw_string_ostream(literal) << llvm::format("\\%03o", byte);
    else
      literal += byte;
  }
  return literal + '"';
}

bool wouldGlue(StringRef left, StringRef right) {
  if (left.empty() || right.empty())
    return false;
  char last = left.back();
  char first = right.front();
  auto isWordOrQuote = [](char byte) {
    return isIdentifierByte(byte) || byte == '"' || byte == '\'' || byte == '\\';
  };
  if (isWordOrQuote(last) && isWordOrQuote(first))
    return true;

  // A number swallows a dot, and a sign after its exponent letter.
  StringRef word = left.drop_front(left.size() - 1);
  while (word.size() < left.size() && (isIdentifierByte(word.front()) || word.front() == '.'))
    word = left.take_back(word.size() + 1);
  word = word.drop_until([](char byte) { return isIdentifierByte(byte); });
  if (!word.empty() && isDigit(word.front()) &&
      (first == '.' || (StringRef("+-").contains(first) && StringRef("eEpP").contains(last))))
    return true;
  if (last == '.' && isDigit(first))
    return true;

  static constexpr std::array pairs = {"++", "--", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
                                       "|=", "<=", ">=", "==", "!=", "<<", ">>", "&&", "||",
                                       "->", "=>", ">*", ".*", "..", "::", "//", "/*", "<:",
                                       ":>", "<%", "%>", "%:", "##", "??", "^^"};
  return llvm::any_of(pairs, [&](const char *pair) { return pair[0] == last && pair[1] == first; });
}

StringRef takeLine(StringRef &text) {
  size_t end = std::min(text.find_first_of(lineBreaks), text.size());
  StringRef line = text.take_front(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  text = text.drop_front(line.size());
  return line;
}

StringRef lastLine(StringRef text) { return text.substr(text.find_last_of(lineBreaks) + 1); }

StringRef dropLineBreak(StringRef text) {
  text.consume_back("\n");
  text.consume_back("\r");
  return text;
}

bool endsInSplice(StringRef line) { return dropLineBreak(line).rtrim(blanks).ends_with("\\"); }

bool hasLineBreak(StringRef text) { return text.find_first_of(lineBreaks) != StringRef::npos; }

unsigned countEmptyLines(StringRef gap) {
  const bool holdsDirectives = !gap.ltrim().empty();
  unsigned count = 0;
  for (takeLine(gap); hasLineBreak(gap);)
    count += takeLine(gap).ltrim().empty() ? 1 : 0;
  return holdsDirectives ? std::min(count, 1U) : count;
}

int indentationOf(StringRef line) {
  constexpr int tabWidth = 4;
  int column = 0;
  for (const char byte : line.take_front(line.find_first_not_of(blanks)))
    column += byte == '\t' ? tabWidth - (column % tabWidth) : 1;
  return column;
}

StringRef restOfDirective(StringRef buffer, const char *position, const LangOptions &language) {
  Lexer lexer(SourceLocation(), language, buffer.begin(), position, buffer.end());
  lexer.setParsingPreprocessorDirective(true);
  const char *end = position;
  Token token;
  for (lexer.LexFromRawLexer(token); !token.isOneOf(tok::eod, tok::eof);
       lexer.LexFromRawLexer(token))
    end = lexer.getBufferLocation();
  return StringRef(position, static_cast<size_t>(end - position)).ltrim();
}

} // namespace decoro
