//===- Directives.h - The directives of a file that copying it elsewhere would disturb --------===//
#ifndef DECORO_ASSEMBLE_DIRECTIVES_H
#define DECORO_ASSEMBLE_DIRECTIVES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace decoro {

/// Positions are offsets in the file.
struct Directive {
  enum class Kind : std::uint8_t {
    If,
    Else, ///< Or any `#elif`.
    EndIf,
    Include,
    IncludeNext,
    Embed,
    HasInclude, ///< `__has_include(...)` in a condition; it comes before the directive that holds
                ///< it.
    HasIncludeNext, ///< Likewise.
    HeaderPragma,   ///< One that is wrong in a main file: `once` or `system_header`.
  };
  Kind kind;
  unsigned begin;          ///< The `#`, or the word `__has_include`.
  unsigned end;            ///< Just past the last token.
  unsigned nextLine;       ///< Just past the line break.
  llvm::StringRef operand; ///< The header's name with its delimiters, or the macro that gives it.
};

/// Those in `#if` branches that the parse skipped are included: another compiler may take them.
std::vector<Directive> scanDirectives(const clang::Preprocessor &preprocessor, clang::FileID file);

} // namespace decoro

#endif
