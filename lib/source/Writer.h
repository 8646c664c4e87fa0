//===- Writer.h - Output lines, each held to the source line that it stands for ---------------===//
//
// Knows about indentation, line breaks and `#line`, and nothing about tokens or macros. A `#line`
// is written only where the compiler would otherwise count a line of code wrongly.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_SOURCE_WRITER_H
#define DECORO_SOURCE_WRITER_H

#include "source/Options.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace decoro {

/// Where a line of the output came from.
struct LineOrigin {
  std::string file;
  unsigned line = 0; ///< Zero for a line that stands for no source line.
  std::string note;  ///< The Code::note that precedes it, if any.
  std::vector<std::string> marks = {};
};

class Writer {
public:
  Writer(const clang::SourceManager &sources, const Options &options);

  /// Text of our own. Unless `runs`, it may be counted as any line.
  void generated(llvm::StringRef text, clang::SourceLocation origin, bool runs);
  /// A token or macro call of the user's. Its later lines move right by `shift` columns.
  void code(llvm::StringRef text, clang::SourceLocation location, int shift);
  void comment(llvm::StringRef text, clang::SourceLocation location, int shift);
  /// Puts a comment at the end of the last line of code, even if that line was ended.
  void trailingComment(llvm::StringRef text, clang::SourceLocation location, int shift);
  /// Part of a file, byte for byte.
  void verbatim(llvm::StringRef text, clang::SourceLocation location);
  /// Text of our own that stands in copied text, at `location`, and so stays on its line.
  void patch(llvm::StringRef text, clang::SourceLocation location);
  /// Ends the line, and writes a directive on the next.
  void directive(llvm::StringRef text);
  /// Writes a directive above the line being written, where C++ allows that.
  void directiveAbove(llvm::StringRef text);
  void note(llvm::StringRef sentence);
  void mark(const std::string &key) { marks_.push_back(key); }

  /// Separates the next text from the last, if they share a line.
  void space(llvm::StringRef spaces = " ") { space_ = spaces; }
  /// Ends the line, unless it is empty, and leaves at least `emptyLines` below it.
  void endLine(unsigned emptyLines = 0);
  /// The compiler may have skipped the latest `#line`.
  void forgetPosition() { position_ = {}; }

  /// The column at which the next line starts.
  int indentation() const { return indentation_; }
  void setIndentation(int columns) { indentation_ = columns; }
  /// The column at which the line that takes the next text starts.
  int lineIndentation() const;
  /// What is on that line so far.
  llvm::StringRef line() const { return ended_ ? llvm::StringRef() : line_.text; }
  /// A number that tells that line from all others.
  std::size_t lineNumber() const { return started_ + (line().empty() ? 1 : 0); }
  /// Whether the next text starts a line, after a `;` or a `{`.
  bool atStatement() const;

  struct Result {
    std::string text;
    std::vector<LineOrigin> lines;
  };
  Result finish();

private:
  struct Place {
    llvm::StringRef file;
    unsigned line = 0;
    bool operator==(const Place &) const = default;
  };
  enum class Hold : std::uint8_t {
    Free,      ///< No code: it may be counted as any line.
    Generated, ///< It belongs to `place`, unless the user's text joins it.
    Exact,     ///< It holds the user's code from `place`.
    Continued, ///< It continues copied text, so nothing may come between it and the line above.
  };
  struct Line {
    std::string text;
    Place place;
    Hold hold = Hold::Free;
    std::string note;
    std::vector<std::string> marks;
  };

  Place placeOf(clang::SourceLocation location) const;
  void startLine();
  void holdTo(Place place);
  void append(llvm::StringRef text, int shift);
  void continueLine(llvm::StringRef lineBreak, Place place);
  void flush(llvm::StringRef lineBreak);
  void flushEnded();
  void put(llvm::StringRef text, llvm::StringRef lineBreak, LineOrigin origin = {});

  const clang::SourceManager &sources_;
  const Options &options_;
  llvm::StringRef lineBreak_; ///< The one that the main file uses.
  Result result_;
  Place position_; ///< What the compiler takes the next line of `result_` to be.

  Line line_;
  std::size_t started_ = 0;
  bool ended_ = false;
  bool inLineComment_ = false;
  unsigned emptyLines_ = 0;
  int indentation_ = 0;
  char lastCode_ = ';';
  llvm::StringRef space_;
  std::string note_;
  std::vector<std::string> marks_;
};

} // namespace decoro

#endif
