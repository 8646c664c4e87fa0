//===- Source.h - The tokens of a translation unit, spelled and expanded ----------------------===//
#ifndef DECORO_SOURCE_SOURCE_H
#define DECORO_SOURCE_SOURCE_H

#include "source/Code.h"

#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace decoro {

struct Transcript;

class Source {
public:
  /// Starts recording. Call it before the preprocessor enters the main file.
  explicit Source(clang::Preprocessor &preprocessor);

  TokenIndex size() const;
  clang::tok::TokenKind kind(TokenIndex token) const;
  clang::SourceLocation location(TokenIndex token) const;
  /// Where a message would point for the token.
  clang::PresumedLoc place(TokenIndex token) const;
  /// The name of an identifier or keyword; empty for any other token.
  llvm::StringRef name(TokenIndex token) const;
  /// The token as the parser read it, without line splices.
  std::string spelling(TokenIndex token) const;
  /// The expanded tokens on one line, for messages.
  std::string text(TokenRange range) const;
  /// The same for code that has no term. No edit is applied.
  std::string text(const Code &code) const;
  /// Whether `name` is a macro anywhere in the translation unit.
  bool isMacroName(llvm::StringRef name) const;

  /// The token at a location taken from the AST. Each half of a split `>>` gives the whole token.
  TokenIndex indexOf(clang::SourceLocation location) const;
  TokenRange rangeOf(clang::SourceRange range) const {
    return {indexOf(range.getBegin()), indexOf(range.getEnd()) + 1};
  }

  clang::Preprocessor &preprocessor() const { return preprocessor_; }
  const Transcript &transcript() const { return *transcript_; }

private:
  /// Tokens whose locations rise, with no other token's location among them.
  struct Stretch {
    clang::SourceLocation begin;
    TokenRange tokens;
  };
  const std::vector<Stretch> &stretchesByLocation() const;

  clang::Preprocessor &preprocessor_;
  std::shared_ptr<const Transcript> transcript_;
  mutable std::vector<Stretch> stretches_;
  mutable TokenIndex indexed_ = 0; ///< How many tokens `stretches_` covers.
};

} // namespace decoro

#endif
