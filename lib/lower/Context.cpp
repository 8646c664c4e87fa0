//===- Context.cpp - What every part of one coroutine's lowering shares ---===//

#include "lower/Context.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace decoro {

Context::Context(Sema &sema, const Source &source, const Options &options,
                 const Coroutine &coroutine, const Context *outer)
    : sema(sema), ast(sema.getASTContext()), source(source), options(options), coroutine(coroutine),
      judge(source, options, *coroutine.pattern), syntax(source), facts(coroutine, source),
      variables(coroutine, source, facts, options), localNames_(variables.localNames()),
      speller(*coroutine.pattern, localNames_), outer_(outer) {
  const TokenIndex start = std::min(indexOf(coroutine.pattern->getOuterLocStart()),
                                    indexOf(coroutine.pattern->getLocation()));
  for (TokenIndex token = start; token != coroutine.body.end; ++token)
    if (source.kind(token) == tok::identifier)
      taken_.insert(source.name(token));
  runtimePrefix_ = speller.isShadowed("decoro") ? "::decoro::" : "decoro::";
  standardPrefix_ = speller.isShadowed("std") ? "::std::" : "std::";
}

bool Context::isTaken(StringRef name) const {
  return taken_.contains(name) || (outer_ && outer_->isTaken(name));
}

std::string Context::freshName(StringRef base) {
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

std::string Context::numberedName(StringRef base) {
  return freshName((base + "_" + Twine(++counters_[base])).str());
}

std::string Context::freshPrefix(std::string base) const {
  const auto isPrefix = [&](StringRef name) {
    return name.consume_front(base) && !name.empty() && isDigit(name.front());
  };
  for (TokenIndex token = coroutine.body.begin; token != coroutine.body.end; ++token)
    if (isPrefix(source.name(token)))
      return freshPrefix(base + "at_");
  return base;
}

bool Context::mentions(const Code &code, llvm::function_ref<bool(StringRef)> matches) const {
  const std::string line = text(code);
  const auto isWord = [](char c) { return isAsciiIdentifierContinue(c, true) || !isASCII(c); };
  for (StringRef rest = line; !rest.empty();) {
    const StringRef gap = rest.take_until(isWord);
    const StringRef word = rest.drop_front(gap.size()).take_while(isWord);
    if (!word.empty() && !gap.rtrim().ends_with("::") && matches(word))
      return true;
    rest = rest.drop_front(gap.size() + word.size());
  }
  return false;
}

std::string Context::text(const Code &code) const {
  std::string line;
  for (const Code::Piece &piece : code.pieces())
    if (piece.kind == Code::Kind::Text)
      line += piece.text;
    else if (piece.kind == Code::Kind::Tokens)
      line += source.text(piece.range);
  return line;
}

Code Context::detached(const Code &code) const {
  const bool callsMacro = llvm::any_of(code.pieces(), [&](const Code::Piece &piece) {
    return llvm::any_of(llvm::seq(piece.range.begin, piece.range.end),
                        [&](TokenIndex token) { return source.location(token).isMacroID(); });
  });
  return callsMacro ? code : text(code);
}

/// By the usual style, since the space that was there may have been a line break or in a macro.
bool Context::isSpacedBefore(TokenIndex token) const {
  return !llvm::is_contained({tok::l_paren, tok::l_brace, tok::l_square, tok::exclaim, tok::tilde},
                             source.kind(token - 1)) &&
         !llvm::is_contained({tok::r_paren, tok::r_brace, tok::r_square, tok::comma, tok::period,
                              tok::arrow, tok::l_square, tok::semi},
                             source.kind(token)) &&
         !(llvm::is_contained({tok::l_paren, tok::l_brace}, source.kind(token)) &&
           llvm::is_contained({tok::identifier, tok::r_paren, tok::greater},
                              source.kind(token - 1)));
}

Code Context::splice(TokenRange range, std::vector<Replacement> replacements) const {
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

std::string Context::describeSuspension(TokenRange range) const {
  const TokenIndex keyword = facts.firstSuspensionIn(range);
  const PresumedLoc place = source.place(keyword);
  const StringRef name =
      source.kind(keyword) == tok::r_paren ? "for co_await" : source.name(keyword);
  return ("the `" + name + "` at " + Twine(place.getLine()) + ":" + Twine(place.getColumn())).str();
}

void Context::report(DiagnosticIDs::Level level, TokenRange where, const std::string &text) const {
  DiagnosticsEngine &diagnostics = ast.getDiagnostics();
  const SourceRange range(source.location(where.begin),
                          source.location(std::max(where.end, where.begin + 1) - 1));
  diagnostics.Report(range.getBegin(), diagnostics.getDiagnosticIDs()->getCustomDiagID(level, "%0"))
      << text << range;
}

void Context::refuse(TokenRange where, const std::string &cause, const std::string &rewrite,
                     const FunctionDecl *instance) const {
  report(DiagnosticIDs::Error, where, cause);
  if (instance && instance != coroutine.pattern) {
    std::string name;
    llvm::raw_string_ostream out(name);
    instance->getNameForDiagnostic(out, ast.getPrintingPolicy(), true);
    note(where, "in the instantiation '" + name + "'");
  }
  note(where, "to fix this, " + rewrite);
}

void Context::warn(TokenRange where, const std::string &message) const {
  report(DiagnosticIDs::Warning, where, message);
}

void Context::note(TokenRange where, const std::string &message) const {
  report(DiagnosticIDs::Note, where, message);
}

} // namespace decoro
