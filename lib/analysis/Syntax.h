//===- Syntax.h - Expressions and statements as the user wrote them -------===//
//
// Sema wraps what was written in conversions, temporaries and calls to the promise, and does so
// differently in a template and in each of its instantiations. These functions see the same
// operands, at the same tokens, in all of them.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_SYNTAX_H
#define DECORO_ANALYSIS_SYNTAX_H

#include "source/Code.h"
#include "source/Source.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallVector.h"

namespace decoro {

/// A written expression, and what Sema put between it and whatever consumes it.
struct Operand {
  const clang::Expr *core = nullptr;
  /// The implicit nodes, from the core outwards.
  llvm::SmallVector<const clang::Expr *, 4> wrappers;

  const clang::Expr *outer() const { return wrappers.empty() ? core : wrappers.back(); }
};
using Operands = llvm::SmallVector<Operand, 2>;

/// `underCast` is for the operand of a cast, where a converting constructor is not written either.
Operand operandAt(const clang::Expr *outer, bool underCast = false);

/// The operand of a co_await or a co_yield, and the calls that Sema put round it.
struct AwaitSyntax {
  clang::SourceLocation keyword;
  bool isYield = false;
  Operand operand;
  /// The call of await_transform or yield_value, if there is one.
  Operand promiseCall;
  /// The call of operator co_await, if there is one.
  Operand operatorCall;
};
bool isSuspension(const clang::Stmt *statement);
AwaitSyntax syntaxOf(const clang::Expr *suspension);

/// The call of the awaiter's member `name` in a suspension that Sema has resolved, or null.
const clang::Expr *awaiterCallOf(const clang::Expr *suspension, llvm::StringRef name);

/// The operand of a co_return, as the promise receives it. Null core if there is none.
Operand operandOf(const clang::CoreturnStmt &statement);

/// The list that fills the array behind a std::initializer_list, if `core` makes one.
const clang::MaterializeTemporaryExpr *backingArrayOf(const clang::Expr *core);

/// The initialiser of each member or element, written or not.
struct Aggregate {
  clang::QualType type;
  llvm::ArrayRef<clang::Expr *> inits;
  const clang::FieldDecl *unionField;
};
/// That of an aggregate or a backing array, in braces or in parentheses.
std::optional<Aggregate> aggregateOf(const clang::Expr *core);

inline bool isExpansion(const Operand &operand) {
  return clang::isa<clang::PackExpansionExpr>(operand.core);
}

/// The length of the loop's range, if that is an array, a std::array or a braced list.
std::optional<std::uint64_t> lengthOfRange(const clang::CXXForRangeStmt &loop);

/// The arguments that `core` leaves to their defaults.
llvm::SmallVector<const clang::CXXDefaultArgExpr *> defaultArgumentsOf(const clang::Expr *core);

/// The operator of a binary expression, built in or overloaded.
std::optional<clang::BinaryOperatorKind> opcodeOf(const clang::Expr *core);

/// The name of the function in namespace std that it calls, if it does.
llvm::StringRef standardFunctionOf(const clang::CallExpr &call);

/// The pattern of a pack expansion, or else `core` itself.
const clang::Expr *patternOf(const clang::Expr *core);

/// The written expression inside any parentheses and `__extension__`.
const clang::Expr *unparenthesized(const clang::Expr *core);

/// Whether it is one of the operators that a fold expands to.
bool isFoldStep(const clang::Expr *core, const Source &source);

/// Whether it is a brace or parenthesis list, which has no type of its own.
bool isBareList(const clang::Expr *core);

/// Invalid if nothing was written, as for a default constructor that runs by itself.
clang::SourceRange writtenRange(const clang::Expr *core);

class Syntax {
public:
  explicit Syntax(const Source &source) : source_(source) {}

  /// The evaluated operands, in source order.
  Operands operandsOf(const clang::Expr *core) const;

  TokenRange rangeOf(const clang::Expr *core) const { return source_.rangeOf(writtenRange(core)); }
  /// Tokens that stand for what a `for co_await` awaits: its `begin()`, or else its `++`.
  TokenRange rangeOfAwait(const clang::CXXForRangeStmt &loop, bool isBegin) const {
    return {source_.indexOf(loop.getColonLoc()) + (isBegin ? 0 : 1),
            source_.indexOf(loop.getRParenLoc()) + 1};
  }
  /// One past the last token of a statement, its semicolon included.
  TokenIndex endOf(const clang::Stmt *statement) const;
  /// The bracket that pairs with the one at `token`, whichever way that lies.
  TokenIndex partnerOf(TokenIndex token) const;

  /// Whether a list has braces of its own in the source.
  bool isWritten(const clang::InitListExpr &list) const;

private:
  void addElements(const clang::InitListExpr &list, Operands &operands) const;
  void addCallee(const clang::Expr *callee, Operands &operands) const;

  const Source &source_;
};

} // namespace decoro

#endif
