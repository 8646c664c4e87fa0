//===- Certainty.h - What cannot change behind the output's back ----------===//
//
// A tracked output is made again whenever a header changes, so everything in sight is certain. Any
// other may be checked in, and is certain only of its own text and of what the standard specifies.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_CERTAINTY_H
#define DECORO_ANALYSIS_CERTAINTY_H

#include "source/Options.h"

#include "clang/AST/ASTContext.h"

namespace decoro {

class Certainty {
public:
  Certainty(const clang::FunctionDecl &coroutine, const Options &options);

  /// Whether the text at `location` is certain.
  bool holds(clang::SourceLocation location) const;
  /// Whether what this definition does with its arguments is.
  bool ofBody(const clang::FunctionDecl &definition) const;
  /// Whether an object of the type will still be built, copied and destroyed as it is now.
  bool ofType(clang::QualType type) const;
  /// Whether the expression will still have its type, and still be a constant if it is one.
  bool ofExpression(const clang::Stmt *expression) const { return ofExpression(expression, 0); }

private:
  bool ofClass(const clang::CXXRecordDecl &record) const;
  bool ofArgument(const clang::TemplateArgument &argument) const;
  bool ofEntity(const clang::ValueDecl &decl, unsigned depth) const;
  bool ofExpression(const clang::Stmt *expression, unsigned depth) const;

  const clang::SourceManager &sources_;
  /// The output has a copy of the coroutine's own file.
  clang::FileID own_;
  bool tracked_;
};

} // namespace decoro

#endif
