//===- Site.cpp - A coroutine as a place to write code in -----------------===//

#include "spell/Site.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace decoro {

Site::Site(Sema &sema, const Source &source, const Options &options, const Coroutine &coroutine,
           const Site *outer)
    : Body(sema, source, options, coroutine), localNames_(variables.localNames()),
      speller(*coroutine.pattern, localNames_), outer_(outer) {
  const TokenIndex start = std::min(indexOf(coroutine.pattern->getOuterLocStart()),
                                    indexOf(coroutine.pattern->getLocation()));
  for (TokenIndex token = start; token != coroutine.body.end; ++token)
    if (source.kind(token) == tok::identifier)
      taken_.insert(source.name(token));
  standardPrefix_ = speller.isShadowed("std") ? "::std::" : "std::";
}

bool Site::isTaken(StringRef name) const {
  return taken_.contains(name) || (outer_ && outer_->isTaken(name));
}

std::string Site::freshName(StringRef base) {
  // A name with two underscores in a row is reserved.
  std::string name = base.str();
  if (const std::size_t at = name.find("__"); at != std::string::npos)
    return freshName(name.erase(at, 1));
  while (isTaken(name) || speller.isTemplateParameter(name)) {
    unsigned &counter = counters_[base];
    counter = std::max(counter, 1U) + 1;
    name = (base + "_" + Twine(counter)).str();
  }
  taken_.insert(name);
  localNames_.insert(name);
  return name;
}

std::string Site::numberedName(StringRef base) {
  return freshName((base + "_" + Twine(++counters_[base])).str());
}

std::string Site::freshPrefix(std::string base) const {
  const auto isPrefix = [&](StringRef name) {
    return name.consume_front(base) && !name.empty() && isDigit(name.front());
  };
  for (TokenIndex token = coroutine.body.begin; token != coroutine.body.end; ++token)
    if (isPrefix(source.name(token)))
      return freshPrefix(base + "at_");
  return base;
}

Code Site::detached(const Code &code) const {
  const bool callsMacro = llvm::any_of(code.pieces(), [&](const Code::Piece &piece) {
    return llvm::any_of(llvm::seq(piece.range.begin, piece.range.end),
                        [&](TokenIndex token) { return source.location(token).isMacroID(); });
  });
  return callsMacro ? code : flattened(code);
}

/// By the usual style, since the space that was there may have been a line break or in a macro.
bool Site::isSpacedBefore(TokenIndex token) const {
  return !llvm::is_contained({tok::l_paren, tok::l_brace, tok::l_square, tok::exclaim, tok::tilde},
                             source.kind(token - 1)) &&
         !llvm::is_contained({tok::r_paren, tok::r_brace, tok::r_square, tok::comma, tok::period,
                              tok::arrow, tok::l_square, tok::semi},
                             source.kind(token)) &&
         !(llvm::is_contained({tok::l_paren, tok::l_brace}, source.kind(token)) &&
           llvm::is_contained({tok::identifier, tok::r_paren, tok::greater},
                              source.kind(token - 1)));
}

Code Site::splice(TokenRange range, std::vector<Replacement> replacements) const {
  llvm::stable_sort(replacements,
                    [](const auto &a, const auto &b) { return a.range.begin < b.range.begin; });
  Code code;
  const auto append = [&](TokenIndex at, const Code &more) {
    if (!code.empty() && !more.empty() && isSpacedBefore(at))
      code += " ";
    code += more;
  };
  for (const Replacement &replacement : replacements) {
    append(range.begin, TokenRange{range.begin, replacement.range.begin});
    append(replacement.range.begin, replacement.code);
    range.begin = replacement.range.end;
  }
  append(range.begin, range);
  return code;
}

Code Site::flattened(const Code &code) const {
  return mapPieces(code, [this](const Code::Piece &piece) -> Code {
    if (piece.kind == Code::Kind::Tokens)
      return source.text(piece.range);
    return piece.kind == Code::Kind::Name ? piece.text : Code(piece);
  });
}

bool Site::mentions(const Code &code, llvm::function_ref<bool(StringRef)> matches) const {
  return llvm::any_of(code.pieces(), [&](const Code::Piece &piece) {
    if (piece.kind == Code::Kind::Name)
      return matches(piece.text);
    return llvm::any_of(llvm::seq(piece.range.begin, piece.range.end), [&](TokenIndex token) {
      const StringRef name = source.name(token);
      return !name.empty() && source.kind(token - 1) != tok::coloncolon && matches(name);
    });
  });
}

bool Site::hasToken(const Code &code, tok::TokenKind kind) const {
  return llvm::any_of(code.pieces(), [&](const Code::Piece &piece) {
    return llvm::any_of(llvm::seq(piece.range.begin, piece.range.end),
                        [&](TokenIndex token) { return source.kind(token) == kind; });
  });
}

bool Site::isEarly(const Code &code) const {
  return !variables.usesNamespace() && !hasToken(code, tok::l_brace) &&
         !hasToken(code, tok::kw___attribute) && !mentions(code, [this](StringRef name) {
           return localNames_.contains(name) || name == "auto" || name == "this" ||
                  name == "decltype";
         });
}

} // namespace decoro
