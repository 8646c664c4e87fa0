//===- Site.h - A coroutine as a place to write code in -------------------===//
#ifndef DECORO_SPELL_SITE_H
#define DECORO_SPELL_SITE_H

#include "analysis/Body.h"
#include "spell/Types.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace decoro {

struct Replacement {
  TokenRange range;
  Code code;
};

class Site : public Body {
public:
  /// `outer` is the site of the coroutine that this one is written in, if any.
  Site(clang::Sema &sema, const Source &source, const Options &options, const Coroutine &coroutine,
       const Site *outer);

  /// `base`, or else `base_2` and so on: a name that means nothing in the coroutine yet. It depends
  /// on the coroutine's own text alone, so every translation unit picks the same one.
  std::string freshName(llvm::StringRef base);
  /// `base_1`, `base_2` and so on.
  std::string numberedName(llvm::StringRef base);
  /// A prefix that no name in the coroutine starts with.
  std::string freshPrefix(std::string base) const;
  /// A name from the standard library, qualified as it needs to be.
  std::string standard(llvm::StringRef name) const { return standardPrefix_ + name.str(); }

  /// The tokens of `range`, with some of them replaced.
  Code splice(TokenRange range, std::vector<Replacement> replacements) const;
  /// The code with the user's tokens as generated text: macros expanded, and no edit applied.
  Code flattened(const Code &code) const;
  /// The same, unless it calls a macro. The user's own tokens would take their line with them, and
  /// a breakpoint on that line would stop at the copy.
  Code detached(const Code &code) const;

  /// Whether `code` has an unqualified name or a keyword that `matches` accepts.
  bool mentions(const Code &code, llvm::function_ref<bool(llvm::StringRef)> matches) const;
  bool hasToken(const Code &code, clang::tok::TokenKind kind) const;
  /// Whether the type or the constant means before the body what it means inside.
  bool isEarly(const Code &code) const;

private:
  llvm::StringSet<> localNames_;

public:
  const TypeSpeller speller;

  /// Constants that name the coroutine, declared outside the lambda that its body becomes.
  std::vector<Code> locations;
  llvm::StringMap<std::string> locationNames;
  /// The calls, in every instance, whose default arguments have been written out.
  llvm::DenseSet<const clang::Expr *> writtenDefaults;

private:
  bool isSpacedBefore(TokenIndex token) const;
  bool isTaken(llvm::StringRef name) const;

  const Site *outer_;
  llvm::StringSet<> taken_;
  llvm::StringMap<unsigned> counters_;
  std::string standardPrefix_;
};

} // namespace decoro

#endif
