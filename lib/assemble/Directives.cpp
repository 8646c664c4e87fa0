//===- Directives.cpp - The directives of a file that copying it elsewhere would disturb ------===//
#include "assemble/Directives.h"

#include "compat/Containers.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

#include <optional>

using namespace clang;

namespace decoro {
namespace {

using Kind = Directive::Kind;

class Scanner {
public:
  Scanner(const Preprocessor &preprocessor, FileID file)
      : sources_(preprocessor.getSourceManager()), buffer_(sources_.getBufferData(file)),
        lexer_(file, sources_.getBufferOrFake(file), sources_, preprocessor.getLangOpts()) {}

  std::vector<Directive> scan() {
    Token token;
    for (lexer_.LexFromRawLexer(token); token.isNot(tok::eof); lexer_.LexFromRawLexer(token))
      if (token.is(tok::hash) && token.isAtStartOfLine())
        scanDirective(beginOf(token));
    return std::move(found_);
  }

private:
  unsigned beginOf(const Token &token) const { return sources_.getFileOffset(token.getLocation()); }
  unsigned endOf(const Token &token) const { return beginOf(token) + token.getLength(); }
  StringRef textOf(ArrayRef<Token> tokens) const {
    return tokens.empty() ? "" : buffer_.slice(beginOf(tokens.front()), endOf(tokens.back()));
  }

  std::optional<Kind> classify(ArrayRef<Token> words) const {
    const StringRef name = textOf(words.front());
    const StringRef last = textOf(words.back());
    if (name == "pragma" && words.size() <= 3 && (last == "once" || last == "system_header"))
      return Kind::HeaderPragma;
    return WordSwitch<std::optional<Kind>>(name)
        .Cases({"if", "ifdef", "ifndef"}, Kind::If)
        .Cases({"else", "elif", "elifdef", "elifndef"}, Kind::Else)
        .Case("endif", Kind::EndIf)
        .Cases({"include", "import"}, Kind::Include)
        .Case("include_next", Kind::IncludeNext)
        .Case("embed", Kind::Embed)
        .Default(std::nullopt);
  }

  void scanDirective(unsigned hash) {
    SmallVector<Token> words;
    lexer_.setParsingPreprocessorDirective(true);
    Token token;
    for (lexer_.LexFromRawLexer(token); !token.isOneOf(tok::eod, tok::eof);
         lexer_.LexFromRawLexer(token))
      words.push_back(token);
    if (words.empty())
      return;
    scanHasInclude(words);
    if (const std::optional<Kind> kind = classify(words))
      found_.push_back({*kind, hash, endOf(words.back()), lexer_.getCurrentBufferOffset(),
                        textOf(ArrayRef(words).drop_front().take_front(
                            *kind == Kind::Embed ? 1 : words.size()))});
  }

  void scanHasInclude(ArrayRef<Token> words) {
    for (; words.size() > 3; words = words.drop_front()) {
      const StringRef word = textOf(words.front());
      if ((word != "__has_include" && word != "__has_include_next") || words[1].isNot(tok::l_paren))
        continue;
      const ArrayRef<Token> name =
          words.drop_front(2).take_until([](const Token &token) { return token.is(tok::r_paren); });
      if (name.end() != words.end())
        found_.push_back({word == "__has_include" ? Kind::HasInclude : Kind::HasIncludeNext,
                          beginOf(words.front()), endOf(*name.end()), 0, textOf(name)});
    }
  }

  const SourceManager &sources_;
  StringRef buffer_;
  Lexer lexer_;
  std::vector<Directive> found_;
};

} // namespace

std::vector<Directive> scanDirectives(const Preprocessor &preprocessor, FileID file) {
  return Scanner(preprocessor, file).scan();
}

} // namespace decoro
