//===- Source.h - The tokens of a translation unit, spelled and expanded ------------------------===//
#ifndef DECORO_SOURCE_SOURCE_H
#define DECORO_SOURCE_SOURCE_H

#include "source/Code.h"

#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace decoro {

class Source {
public:
  /// Starts recording. Call it before the preprocessor enters the main file.
  explicit Source(clang::Preprocessor &preprocessor);

  TokenIndex size() const;
  clang::tok::TokenKind kind(TokenIndex token) const;
  clang::SourceLocation location(TokenIndex token) const;
  /// The name of an identifier or keyword; empty for any other token.
  llvm::StringRef name(TokenIndex token) const;

  /// The token at a location taken from the AST. Each half of a split `>>` gives the whole token.
  TokenIndex indexOf(clang::SourceLocation location) const;
  TokenRange rangeOf(clang::SourceRange range) const {
    return {indexOf(range.getBegin()), indexOf(range.getEnd()) + 1};
  }
};

} // namespace decoro

#endif
