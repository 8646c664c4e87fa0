//===- Bytes.h - Questions about source text as bytes ---------------------===//
#ifndef DECORO_SOURCE_BYTES_H
#define DECORO_SOURCE_BYTES_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace decoro {

constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";
constexpr llvm::StringLiteral blanks = " \t\f\v";
constexpr llvm::StringLiteral lineBreaks = "\r\n";

bool isIdentifierByte(char byte);

/// The C++ literal whose value is `text`.
std::string stringLiteral(llvm::StringRef text);

/// Whether the end of `left` and the start of `right` could be read as one token.
bool wouldGlue(llvm::StringRef left, llvm::StringRef right);

/// Removes the first line from `text`, and returns it with its line break.
llvm::StringRef takeLine(llvm::StringRef &text);

/// The part of its line that comes before the end of `text`.
llvm::StringRef lastLine(llvm::StringRef text);

/// `text` without the line break at its end, if it has one.
llvm::StringRef dropLineBreak(llvm::StringRef text);

/// Whether `line`, with or without its line break, is joined to the next by a backslash.
bool endsInSplice(llvm::StringRef line);

bool hasLineBreak(llvm::StringRef text);

/// How many empty lines to keep for `gap`, the text between two tokens or comments.
unsigned countEmptyLines(llvm::StringRef gap);

/// The width in columns of the blanks at the start of `line`.
int indentationOf(llvm::StringRef line);

/// The words of a directive in `buffer` from `position` on, without a trailing comment.
llvm::StringRef restOfDirective(llvm::StringRef buffer, const char *position,
                                const clang::LangOptions &language);

} // namespace decoro

#endif
