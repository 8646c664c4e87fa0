//===- Reliance.cpp - What the lowering took from the preprocessor's settings -----------------===//
#include "assemble/Reliance.h"

#include "assemble/Headers.h"
#include "source/Placement.h"
#include "source/Printer.h"
#include "source/RawTokens.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace clang;

namespace decoro {
namespace {

using Name = const IdentifierInfo *;

/// A call of a system header's macro that is copied as written, such as `assert(x)`, may come to
/// mean less without harm. Its definition counts only if the call is expanded, or drops arguments.
enum class Reach : std::uint8_t { UserMacros, AllMacros };

class Search {
public:
  Search(const Source &source, const Outline &outline, ArrayRef<Passage> passages)
      : source_(source), transcript_(source.transcript()), preprocessor_(source.preprocessor()),
        sources_(preprocessor_.getSourceManager()), outline_(outline), passages_(passages) {
    for (const Declaration &declaration : outline.declarations)
      index(declaration);
    for (const Conditional &conditional : transcript_.conditionals)
      if (!isSystem(conditional) && !isResolved(conditional))
        indexSkipped(conditional);
  }

  /// The lowering read `tokens`, and the declaration that holds them.
  void startAt(TokenRange tokens) {
    const auto next = llvm::partition_point(outline_.declarations, [&](const Declaration &each) {
      return each.tokens.begin <= tokens.begin;
    });
    if (next == outline_.declarations.begin() || !std::prev(next)->tokens.contains(tokens)) {
      read(tokens);
      return;
    }
    const Declaration &declaration = *std::prev(next);
    read(declaration);
    // Skipped text could instantiate a template in a way that the lowering has not seen.
    if (source_.kind(declaration.tokens.begin) == tok::kw_template)
      for (const StringRef name : declaration.names)
        for (const Conditional *user : skippedUses_.lookup(preprocessor_.getIdentifierInfo(name)))
          rely(*user, Reach::UserMacros);
  }

  void readCall(const MacroCall &call, Reach reach) {
    for (const Name name : namesIn(call))
      mention(name, call.firstEvent, reach);
  }

  bool dropsArguments(const MacroCall &call) const {
    llvm::DenseSet<Name> kept;
    for (TokenIndex token = call.tokens.begin; token < call.tokens.end; ++token)
      kept.insert(transcript_.tokens[token].identifier);
    return llvm::any_of(namesIn(call), [&](Name name) {
      return !name->hadMacroDefinition() && !kept.contains(name);
    });
  }

  /// A copied header is in the output once, at the first of its includes, which the others need.
  void readIncludes() {
    Headers headers(source_, "");
    for (const Passage &passage : passages_)
      headers.absorb(sources_.getFileID(passage.begin));
    llvm::DenseMap<const FileEntry *, EventIndex> copies;
    for (const Inclusion &inclusion : transcript_.inclusions)
      if (headers.isAbsorbed(inclusion.file))
        copies[inclusion.entry] = inclusion.event;
      else if (inclusion.file.isInvalid() && copies.contains(inclusion.entry))
        relyOnThoseRound(copies[inclusion.entry],
                         {nullptr, transcript_.conditionalAt(inclusion.event), Reach::UserMacros},
                         /*isChosen=*/true);
  }

  Reliance finish(const Options &options) {
    while (!pending_.empty())
      follow(pending_.pop_back_val());
    Reliance reliance;
    for (const Conditional &conditional : transcript_.conditionals)
      if (isResolved(conditional) ||
          (choosers_.contains(&conditional) && asksCompiler(conditional)))
        reliance.branches.push_back(&conditional);
    for (const Conditional &conditional : transcript_.conditionals)
      if (isResolved(conditional) || holdsPassage(conditional) || bearing_.contains(&conditional))
        reliance.conditionals.push_back(&conditional);
    for (const auto &[text, name] : candidates_)
      if (std::optional<Switch> found = asSwitch(name, options))
        reliance.switches.push_back(std::move(*found));
    for (const auto &[text, name] : literals_)
      if (!candidates_.contains(text))
        reliance.switches.push_back({text, !fileDefinition(name),
                                     valueOf(*transcript_.macros.at(name).front().macro), true});
    return reliance;
  }

private:
  struct Mention {
    Name name;
    const Conditional *within;
    Reach reach;
  };

