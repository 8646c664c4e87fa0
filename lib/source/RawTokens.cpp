//===- RawTokens.cpp - The tokens of text that the parser never got ---------------------------===//
#include "source/RawTokens.h"

#include "compat/Containers.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace decoro {
namespace {

/// With no valid `end`, it stops at the end of the directive.
std::vector<Token> lex(const Preprocessor &preprocessor, SourceLocation begin, SourceLocation end) {
  const SourceManager &sources = preprocessor.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(begin);
  const StringRef buffer = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), buffer.begin(),
              buffer.begin() + offset, buffer.end());
  lexer.setParsingPreprocessorDirective(end.isInvalid());
  std::vector<Token> tokens;
  Token token;
  for (lexer.LexFromRawLexer(token);
       !token.isOneOf(tok::eod, tok::eof) && (end.isInvalid() || token.getLocation() < end);
       lexer.LexFromRawLexer(token))
    tokens.push_back(token);
  return tokens;
}

} // namespace

std::vector<Token> rawTokens(const Preprocessor &preprocessor, SourceRange range) {
  return lex(preprocessor, range.getBegin(), range.getEnd());
}

std::vector<Token> rawDirective(const Preprocessor &preprocessor, SourceLocation location) {
  return lex(preprocessor, location, {});
}

bool isCoroutineKeyword(const Token &token) {
  return llvm::is_contained({"co_await", "co_yield", "co_return"}, wordOf(token));
}

std::vector<StringRef> namesTestedAt(const Preprocessor &preprocessor, SourceLocation location) {
  const std::vector<Token> tokens = rawDirective(preprocessor, location);
  std::vector<StringRef> names;
  for (ArrayRef<Token> rest = ArrayRef(tokens).drop_front(); !rest.empty();) {
    const StringRef word = wordOf(takeFirst(rest));
    if (word.empty() || word == "defined" ||
        preprocessor.getIdentifierInfo(word)->getTokenID() != tok::identifier)
      continue;
    names.push_back(word);
    // The operand of a probe is a file or a feature.
    if (word.starts_with("__has_") && !rest.empty() && rest.front().is(tok::l_paren))
      rest = rest.drop_until([](const Token &token) { return token.is(tok::r_paren); });
  }
  return names;
}

} // namespace decoro
