//===- Transcript.cpp - What the preprocessor did, in the order that it did it ----------------===//
#include "source/Transcript.h"

#include "compat/Containers.h"
#include "source/Bytes.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace decoro {
namespace {

Event::Kind classifyPragma(StringRef text) {
  auto takeWord = [&text] {
    text = text.ltrim();
    StringRef word = text.take_while(isIdentifierByte);
    text = text.drop_front(word.size());
    return word;
  };
  StringRef word = takeWord();
  if (word == "GCC" || word == "clang")
    word = takeWord();
  return WordSwitch<Event::Kind>(word)
      .Cases({"push_macro", "pop_macro"}, Event::Kind::MacroPragma)
      .Cases(
          {"unroll", "nounroll", "unroll_and_jam", "nounroll_and_jam", "ivdep", "novector", "loop"},
          Event::Kind::LoopPragma)
      .Default(Event::Kind::Pragma);
}

class Recorder : public PPCallbacks, public CommentHandler {
public:
  Recorder(Preprocessor &preprocessor, std::shared_ptr<Transcript> transcript)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()),
        owner_(std::move(transcript)), out_(*owner_) {}

  void addToken(const Token &token) {
    // The words of an OpenMP or OpenACC pragma reach the parser between two markers.
    if (token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openacc))
      inPragma_ = true;
    else if (token.isOneOf(tok::annot_pragma_openmp_end, tok::annot_pragma_openacc_end))
      inPragma_ = false;
    if (inPragma_ || token.isAnnotation())
      return;

