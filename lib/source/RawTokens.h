//===- RawTokens.h - The tokens of text that the parser never got -----------------------------===//
#ifndef DECORO_SOURCE_RAWTOKENS_H
#define DECORO_SOURCE_RAWTOKENS_H

#include "clang/Lex/Token.h"

#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace decoro {

/// The tokens that start in `range`, which lies in one file. Each word is a `raw_identifier`.
std::vector<clang::Token> rawTokens(const clang::Preprocessor &preprocessor,
                                    clang::SourceRange range);
/// The tokens from `location` to the end of its directive.
std::vector<clang::Token> rawDirective(const clang::Preprocessor &preprocessor,
                                       clang::SourceLocation location);

/// The text of a raw token if it is a word, and otherwise nothing.
inline llvm::StringRef wordOf(const clang::Token &token) {
  return token.is(clang::tok::raw_identifier) ? token.getRawIdentifier() : "";
}

bool isCoroutineKeyword(const clang::Token &token);

/// The names that the condition of the directive at `location` may take for macros.
std::vector<llvm::StringRef> namesTestedAt(const clang::Preprocessor &preprocessor,
                                           clang::SourceLocation location);

} // namespace decoro

#endif
