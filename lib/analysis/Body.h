//===- Body.h - One coroutine, and what is known of it --------------------===//
#ifndef DECORO_ANALYSIS_BODY_H
#define DECORO_ANALYSIS_BODY_H

#include "analysis/Evidence.h"
#include "analysis/Facts.h"
#include "analysis/Syntax.h"
#include "analysis/Variables.h"
#include "find/Coroutines.h"
#include "source/Options.h"

#include "clang/Sema/Sema.h"

#include <string>

namespace decoro {

class Body {
public:
  Body(clang::Sema &sema, const Source &source, const Options &options, const Coroutine &coroutine);

  TokenIndex indexOf(clang::SourceLocation location) const { return source.indexOf(location); }
  TokenRange rangeOf(const clang::Expr *core) const { return syntax.rangeOf(core); }
  /// "the `co_await` at 12:5", for the first suspension in `range`.
  std::string describeSuspension(TokenRange range) const;

  /// Reports what cannot be lowered, and how to write it so that it can.
  void refuse(TokenRange where, const std::string &cause, const std::string &rewrite,
              const clang::FunctionDecl *instance = nullptr) const;
  void warn(TokenRange where, const std::string &message) const;
  void note(TokenRange where, const std::string &message) const;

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
  void report(clang::DiagnosticIDs::Level level, TokenRange where, const std::string &text) const;
};

} // namespace decoro

#endif
