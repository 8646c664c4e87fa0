//===- Printer.h - Prints the user's tokens with the edits applied ----------------------------===//
//
//   before:  CHECK(co_await size() < LIMIT); // why    with an edit of `co_await size()`
//            log(LIMIT);
//
//   after:   check(f.result < LIMIT, "co_await size() < LIMIT", 12); // why
//            log(LIMIT);
//
// Guarantees: the building compiler reads the tokens that the parse read, each on its own source
// line. Comments, spacing and macro calls are as written, moved to the indentation around them.
// Conditionals are resolved and includes are spelled out, because the edits hold only for the
// tokens that were parsed. Where a conditional stood, its check is written.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_SOURCE_PRINTER_H
#define DECORO_SOURCE_PRINTER_H

#include "source/Edits.h"
#include "source/Replay.h"
#include "source/Source.h"
#include "source/Writer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <vector>

namespace decoro {

/// A part of a file that has to be printed anew: whole macro calls and whole edits.
struct Passage {
  TokenRange tokens;
  clang::SourceLocation begin;
  clang::SourceLocation end; ///< Just past its last byte.
  EventIndex firstEvent = 0; ///< Its events are [firstEvent, endEvent).
  EventIndex endEvent = 0;
};

class Printer {
public:
  Printer(const Source &source, const Edits &edits, const Checks &checks, Writer &writer);

  /// In the order of their tokens. All text between them can be copied as it is.
  std::vector<Passage> passages() const;
  void print(const Passage &passage);
  /// The macro calls that have been printed as their expansions.
  const llvm::SetVector<const MacroCall *> &expandedCalls() const { return expanded_; }

private:
  /// What generated text inherits from the pieces before it.
  struct Context {
    clang::SourceLocation origin;
    bool runs = true;
    int step = 2; ///< Columns to a level of indentation.
  };
  /// How far the copying of one range has come.
  struct Cursor {
    int shift;                 ///< From source columns to output columns.
    int margin;                ///< No line starts left of this column.
    clang::SourceLocation end; ///< Of the last text copied; invalid if that was in no file.
  };

  llvm::ArrayRef<const Edit *> editsFrom(TokenIndex token) const;
  void printEdit(const Edit &edit, const Cursor &cursor);
  void printCode(const Code &code);
  void printText(llvm::StringRef text);
  void printTrivia(TokenIndex token);

  void copy(TokenRange range);
  TokenIndex copyNext(TokenIndex token, TokenIndex end, Cursor &cursor);
  bool copyCall(const MacroCall &call, Cursor &cursor);
  void copyToken(TokenIndex token, bool endsCopy);
  void copyEvents(TokenIndex token, Cursor &cursor, bool withLoopPragmas);
  void copyComment(const Event &comment, Cursor &cursor);
  void moveTo(clang::SourceLocation location, Cursor &cursor);
  void moveToToken(TokenIndex token, Cursor &cursor);
  void keepApart(llvm::StringRef next);
  void balanceConditionals(EventIndex first, EventIndex end);

  const Source &source_;
  const Transcript &transcript_;
  const clang::SourceManager &sources_;
  Writer &writer_;
  Replay replay_;
  std::vector<const Edit *> edits_; ///< By first token; insertions first, then outermost first.
  llvm::SmallPtrSet<const Edit *, 16> active_;
  llvm::SetVector<const MacroCall *> expanded_;
  Context context_;
  TokenIndex lastCopied_ = 0;
  bool isAdjacent_ = false; ///< The next text follows the last as it did in the source.
};

} // namespace decoro

#endif
