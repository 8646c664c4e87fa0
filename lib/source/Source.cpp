//===- Source.cpp - The tokens of a translation unit, spelled and expanded --------------------===//
#include "source/Source.h"

#include "source/Bytes.h"
#include "source/Transcript.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"

#include <algorithm>

using namespace clang;

namespace decoro {

Source::Source(Preprocessor &preprocessor)
    : preprocessor_(preprocessor), transcript_(record(preprocessor)) {}

TokenIndex Source::size() const { return static_cast<TokenIndex>(transcript_->tokens.size()); }

tok::TokenKind Source::kind(TokenIndex token) const { return transcript_->tokens[token].kind; }

SourceLocation Source::location(TokenIndex token) const {
  return transcript_->tokens[token].location;
}

PresumedLoc Source::place(TokenIndex token) const {
  const SourceManager &sources = preprocessor_.getSourceManager();
  return sources.getPresumedLoc(sources.getFileLoc(location(token)));
}

StringRef Source::name(TokenIndex token) const {
  const IdentifierInfo *identifier = transcript_->tokens[token].identifier;
  return identifier ? identifier->getName() : StringRef();
}

std::string Source::spelling(TokenIndex token) const {
  if (StringRef word = name(token); !word.empty())
    return word.str();
  SmallString<64> buffer;
  SourceLocation spelled = preprocessor_.getSourceManager().getSpellingLoc(location(token));
  return preprocessor_.getSpelling(spelled, buffer).str();
}

std::string Source::text(const Code &code) const {
  std::string line;
  for (const Code::Piece &piece : code.pieces())
    if (piece.kind == Code::Kind::Text || piece.kind == Code::Kind::Tokens)
      line += piece.text + text(piece.range);
  return line;
}

std::string Source::text(TokenRange range) const {
  std::string line;
  for (TokenIndex token = range.begin; token < range.end; ++token) {
    std::string word = spelling(token);
    std::ranges::replace_if(word, [](char byte) { return lineBreaks.contains(byte); }, ' ');
    bool fromMacro = location(token).isMacroID() || (token > 0 && location(token - 1).isMacroID());
    if (!line.empty() &&
        (transcript_->tokens[token].spaceBefore || (fromMacro && wouldGlue(line, word))))
      line += ' ';
    line += word;
  }
  return line;
}

bool Source::isMacroName(StringRef name) const {
  const IdentifierTable &identifiers = preprocessor_.getIdentifierTable();
  auto found = identifiers.find(name);
  return found != identifiers.end() && found->second->hadMacroDefinition();
}

const std::vector<Source::Stretch> &Source::stretchesByLocation() const {
  if (indexed_ == size())
    return stretches_;
  indexed_ = size();
  stretches_.clear();
  TokenIndex end = size();
  for (TokenIndex begin : llvm::reverse(transcript_->stretches)) {
    stretches_.push_back({location(begin), {begin, end}});
    end = begin;
  }
  llvm::sort(stretches_, [](const Stretch &a, const Stretch &b) { return a.begin < b.begin; });
  return stretches_;
}

TokenIndex Source::indexOf(SourceLocation location) const {
  const SourceManager &sources = preprocessor_.getSourceManager();
  const std::vector<Stretch> &stretches = stretchesByLocation();
  while (true) {
    auto next = llvm::partition_point(
        stretches, [&](const Stretch &stretch) { return stretch.begin <= location; });
    if (next == stretches.begin())
      return 0;
    TokenRange range = std::prev(next)->tokens;
    const ExpandedToken *tokens = transcript_->tokens.data();
    const ExpandedToken *found = std::prev(std::partition_point(
        tokens + range.begin, tokens + range.end,
        [&](const ExpandedToken &token) { return token.location <= location; }));
    if (location.isFileID() || found->location == location ||
        sources.isWrittenInSameFile(found->location, location))
      return static_cast<TokenIndex>(found - tokens);
    // The parser splits `>>` by making up an expansion whose origin is the whole token.
    location = sources.getImmediateExpansionRange(location).getBegin();
  }
}

} // namespace decoro