  bool isSystem(const Conditional &conditional) const {
    return sources_.isInSystemHeader(conditional.tests.front());
  }

  bool isInPassage(EventIndex event) const {
    const Passage *passage = llvm::partition_point(
        passages_, [&](const Passage &each) { return each.endEvent <= event; });
    return passage != passages_.end() && passage->firstEvent <= event;
  }

  /// The output has only the branch that the parse took.
  bool isResolved(const Conditional &conditional) const {
    return isInPassage(conditional.opens) || isInPassage(conditional.closes);
  }

  bool holdsPassage(const Conditional &conditional) const {
    const Passage *passage = llvm::partition_point(
        passages_, [&](const Passage &each) { return each.firstEvent <= conditional.opens; });
    return passage != passages_.end() && conditional.holds(passage->firstEvent);
  }

  std::vector<Name> namesIn(const MacroCall &call) const {
    std::vector<Name> names;
    for (const Token &token : rawTokens(
             preprocessor_, {call.spelled.getBegin(), pastToken(source_, call.spelled.getEnd())}))
      if (!wordOf(token).empty())
        names.push_back(preprocessor_.getIdentifierInfo(wordOf(token)));
    return names;
  }

  std::vector<Name> namesIn(const Conditional &conditional) const {
    std::vector<Name> names;
    for (const SourceLocation test : conditional.tests)
      for (const StringRef name : namesTestedAt(preprocessor_, test))
        names.push_back(preprocessor_.getIdentifierInfo(name));
    return names;
  }

  void index(const Declaration &declaration) {
    for (const StringRef name : declaration.names)
      declarations_[preprocessor_.getIdentifierInfo(name)].push_back(&declaration);
    if (declaration.names.empty())
      for (TokenIndex token = declaration.tokens.begin; token < declaration.tokens.end; ++token)
        if (source_.kind(token) == tok::identifier)
          nameless_[transcript_.tokens[token].identifier].push_back(&declaration);
  }

  /// Under another setting, skipped text may define a macro or add an overload.
  void indexSkipped(const Conditional &conditional) {
    const TokenIndex next = transcript_.events[conditional.opens].before;
    const auto around = llvm::partition_point(
        outline_.declarations, [&](const Declaration &each) { return each.tokens.begin < next; });
    const bool isOutside =
        around == outline_.declarations.begin() || !std::prev(around)->tokens.contains(next);
    const bool declares = isOutside && !holdsPassage(conditional);
    for (const SourceRange range : conditional.skipped) {
      StringRef previous;
      for (const Token &token : rawTokens(preprocessor_, range)) {
        const StringRef word = wordOf(token);
        const Name name = word.empty() ? nullptr : preprocessor_.getIdentifierInfo(word);
        if (name && (previous == "define" || previous == "undef" ||
                     (declares && declarations_.contains(name))))
          skippedWith_[name].push_back(&conditional);
        if (name && !holdsPassage(conditional) && declarations_.contains(name))
          skippedUses_[name].push_back(&conditional);
        if (isCoroutineKeyword(token))
          bearing_.insert(&conditional);
        // Nothing is known of a header that was not read.
        if (isOutside && previous == "include" && token.is(tok::string_literal))
          rely(conditional, Reach::UserMacros);
        previous = word;
      }
    }
  }

  void mention(Name name, EventIndex at, Reach reach) {
    const Conditional *within = transcript_.conditionalAt(at);
    if (mentioned_.insert({name, within, static_cast<int>(reach)}).second)
      pending_.push_back({name, within, reach});
  }