    SourceLocation location = token.getLocation();
    if (stretch_.isInvalid() || !sources_.isInFileID(location, stretch_)) {
      stretch_ = sources_.getFileID(location);
      out_.stretches.push_back(nextToken());
    }
    out_.tokens.push_back({token.getIdentifierInfo(), location, token.getKind(),
                           token.hasLeadingSpace() || token.isAtStartOfLine()});
    if (location.isMacroID() && !out_.calls.empty())
      addToCall(location);
  }

  bool HandleComment(Preprocessor &, SourceRange comment) override {
    add(Event::Kind::Comment, comment.getBegin(), between(comment.getBegin(), comment.getEnd()));
    return false;
  }

  void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange range,
                    const MacroArgs *) override {
    StringRef builtin;
    if (definition.getMacroInfo()->isBuiltinMacro())
      builtin = name.getIdentifierInfo()->getName();
    if (preprocessor_.isParsingIfOrElifDirective() || builtin == "_Pragma")
      return;
    if (range.getBegin().isFileID() && !isInLastCall(range.getBegin()))
      beginCall(range);
    if (out_.calls.empty())
      return;

    // An expansion that ends in the name of a macro takes its arguments from the file.
    MacroCall &call = out_.calls.back();
    if (range.getEnd().isFileID() && call.spelled.getEnd() < range.getEnd())
      call.spelled.setEnd(range.getEnd());
    if (builtin == "__COUNTER__")
      add(Event::Kind::Counter, range.getBegin());
  }

  void MacroDefined(const Token &name, const MacroDirective *directive) override {
    const MacroInfo *macro = directive->getMacroInfo();
    SourceLocation end = macro->tokens_empty()
                             ? preprocessor_.getLocForEndOfToken(macro->getDefinitionEndLoc())
                             : macro->tokens().back().getEndLoc();
    change(name.getIdentifierInfo(), macro);
    add(Event::Kind::Define, name.getLocation(), between(name.getLocation(), end));
  }

  void MacroUndefined(const Token &name, const MacroDefinition &, const MacroDirective *) override {
    change(name.getIdentifierInfo(), nullptr);
    add(Event::Kind::Undefine, name.getLocation(), name.getIdentifierInfo()->getName());
  }

  void PragmaDirective(SourceLocation location, PragmaIntroducerKind introducer) override {
    if (introducer == PIK___pragma)
      return;
    // Both `#pragma` and `_Pragma` leave a lexer standing at the pragma's first word.
    const auto *lexer = static_cast<const Lexer *>(preprocessor_.getCurrentLexer());
    StringRef text = restOfDirective(lexer->getBuffer(), lexer->getBufferLocation(),
                                     preprocessor_.getLangOpts());
    Event::Kind kind = classifyPragma(text);
    if (text == "once")
      return;
    if (kind == Event::Kind::MacroPragma)
      pushOrPopMacro(text);
    add(kind, location, text);
  }

  void If(SourceLocation location, SourceRange, ConditionValueKind value) override {
    open(location, value == CVK_True);
  }
  void Ifdef(SourceLocation location, const Token &, const MacroDefinition &macro) override {
    open(location, static_cast<bool>(macro));
  }
  void Ifndef(SourceLocation location, const Token &, const MacroDefinition &macro) override {
    open(location, !macro);
  }
  void Elif(SourceLocation location, SourceRange, ConditionValueKind value,
            SourceLocation) override {
    if (value != CVK_NotEvaluated)
      test(location, value == CVK_True);
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef; // For those that are not evaluated.
  void Elifdef(SourceLocation location, const Token &, const MacroDefinition &macro) override {
    test(location, static_cast<bool>(macro));
  }
  void Elifndef(SourceLocation location, const Token &, const MacroDefinition &macro) override {
    test(location, !macro);
  }
  void Endif(SourceLocation location, SourceLocation) override {
    closed_ = open_.pop_back_val();
    closed_->closes = nextEvent();
    add(Event::Kind::EndIf, location);
  }
  void SourceRangeSkipped(SourceRange range, SourceLocation stop) override {
    // Clang reports the `#endif` that ends the range before the range.
    if (closed_ && out_.events[closed_->closes].location == stop)
      closed_->skipped.push_back(range);
    else if (!open_.empty())
      open_.back()->skipped.push_back(range);
  }

  void InclusionDirective(SourceLocation hash, const Token &directive, StringRef name,
                          bool isAngled, CharSourceRange, OptionalFileEntryRef file,
                          StringRef searchPath, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!file)
      return;
    std::string written = (isAngled ? "<" + name + ">" : "\"" + name + "\"").str();
    out_.inclusions.push_back({*file, FileID(), hash, std::move(written), searchPath.str(),
                               directive.getIdentifierInfo()->isStr("include_next"), nextEvent()});
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID, SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile && !out_.inclusions.empty() &&
        sources_.getFileEntryRefForID(file) == out_.inclusions.back().entry)
      out_.inclusions.back().file = file;
  }

  void EmbedDirective(SourceLocation hash, StringRef, bool, OptionalFileEntryRef,
                      const LexEmbedParametersResult &) override {
    out_.embeds.emplace_back(hash, nextToken());
  }

