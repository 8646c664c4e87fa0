//===- Prelude.cpp - Where the output includes the runtime ------------------------------------===//
#include "assemble/Prelude.h"

#include "source/Bytes.h"
#include "source/Placement.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace decoro {
namespace {

/// The definitions that the user's files and flags make before `token`.
std::vector<const Event *> definitionsBefore(const Source &source, TokenIndex token) {
  const SourceManager &sources = source.preprocessor().getSourceManager();
  const Transcript &transcript = source.transcript();
  std::vector<const Event *> definitions;
  for (const Event &event : ArrayRef(transcript.events).take_front(transcript.eventAfter(token)))
    if (event.kind == Event::Kind::Define && !sources.isInSystemHeader(event.location))
      definitions.push_back(&event);
  return definitions;
}

StringRef nameOf(const Event &definition) { return definition.text.take_while(isIdentifierByte); }

/// Whether `definition` is addressed to the standard library or the runtime.
bool configures(const Source &source, const Event &definition) {
  const StringRef name = nameOf(definition);
  const Preprocessor &preprocessor = source.preprocessor();
  const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  return (name.starts_with("_") || name.starts_with("DECORO_")) &&
         !(macro && macro->isUsedForHeaderGuard());
}

/// The start of the outermost conditional of `file` that holds `offset`, or else of the directive
/// that does. A conditional that also holds `after` cannot be left.
unsigned leaveDirectives(const Source &source, FileID file, unsigned offset, unsigned after) {
  SmallVector<unsigned> open;
  for (const Directive &directive : scanDirectives(source.preprocessor(), file)) {
    if (directive.begin > offset)
      break;
    if (directive.kind == Directive::Kind::If)
      open.push_back(directive.begin);
    else if (directive.kind == Directive::Kind::EndIf && !open.empty())
      open.pop_back();
    else if (offset < directive.nextLine)
      offset = directive.begin;
  }
  const unsigned *outermost = llvm::lower_bound(open, after);
  return outermost == open.end() ? offset : *outermost;
}

/// The token after the declarations that stand in for <coroutine>; zero if that is included.
TokenIndex pastOwnHandle(const Source &source) {
  if (source.isMacroName("DECORO_COMPAT_COROUTINE"))
    return 0;
  SmallVector<StringRef, 2> missing{"coroutine_handle", "coroutine_traits"};
  int depth = 0;
  for (TokenIndex token = 1; token + 1 < source.size(); ++token) {
    depth += int{source.kind(token) == tok::l_brace} - int{source.kind(token) == tok::r_brace};
    if (llvm::is_contained({tok::kw_struct, tok::kw_class}, source.kind(token - 1)))
      llvm::erase(missing, source.name(token));
    if (missing.empty() && depth == 0 && source.kind(token) == tok::r_brace)
      return token + (source.kind(token + 1) == tok::semi ? 2 : 1);
  }
  return 0;
}

/// The runtime's own words are in lower or mixed case, or a single letter.
bool mayClash(StringRef name) {
  return !name.starts_with("_") && (name.size() == 1 || llvm::any_of(name, isLowercase));
}

/// An empty prelude before the token `first`, and after all tokens before that.
Prelude place(TokenIndex first, const Source &source, Headers &headers) {
  const SourceManager &sources = source.preprocessor().getSourceManager();
  const std::vector<const Event *> definitions = definitionsBefore(source, first);
  SourceLocation setting;
  for (const Event *definition : definitions)
    if (configures(source, *definition) &&
        sources.getFileEntryForID(sources.getFileID(definition->location)))
      setting = definition->location;
  if (first > 0)
    setting = beginOf(source, first - 1);

  // Walk out from the first token to the innermost file that also leads to the last setting.
  auto offsetIn = [&](FileID file, SourceLocation location) -> std::optional<unsigned> {
    while (location.isValid() && sources.getFileID(location) != file)
      location = sources.getIncludeLoc(sources.getFileID(location));
    return location.isValid() ? std::optional(sources.getFileOffset(location)) : std::nullopt;
  };
  const SourceLocation code = beginOf(source, first);
  Prelude prelude;
  prelude.before = sources.getLocForStartOfFile(sources.getMainFileID());
  if (offsetIn(sources.getMainFileID(), code)) {
    FileID file = sources.getFileID(code);
    while (file != sources.getMainFileID() && !offsetIn(file, setting))
      file = sources.getFileID(sources.getIncludeLoc(file));
    headers.absorb(file);
    prelude.before =
        sources.getComposedLoc(file, leaveDirectives(source, file, offsetIn(file, code).value_or(0),
                                                     offsetIn(file, setting).value_or(0)));
  }

  for (const Event *definition : definitions)
    if (mayClash(nameOf(*definition)))
      prelude.hidden.insert(nameOf(*definition));
  return prelude;
}

} // namespace

std::vector<Prelude> placePreludes(const Source &source, Headers &headers,
                                   ArrayRef<StringRef> runtimeHeaders) {
  std::vector<Prelude> preludes;
  const TokenIndex first = pastOwnHandle(source);
  if (first > 0)
    preludes.emplace_back(place(0, source, headers)).headers = {"decoro/platform/own_handle.h"};

  Prelude &runtime = preludes.emplace_back(place(first, source, headers));
  runtime.isStamped = true;
  // If the program's own include of this came first, with no stamp, it would mean format 1.
  if (source.isMacroName("DECORO_RUNTIME_H")) {
    runtime.headers = {"decoro/runtime.h"};
  } else {
    runtime.headers = {"decoro/core.h"};
    llvm::append_range(runtime.headers, runtimeHeaders);
  }
  return preludes;
}

} // namespace decoro