  void read(const Declaration &declaration) {
    if (visited_.insert(&declaration).second)
      read(declaration.tokens);
  }

  void read(TokenRange tokens) {
    const EventIndex first = transcript_.eventAfter(tokens.begin);
    const EventIndex end = transcript_.eventAfter(tokens.end - 1);
    for (TokenIndex token = tokens.begin; token < tokens.end; ++token)
      if (source_.kind(token) == tok::identifier)
        mention(transcript_.tokens[token].identifier, first, Reach::UserMacros);
    const MacroCall *opening = transcript_.callOf(tokens.begin);
    for (EventIndex event = opening ? opening->firstEvent : transcript_.eventBefore(tokens.begin);
         event < end; ++event) {
      const Event::Kind kind = transcript_.events[event].kind;
      if (kind == Event::Kind::Call)
        readCopiedCall(transcript_.callOfEvent(event));
      else if (kind == Event::Kind::If && event >= first)
        rely(*transcript_.conditionalAt(event + 1), Reach::UserMacros);
    }
  }

  void readCopiedCall(const MacroCall &call) {
    const std::vector<Name> names = namesIn(call);
    if (names.size() == 1 && isSettableLiteral(names.front()) && onlyRuns(call.tokens))
      literals_[names.front()->getName()] = names.front();
    else
      readCall(call, Reach::UserMacros);
  }

  /// Whether a flag, or else a default, makes `name` one literal.
  bool isSettableLiteral(Name name) const {
    const auto changes = transcript_.macros.lookup(name);
    const MacroInfo *macro = changes.size() == 1 ? changes.front().macro : nullptr;
    if (!macro || macro->getNumTokens() != 1 || !macro->tokens().front().isLiteral())
      return false;
    const Conditional *round = transcript_.conditionalAt(changes.front().event);
    return sources_.isWrittenInCommandLineFile(macro->getDefinitionLoc()) ||
           (round && !isSystem(*round) && namesIn(*round) == std::vector{name});
  }

  /// Whether the statement round `value` has no place where it could shape a type or a constant.
  bool onlyRuns(TokenRange value) const {
    const auto ends = [&](TokenIndex token) {
      return llvm::is_contained({tok::semi, tok::l_brace, tok::eof}, source_.kind(token));
    };
    TokenIndex begin = value.begin;
    while (begin > 0 && !ends(begin - 1))
      --begin;
    bool mayBeArgument = false;
    for (TokenIndex token = begin; token < source_.size() && !ends(token); ++token) {
      const tok::TokenKind kind = source_.kind(token);
      mayBeArgument |= kind == tok::less && token < value.begin;
      if ((mayBeArgument && token >= value.end &&
           llvm::is_contained({tok::greater, tok::greatergreater}, kind)) ||
          (token < value.begin &&
           llvm::is_contained({tok::l_square, tok::colon, tok::kw_const, tok::kw_constexpr,
                               tok::kw_template, tok::kw_case, tok::kw_alignas, tok::kw_noexcept,
                               tok::kw___attribute, tok::kw_decltype, tok::kw_sizeof},
                              kind)))
        return false;
    }
    return passageAt(value.begin) && !opensList(begin);
  }

  /// Whether `token` comes first in braces that are no block, such as an enumeration's.
  bool opensList(TokenIndex token) const {
    return token > 1 && source_.kind(token - 1) == tok::l_brace &&
           !llvm::is_contained({tok::r_paren, tok::kw_else, tok::kw_do, tok::kw_try},
                               source_.kind(token - 2)) &&
           (!passageAt(token) || passageAt(token)->tokens.begin != token - 1);
  }

  const Passage *passageAt(TokenIndex token) const {
    const Passage *passage = llvm::partition_point(
        passages_, [&](const Passage &each) { return each.tokens.end <= token; });
    return passage != passages_.end() && passage->tokens.contains(token) ? passage : nullptr;
  }