private:
  TokenIndex nextToken() const { return static_cast<TokenIndex>(out_.tokens.size()); }
  EventIndex nextEvent() const { return static_cast<EventIndex>(out_.events.size()); }

  StringRef between(SourceLocation begin, SourceLocation end) const {
    return {sources_.getCharacterData(begin), end.getRawEncoding() - begin.getRawEncoding()};
  }

  bool isInLastCall(SourceLocation location) const {
    return !out_.calls.empty() && out_.calls.back().spelled.fullyContains(location);
  }

  void add(Event::Kind kind, SourceLocation location, StringRef text = {}) {
    location = sources_.getExpansionLoc(location);
    bool inCall = isInLastCall(location);
    out_.events.push_back({kind, inCall, nextToken(), location, text});
    if (inCall)
      out_.calls.back().endEvent = nextEvent();
  }

  void open(SourceLocation location, bool holds) {
    Conditional &conditional = out_.conditionals.emplace_back();
    conditional.opens = nextEvent();
    conditional.parent = open_.empty() ? nullptr : open_.back();
    open_.push_back(&conditional);
    add(Event::Kind::If, location);
    test(location, holds);
  }

  void test(SourceLocation location, bool holds) {
    open_.back()->tests.push_back(location);
    open_.back()->lastHeld = holds;
  }

  void beginCall(SourceRange range) {
    // The arguments have been read by now, with any comments and directives among them.
    EventIndex first = nextEvent();
    bool holdsDirective = false;
    while (first > 0 && range.fullyContains(out_.events[first - 1].location)) {
      Event &event = out_.events[--first];
      event.inCall = true;
      holdsDirective = holdsDirective || event.kind != Event::Kind::Comment;
    }
    out_.calls.push_back(
        {range, {nextToken(), nextToken()}, first, nextEvent(), nextEvent(), holdsDirective});
    add(Event::Kind::Call, range.getBegin());
  }

  void addToCall(SourceLocation token) {
    MacroCall &call = out_.calls.back();
    // Only its result tells where a built-in such as `__has_builtin(x)` ends.
    if (call.tokens.empty() && call.spelled.getBegin() == call.spelled.getEnd())
      call.spelled.setEnd(sources_.getExpansionRange(token).getEnd());
    call.tokens.end = nextToken();
  }

  void change(const IdentifierInfo *name, const MacroInfo *macro) {
    out_.macros[name].push_back({nextEvent(), macro});
  }

  /// Clang has no callback for these two pragmas.
  void pushOrPopMacro(StringRef text) {
    const IdentifierInfo *name =
        preprocessor_.getIdentifierInfo(text.split('"').second.split('"').first);
    auto &stack = pushed_[name];
    if (text.starts_with("push_macro"))
      stack.push_back(preprocessor_.getMacroInfo(name));
    else if (!stack.empty())
      change(name, stack.pop_back_val());
  }

  Preprocessor &preprocessor_;
  const SourceManager &sources_;
  std::shared_ptr<Transcript> owner_;
  Transcript &out_;
  llvm::DenseMap<const IdentifierInfo *, SmallVector<const MacroInfo *, 1>> pushed_;
  SmallVector<Conditional *> open_;
  Conditional *closed_ = nullptr; ///< The latest.
  FileID stretch_;
  bool inPragma_ = false;
};

} // namespace

const MacroCall *Transcript::callOf(TokenIndex token) const {
  if (tokens[token].location.isFileID())
    return nullptr;
  return llvm::partition_point(calls,
                               [&](const MacroCall &call) { return call.tokens.end <= token; });
}

const MacroCall &Transcript::callOfEvent(EventIndex event) const {
  return *llvm::partition_point(calls,
                                [&](const MacroCall &call) { return call.endEvent <= event; });
}

EventIndex Transcript::eventAfter(TokenIndex token) const {
  const Event *after =
      llvm::partition_point(events, [&](const Event &event) { return event.before <= token; });
  return static_cast<EventIndex>(after - events.begin());
}

const Conditional *Transcript::conditionalAt(EventIndex event) const {
  const auto next = llvm::partition_point(
      conditionals, [&](const Conditional &conditional) { return conditional.opens < event; });
  const Conditional *found = next == conditionals.begin() ? nullptr : &*std::prev(next);
  while (found && !found->holds(event))
    found = found->parent;
  return found;
}

const MacroInfo *Transcript::macroAt(const IdentifierInfo *name, EventIndex end) const {
  auto history = macros.find(name);
  if (history == macros.end())
    return nullptr;
  const MacroChange *next = llvm::partition_point(
      history->second, [&](const MacroChange &change) { return change.event < end; });
  return next == history->second.begin() ? nullptr : std::prev(next)->macro;
}

std::shared_ptr<const Transcript> record(Preprocessor &preprocessor) {
  auto transcript = std::make_shared<Transcript>();
  auto recorder = std::make_unique<Recorder>(preprocessor, transcript);
  preprocessor.setTokenWatcher([to = recorder.get()](const Token &token) { to->addToken(token); });
  preprocessor.addCommentHandler(recorder.get());
  preprocessor.addPPCallbacks(std::move(recorder));
  return transcript;
}

} // namespace decoro
