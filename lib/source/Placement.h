//===- Placement.h - Where expanded tokens stand in the user's files --------------------------===//
#ifndef DECORO_SOURCE_PLACEMENT_H
#define DECORO_SOURCE_PLACEMENT_H

#include "source/Source.h"
#include "source/Transcript.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace decoro {

/// Where the text that gives `token` starts: the token as written in a file or in a macro's
/// argument, or else the macro call. The first token of an expansion stands for the whole call.
clang::SourceLocation beginOf(const Source &source, TokenIndex token);
/// Just past the same text, where the last token of an expansion stands for the whole call.
/// Invalid for any other token of a macro's definition.
clang::SourceLocation endOf(const Source &source, TokenIndex token);
/// Just past the token that is written at `location`.
clang::SourceLocation pastToken(const Source &source, clang::SourceLocation location);

llvm::StringRef textOf(const Source &source, const MacroCall &call);
/// Nothing, unless both are in one file and in this order.
std::optional<llvm::StringRef> textBetween(const clang::SourceManager &sources,
                                           clang::SourceLocation begin, clang::SourceLocation end);
/// The events in a macro's argument that are written between `token` and the token before it.
llvm::ArrayRef<Event> commentsInCall(const Source &source, TokenIndex token);

/// The largest macro call in an argument of another that gives just the tokens from `within.begin`
/// to some token in `within`, and would give them again if it stood alone. It has no events.
std::optional<MacroCall> callInArgument(const Source &source, TokenRange within);

/// The column at which the line that holds `location` starts.
int lineIndentation(const clang::SourceManager &sources, clang::SourceLocation location);
bool isInDirective(const clang::SourceManager &sources, clang::SourceLocation location);

struct BlockStyle {
  int column; ///< Of the closing brace.
  int step;   ///< From there to the statements.
};
/// How the user indents `block`, if it is spread over several lines.
std::optional<BlockStyle> styleOfBlock(const Source &source, TokenRange block);

} // namespace decoro

#endif
