//===- Replay.h - The building compiler's preprocessor, as it reads the output ----------------===//
//
// An edit may copy the user's tokens in any order, twice, or not at all, yet the directives among
// them must take effect once and in order. Replay writes them, and so knows at each point of the
// output which macros are defined and what `__COUNTER__` is. From that follow two answers: whether
// a macro call would still expand as it did in the parse, and which words must be hidden from a
// macro, like this:
//
//   #pragma push_macro("label")
//   #undef label
//   f.label = 1;
//   #pragma pop_macro("label")
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_SOURCE_REPLAY_H
#define DECORO_SOURCE_REPLAY_H

#include "source/Transcript.h"
#include "source/Writer.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <algorithm>
#include <map>
#include <vector>

namespace decoro {

/// The directives that put the macro `name` aside, and the one that brings it back.
std::string hideMacro(llvm::StringRef name);
std::string restoreMacro(llvm::StringRef name);

/// Directives to write in place of the conditionals that are resolved, by the event that opens
/// each.
using Checks = std::map<EventIndex, std::string>;

class Replay {
public:
  Replay(const Transcript &transcript, const Checks &checks, Writer &writer);

  /// The events before `event` were in text that was copied whole.
  void skipTo(EventIndex event);
  /// Writes all that is still owed before `event`, and leaves no macro hidden.
  void catchUp(EventIndex event);
  /// Writes a directive, a check or a pragma with those still owed before it, unless it is written
  /// already.
  void write(EventIndex event);
  /// Writes the pragmas still owed before `event`.
  void writePragmas(EventIndex event);
  /// Writes a loop's pragma, which goes with every copy of the loop.
  void writeLoopPragma(EventIndex event);

  /// Gets ready for `call` to be written as it is spelled; false if it would mean something else.
  bool admit(const MacroCall &call);
  /// The call that was admitted has been written.
  void noteCall() { lineWithCall_ = writer_.lineNumber(); }
  /// Gets ready for `word` to be written, such that no macro replaces it.
  void protect(const clang::IdentifierInfo *word, bool mayBeCalled);
  /// The words that were protected have been written.
  void noteWords();

private:
  /// Events of one sort, of which the first `done` have taken effect in the output.
  struct Queue {
    std::vector<EventIndex> events;
    std::size_t done = 0;

    std::size_t countBefore(EventIndex event) const;
    void skip(EventIndex event) { done = std::max(done, countBefore(event)); }
    /// Returns those before `event` that were not done, and counts them as done.
    llvm::ArrayRef<EventIndex> take(EventIndex event);
  };

  void restoreMacros();
  void writeMacros(EventIndex end);
  void writeChecks(EventIndex end);
  void writeCounters(EventIndex end);
  void writeDirective(const Event &event);
  void writeAbove(const std::string &directive, std::size_t unlessLine);

  const Transcript &transcript_;
  const Checks &checks_;
  Writer &writer_;
  Queue macros_;
  Queue conditionals_; ///< Those that have a check.
  Queue counters_;
  Queue pragmas_;
  llvm::DenseSet<EventIndex> pragmasInCopiedCalls_;
  llvm::SetVector<const clang::IdentifierInfo *> hidden_;
  bool wordIsHidden_ = false;
  std::size_t lineWithCall_ = 0;       ///< The latest line that needs the macros as they are.
  std::size_t lineWithHiddenWord_ = 0; ///< The latest line that needs some hidden.
};

} // namespace decoro

#endif
