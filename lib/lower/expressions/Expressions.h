//===- Expressions.h - Splitting an expression at its suspensions ---------===//
//
// What runs before the last suspension becomes steps, whose results wait in slots. The rest stays
// an expression, the *residual*.
//
//   before:  log() << co_await name();
//
//   after:   f.operand_1.bind(log());                     // an lvalue: keep the address
//            ::new (f.awaiter_1.storage()) auto(name());
//            ...suspend on f.awaiter_1...
//            f.operand_1.get() << f.awaiter_1->await_resume();
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_EXPRESSIONS_H
#define DECORO_LOWER_EXPRESSIONS_EXPRESSIONS_H

#include "lower/Walk.h"

#include <functional>

namespace decoro {

class Expressions : public Walk {
public:
  /// For the statements in a statement expression. The second argument is the first token.
  using LowerStatement = std::function<void(const clang::Stmt *, TokenIndex)>;

  Expressions(const Walk &walk, LowerStatement statement)
      : Walk(walk), statement_(std::move(statement)) {}

  // Expressions.cpp

  /// Adds the steps of an expression and returns its residual, which has the same type and value
  /// category. With `split`, the residual makes no temporary of its own, so it can be evaluated in
  /// a statement that ends before the original full-expression does.
  Value flatten(const clang::Expr *core, bool split);
  /// For an expression that needs nothing but its operands lowered.
  Value flattenOperands(const clang::Expr *core, bool split);
  Value flattenBlock(const clang::StmtExpr &written, const SlotRequest &request);
  void discard(const Operand &operand, bool split, const clang::Expr *parent = nullptr);

  // Operands.cpp

  /// Flattens the operand, and keeps as much of it as `demand` says.
  Value operandValue(const Operand &operand, Demand demand, const SlotRequest &request = {},
                     const clang::Expr *parent = nullptr);
  /// The operand itself, with no slot for it or for its conversions.
  Value unkept(const Operand &operand, bool split);
  /// Lowers those that take a turn. The code of a pack expansion lacks its `...`. `keepOwn` may
  /// take over an operand that is pinned.
  using KeepOwn = llvm::function_ref<std::optional<Value>(const Operand &, const SlotRequest &)>;
  std::vector<Replacement> lowerOperands(const clang::Expr *core, bool split, KeepOwn keepOwn = {});
  /// The code of every operand, lowered or not.
  llvm::SmallVector<Code> codesOf(const clang::Expr *core,
                                  llvm::ArrayRef<Replacement> lowered) const;
  std::vector<Replacement> withEllipses(const clang::Expr *core,
                                        std::vector<Replacement> lowered) const;
  /// All that has to change in the text of `core`, default arguments included.
  std::vector<Replacement> evaluateInOrder(const clang::Expr *core, bool split);

private:
  Value flattenLogical(const clang::Expr &written, bool split);
  Value flattenChoice(const clang::ConditionalOperator &written, bool split);
  Value flattenComma(const clang::Expr &written, bool split);

  LowerStatement statement_;
};

} // namespace decoro

#endif
