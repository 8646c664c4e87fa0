//===- Transcript.h - What the preprocessor did, in the order that it did it ------------------===//
//
// The expanded tokens, and between them the events that left no token: comments, directives and
// macro calls. Nothing here copies text; everything points into Clang's buffers.
//
// clang::syntax::TokenBuffer also maps expanded tokens to spelled ones. But it lexes every file of
// the unit a second time, and leaves out what a macro call needs if it is to be printed expanded:
// the definitions, pragmas and conditionals that took effect, and their order.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_SOURCE_TRANSCRIPT_H
#define DECORO_SOURCE_TRANSCRIPT_H

#include "source/Code.h"

#include "clang/Basic/FileEntry.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <deque>
#include <memory>
#include <string>
#include <vector>

namespace clang {
class IdentifierInfo;
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace decoro {

using EventIndex = std::uint32_t;

struct ExpandedToken {
  const clang::IdentifierInfo *identifier;
  clang::SourceLocation location;
  clang::tok::TokenKind kind;
  bool spaceBefore;
};

struct Event {
  enum class Kind : std::uint8_t {
    Comment,
    Call,        ///< A macro call, which may leave no token.
    Define,      ///< `text` starts at the macro's name.
    Undefine,    ///< `text` is the macro's name.
    MacroPragma, ///< `push_macro` or `pop_macro`.
    LoopPragma,  ///< A pragma that the next statement must follow at once.
    Pragma,      ///< Any other. For all three, `text` follows the word `pragma`.
    Counter,     ///< One use of `__COUNTER__`.
    If,
    EndIf,
  };
  Kind kind;
  bool inCall;       ///< It is in the arguments of a macro call, or comes from its expansion.
  TokenIndex before; ///< The next token.
  clang::SourceLocation location; ///< In a file.
  llvm::StringRef text;

  bool changesMacro() const {
    return kind == Kind::Define || kind == Kind::Undefine || kind == Kind::MacroPragma;
  }
};

/// A macro call that is written in a file, outside the arguments of any other.
struct MacroCall {
  clang::SourceRange spelled;
  TokenRange tokens;
  EventIndex firstEvent = 0; ///< Its own events are [firstEvent, endEvent).
  EventIndex ownEvent = 0;   ///< Those before this one are written among its arguments.
  EventIndex endEvent = 0;
  bool holdsDirective = false; ///< A directive is written among its arguments.
};

/// An `#if` or a relative that the preprocessor reached, with its `#elif`s and its `#endif`.
struct Conditional {
  EventIndex opens = 0;
  EventIndex closes = 0;
  const Conditional *parent = nullptr; ///< It may be in a file that includes this one's.
  /// The word after the `#` of each directive whose condition was evaluated.
  llvm::SmallVector<clang::SourceLocation, 1> tests;
  bool lastHeld = false; ///< The others did not.
  llvm::SmallVector<clang::SourceRange, 1> skipped;

  bool holds(EventIndex event) const { return opens < event && event <= closes; }
};

/// One `#include` that the preprocessor carried out.
struct Inclusion {
  clang::FileEntryRef entry;
  clang::FileID file; ///< Invalid if a guard or `#pragma once` spared reading it again.
  clang::SourceLocation hash;
  std::string name;       ///< As written, after macro expansion, with its delimiters.
  std::string searchPath; ///< The folder in which `name` was found.
  bool isNext = false;    ///< It is an `#include_next`.
  EventIndex event = 0;   ///< The next one.
};

/// From `event` on, the name means `macro`; null after an `#undef`.
struct MacroChange {
  EventIndex event;
  const clang::MacroInfo *macro;
};

struct Transcript {
  llvm::SmallVector<ExpandedToken, 0> tokens;
  /// The first token of each stretch that lies in one file or one expansion.
  llvm::SmallVector<TokenIndex, 0> stretches;
  llvm::SmallVector<Event, 0> events;
  llvm::SmallVector<MacroCall, 0> calls;
  std::vector<Inclusion> inclusions;
  std::deque<Conditional> conditionals; ///< In the order in which they open.
  /// Each `#embed`, with the next token. Clang shows its own tokens to the parser alone.
  std::vector<std::pair<clang::SourceLocation, TokenIndex>> embeds;
  llvm::DenseMap<const clang::IdentifierInfo *, llvm::SmallVector<MacroChange, 1>> macros;

  /// The call whose expansion holds `token`, if any.
  const MacroCall *callOf(TokenIndex token) const;
  /// The call that `event` belongs to, which must be a Call or have `inCall` set.
  const MacroCall &callOfEvent(EventIndex event) const;
  /// The first event that comes after the token before `token`.
  EventIndex eventBefore(TokenIndex token) const { return token == 0 ? 0 : eventAfter(token - 1); }
  /// The first event that comes after `token`.
  EventIndex eventAfter(TokenIndex token) const;
  /// The innermost conditional that is open just before `event`, if any.
  const Conditional *conditionalAt(EventIndex event) const;
  /// What `name` means once the events before `end` have taken effect.
  const clang::MacroInfo *macroAt(const clang::IdentifierInfo *name, EventIndex end) const;
};

/// Returns a transcript that fills up as `preprocessor` runs.
std::shared_ptr<const Transcript> record(clang::Preprocessor &preprocessor);

} // namespace decoro

#endif