  void rely(const Conditional &conditional, Reach reach) {
    if (isResolved(conditional) || !relied_.insert({&conditional, static_cast<int>(reach)}).second)
      return;
    bearing_.insert(&conditional);
    for (const Name name : namesIn(conditional)) {
      // A system header's reserved names and fallbacks are its own affair.
      if (!isSystem(conditional) || (!name->getName().starts_with("_") && !fileDefinition(name))) {
        tested_.insert(name);
        candidates_[name->getName()] = name;
      }
      mention(name, conditional.opens, reach);
    }
  }

  /// Relies on each conditional that could take away what is at `event`, and leave its user.
  void relyOnThoseRound(EventIndex event, const Mention &user, bool isChosen) {
    for (const Conditional *round = transcript_.conditionalAt(event); round;
         round = round->parent) {
      if (user.within && (round == user.within || round->holds(user.within->opens)))
        break;
      rely(*round, user.reach);
      if (isChosen && !isSystem(*round))
        choosers_.insert(round);
    }
  }

  void follow(const Mention &user) {
    // A declaration with no name is found by those of the user's that it mentions.
    const bool isDeclared = declarations_.contains(user.name);
    for (const auto *table : {&declarations_, &nameless_})
      if (const auto found = table->find(user.name); isDeclared && found != table->end())
        for (const Declaration *declaration : found->second) {
          read(*declaration);
          relyOnThoseRound(transcript_.eventAfter(declaration->tokens.begin), user, true);
        }
    if (const auto found = skippedWith_.find(user.name); found != skippedWith_.end())
      for (const Conditional *conditional : found->second)
        rely(*conditional, user.reach);
    if (const auto found = transcript_.macros.find(user.name); found != transcript_.macros.end())
      for (const MacroChange &change : found->second)
        followMacro(change, user);
  }

  void followMacro(const MacroChange &change, const Mention &user) {
    const SourceLocation location = transcript_.events[change.event].location;
    if (sources_.isWrittenInCommandLineFile(location))
      candidates_[user.name->getName()] = user.name;
    else if (user.reach == Reach::UserMacros && sources_.isInSystemHeader(location))
      return;
    relyOnThoseRound(change.event, user, false);
    if (change.macro)
      for (const Token &token : change.macro->tokens())
        if (const Name name = token.getIdentifierInfo();
            name && change.macro->getParameterNum(name) < 0)
          mention(name, user.within ? user.within->opens + 1 : 0, user.reach);
  }

  /// Whether the answer comes from the compiler or its library, which no switch stands for.
  bool asksCompiler(const Conditional &conditional) const {
    return llvm::any_of(namesIn(conditional),
                        [](Name name) { return name->getName().starts_with("__"); });
  }

  /// The first `#define` of `name` in a file.
  const MacroChange *fileDefinition(Name name) const {
    if (const auto found = transcript_.macros.find(name); found != transcript_.macros.end())
      for (const MacroChange &change : found->second)
        if (change.macro && fileOf(change.macro->getDefinitionLoc()))
          return &change;
    return nullptr;
  }

  const FileEntry *fileOf(SourceLocation location) const {
    return sources_.getFileEntryForID(sources_.getFileID(location));
  }

  /// Whether the `-include` flags led to `location`, and not the main file.
  bool isForced(SourceLocation location) const {
    while (sources_.getIncludeLoc(sources_.getFileID(location)).isValid())
      location = sources_.getIncludeLoc(sources_.getFileID(location));
    return sources_.getFileID(location) != sources_.getMainFileID();
  }

  std::optional<std::string> valueOf(const MacroInfo &macro) const {
    std::string value;
    for (const Token &token : macro.tokens()) {
      if (token.getIdentifierInfo() && token.getIdentifierInfo()->hadMacroDefinition())
        return std::nullopt;
      value +=
          (token.hasLeadingSpace() && !value.empty() ? " " : "") + preprocessor_.getSpelling(token);
    }
    return macro.isObjectLike() ? std::optional(value) : std::nullopt;
  }

