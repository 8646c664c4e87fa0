//===- Reporter.h - What the lifetime warnings share ------------------------------------------===//
#ifndef DECORO_WARN_REPORTER_H
#define DECORO_WARN_REPORTER_H

#include "source/Options.h"

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"

namespace decoro::warn {

class Reporter {
public:
  Reporter(clang::ASTContext &ast, const Options &options) : ast_(ast), options_(options) {}

  /// Says nothing if the warning is off, or `culprit` is in a system header or has had its turn.
  void report(Warning warning, const clang::Expr &culprit, const llvm::Twine &message,
              const clang::Stmt &evidence, const llvm::Twine &note, const llvm::Twine &fix);

private:
  clang::ASTContext &ast_;
  const Options &options_;
  llvm::DenseSet<clang::SourceLocation> seen_;
};

/// A call or a construction, with a member operator's object apart from its arguments.
struct Call {
  const clang::FunctionDecl *callee = nullptr; ///< Its definition, if there is one.
  const clang::Expr *object = nullptr;
  llvm::ArrayRef<const clang::Expr *> arguments; ///< No more than it has parameters.
};
Call callAt(const clang::Stmt *statement);

bool isStandard(const clang::FunctionDecl *function, llvm::ArrayRef<llvm::StringRef> names);

/// The whole object that a glvalue is, or is a part of.
const clang::Expr *wholeObjectOf(const clang::Expr *place);

/// Visits what `statement` evaluates as it is written, each operand before its operator. Leaves out
/// the bodies of lambdas.
void forEachEvaluated(const clang::Stmt *statement,
                      llvm::function_ref<void(const clang::Stmt &)> visit);

/// Temporaries that a coroutine refers to and outlives.
void checkTemporaries(clang::ASTContext &ast, Reporter &reporter);

} // namespace decoro::warn

#endif
