//===- Context.h - What every part of one coroutine's lowering shares -----===//
#ifndef DECORO_LOWER_CONTEXT_H
#define DECORO_LOWER_CONTEXT_H

#include "find/Coroutines.h"
#include "lower/Evidence.h"
#include "lower/Facts.h"
#include "lower/Speller.h"
#include "lower/Syntax.h"
#include "lower/Variables.h"
#include "source/Edits.h"
#include "source/Options.h"

#include "clang/Sema/Sema.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <string>

namespace decoro {

struct Replacement {
  TokenRange range;
  Code code;
};

class Context {
public:
  /// `outer` is the context of the coroutine that this one is written in, if any.
  Context(clang::Sema &sema, const Source &source, const Options &options,
          const Coroutine &coroutine, const Context *outer);

  /// `base`, or else `base_2` and so on: a name that means nothing in the coroutine yet. It depends
  /// on the coroutine's own text alone, so every translation unit picks the same one.
  std::string freshName(llvm::StringRef base);
  /// `base_1`, `base_2` and so on.
  std::string numberedName(llvm::StringRef base);
  /// A prefix that no name in the coroutine starts with.
  std::string freshPrefix(std::string base) const;

  /// A name from decoro's runtime, or from the standard library, qualified as it needs to be.
  std::string runtime(llvm::StringRef name) const { return runtimePrefix_ + name.str(); }
  std::string standard(llvm::StringRef name) const { return standardPrefix_ + name.str(); }

  /// The tokens of `range`, with parts of it replaced.
  Code splice(TokenRange range, std::vector<Replacement> replacements) const;
  /// Whether `code` has an unqualified name that `matches` accepts.
  bool mentions(const Code &code, llvm::function_ref<bool(llvm::StringRef)> matches) const;
  /// The code on one line, with macros expanded and no edit applied.
  std::string text(const Code &code) const;
  /// The code as generated text, unless it calls a macro. The user's own tokens would take their
  /// line with them, and a breakpoint on that line would stop at the copy.
  Code detached(const Code &code) const;
  /// "the `co_await` at 12:5", for the first suspension in `range`.
  std::string describeSuspension(TokenRange range) const;

  /// Reports what cannot be lowered, and how to write it so that it can.
  void refuse(TokenRange where, const std::string &cause, const std::string &rewrite,
              const clang::FunctionDecl *instance = nullptr) const;
  void warn(TokenRange where, const std::string &message) const;
  void note(TokenRange where, const std::string &message) const;

  TokenIndex indexOf(clang::SourceLocation location) const { return source.indexOf(location); }
  TokenRange rangeOf(const clang::Expr *core) const { return syntax.rangeOf(core); }

  clang::Sema &sema;
  clang::ASTContext &ast;
  const Source &source;
  const Options &options;
  const Coroutine &coroutine;
  const Judge judge;
  const Syntax syntax;
  const Facts facts;
  const Variables variables;

private:
  llvm::StringSet<> localNames_;

public:
  const Speller speller;

  Edits edits;
  /// Constants that name the coroutine, declared outside the lambda that its body becomes.
  std::vector<Code> locations;
  llvm::StringMap<std::string> locationNames;
  /// The calls, in every instance, whose default arguments have been written out.
  llvm::DenseSet<const clang::Expr *> writtenDefaults;
  /// The `decltype` of each variable whose name now belongs to a reference.
  llvm::DenseMap<const clang::ValueDecl *, Code> declaredTypes;
  /// What replaces the name of each variable that cannot be given such a reference.
  llvm::DenseMap<const clang::ValueDecl *, Code> replacements;

private:
  bool isSpacedBefore(TokenIndex token) const;
  bool isTaken(llvm::StringRef name) const;
  void report(clang::DiagnosticIDs::Level level, TokenRange where, const std::string &text) const;

  const Context *outer_;
  llvm::StringSet<> taken_;
  llvm::StringMap<unsigned> counters_;
  std::string runtimePrefix_, standardPrefix_;
};

} // namespace decoro

#endif