  std::optional<Switch> asSwitch(Name name, const Options &options) const {
    if (name->getName().starts_with("__") || name->getName().starts_with("DECORO_"))
      return std::nullopt;
    // The parse had it from the building compiler, which is then the one to know.
    if (name->hadMacroDefinition() && !transcript_.macros.contains(name))
      return std::nullopt;
    // The check is made before the main file, where only the flags and `-include` have had effect.
    const MacroInfo *given = nullptr;
    for (const MacroChange &change : transcript_.macros.lookup(name))
      if (isForced(transcript_.events[change.event].location))
        given = change.macro;
    if (given)
      return sources_.isWrittenInCommandLineFile(given->getDefinitionLoc())
                 ? std::optional(Switch{name->getName(), true, valueOf(*given)})
                 : std::nullopt;
    const MacroChange *definition = fileDefinition(name);
    if (!tested_.contains(name) || (definition && isGuard(*definition)))
      return std::nullopt;
    const Conditional *round = definition ? transcript_.conditionalAt(definition->event) : nullptr;
    const bool isDefault = round && llvm::is_contained(namesIn(*round), name);
    const Switch found{name->getName(), false,
                       isDefault ? valueOf(*definition->macro) : std::nullopt};
    // Whoever includes a header may have met that definition already.
    return options.header && definition && !found.value ? std::nullopt : std::optional(found);
  }

  bool isGuard(const MacroChange &definition) const {
    const Conditional *round = transcript_.conditionalAt(definition.event);
    return definition.macro->isUsedForHeaderGuard() ||
           (round && definition.macro->tokens_empty() &&
            transcript_.events[round->opens].before != transcript_.events[round->closes].before);
  }

  const Source &source_;
  const Transcript &transcript_;
  Preprocessor &preprocessor_;
  const SourceManager &sources_;
  const Outline &outline_;
  ArrayRef<Passage> passages_;
  llvm::DenseMap<Name, SmallVector<const Declaration *, 1>> declarations_;
  llvm::DenseMap<Name, SmallVector<const Declaration *, 1>> nameless_;
  llvm::DenseMap<Name, SmallVector<const Conditional *, 1>> skippedWith_;
  llvm::DenseMap<Name, SmallVector<const Conditional *, 1>> skippedUses_;

  SmallVector<Mention> pending_;
  llvm::DenseSet<std::tuple<Name, const Conditional *, int>> mentioned_;
  llvm::DenseSet<const Declaration *> visited_;
  llvm::DenseSet<std::pair<const Conditional *, int>> relied_;
  llvm::DenseSet<const Conditional *> choosers_; ///< Each holds a declaration that is used outside.
  llvm::DenseSet<const Conditional *> bearing_;
  llvm::DenseSet<Name> tested_;
  std::map<StringRef, Name> candidates_;
  std::map<StringRef, Name> literals_; ///< Another value of the same type does no harm.
};

} // namespace

Reliance relianceOf(const Source &source, const Edits &edits, const Outline &outline,
                    const Options &options) {
  // Only printing tells which calls are expanded.
  Writer discarded(source.preprocessor().getSourceManager(), options);
  const Checks none;
  Printer printer(source, edits, none, discarded);
  const std::vector<Passage> passages = printer.passages();
  for (const Passage &passage : passages)
    printer.print(passage);

  const Transcript &transcript = source.transcript();
  Search search(source, outline, passages);
  for (const Passage &passage : passages) {
    search.startAt(passage.tokens);
    for (EventIndex event = passage.firstEvent; event < passage.endEvent; ++event)
      if (transcript.events[event].kind == Event::Kind::Call)
        if (const MacroCall &call = transcript.callOfEvent(event);
            printer.expandedCalls().contains(&call) || search.dropsArguments(call))
          search.readCall(call, Reach::AllMacros);
  }
  for (const TokenIndex token : outline.instantiations)
    search.startAt({token, token + 1});
  search.readIncludes();
  return search.finish(options);
}

} // namespace decoro
