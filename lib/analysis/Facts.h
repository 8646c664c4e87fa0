//===- Facts.h - What each instantiation made of the written code ---------===//
//
// The lowering walks the coroutine as it is written. In a template that says nothing of
// conversions, temporaries or overloads, so every question about meaning is put to all the
// instances. A function that is no template is its own single instance.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_FACTS_H
#define DECORO_ANALYSIS_FACTS_H

#include "analysis/Syntax.h"
#include "compat/Ast.h"
#include "find/Coroutines.h"
#include "machine/Machine.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"

#include <vector>

namespace decoro {

/// One operand in one instance. An element of a pack counts as a use of the pattern.
struct Use : Operand {
  const clang::FunctionDecl *instance = nullptr;
};

class Facts {
public:
  Facts(const Coroutine &coroutine, const Source &source);

  /// Empty in code that no instance has: an unused template, or a discarded `if constexpr` arm.
  llvm::ArrayRef<Use> usesOf(const clang::Expr *core) const;
  /// The uses of every operand, outer before inner.
  std::vector<llvm::ArrayRef<Use>> operands() const;
  llvm::ArrayRef<const clang::VarDecl *> versionsOf(const clang::VarDecl &variable) const;

  /// What each instance calls on the promise for it.
  llvm::ArrayRef<Use> promiseCallsOf(const clang::CoreturnStmt &statement) const;

  struct Loop {
    const clang::CXXForRangeStmt *statement;
    const clang::FunctionDecl *instance;
  };
  llvm::ArrayRef<Loop> versionsOf(const clang::CXXForRangeStmt &loop) const;

  /// How many of the coroutine's own suspensions lie in `range`.
  std::size_t suspensionsIn(TokenRange range) const;
  /// The keyword of the first of them.
  TokenIndex firstSuspensionIn(TokenRange range) const;
  bool returnsIn(TokenRange range) const;
  /// Whether `range` has a statement expression that jumps out of itself.
  bool jumpsIn(TokenRange range) const;
  /// Whether an expression has to be split into steps, whatever is round it.
  bool hasSteps(TokenRange range) const { return suspensionsIn(range) != 0 || jumpsIn(range); }
  /// Every `break`, `continue` and `goto`, in source order.
  const std::vector<Jump> &jumps() const { return exits_; }
  /// Whether a `goto` or a `switch` outside `range` has a label in it.
  bool isEntered(TokenRange range) const;
  /// Calls such as __builtin_constant_p, whose operand holds a suspension that never runs.
  const std::vector<TokenRange> &unevaluatedSuspensions() const { return unevaluated_; }

private:
  void noteJump(const clang::Stmt &statement);
  void scanWritten(const clang::Stmt *statement, bool inExpression);
  void index(const clang::Stmt *statement, const clang::FunctionDecl &instance);
  /// `settled` says that whatever consumes the operand has been resolved.
  void index(const Operand &operand, const clang::FunctionDecl &instance, bool settled);
  void index(const clang::VarDecl &variable, const clang::FunctionDecl &instance);
  void recordUse(Operand operand, const clang::FunctionDecl &instance);
  clang::SourceRange asWritten(clang::SourceRange range) const;

  const Source &source_;
  Syntax syntax_;
  llvm::MapVector<clang::SourceRange, std::vector<Use>> uses_;
  llvm::DenseMap<clang::SourceLocation, std::vector<const clang::VarDecl *>> variables_;
  llvm::DenseMap<clang::SourceLocation, std::vector<Loop>> loops_;
  llvm::DenseMap<clang::SourceLocation, std::vector<Use>> promiseCalls_;
  std::vector<TokenIndex> suspensions_, returns_, jumps_;
  std::vector<Jump> exits_;
  /// Each label, with a `goto` or the `switch` that leads to it.
  std::vector<std::pair<TokenIndex, TokenIndex>> entries_;
  /// The innermost statements that a `break` and a `continue` would belong to.
  TokenIndex breakable_ = 0, loop_ = 0;
  std::vector<TokenRange> unevaluated_;
  llvm::DenseMap<clang::SourceLocation, clang::SourceLocation> allocationEnds_;
  /// The written folds, outer before inner, and those that the walk of an instance is inside.
  llvm::SmallVector<const clang::CXXFoldExpr *, 2> folds_, openFolds_;
};

} // namespace decoro

#endif
