//===- Folds.h - Fold expressions -----------------------------------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_FOLDS_H
#define DECORO_LOWER_EXPRESSIONS_FOLDS_H

#include "lower/Walk.h"

namespace decoro {

class Folds : public Walk {
public:
  explicit Folds(const Walk &walk) : Walk(walk) {}

  Value flattenFold(const clang::CXXFoldExpr &written, bool split);

private:
  Value flattenChain(const clang::CXXFoldExpr &written, bool skips);
  Value chainOperand(const Operand &operand, const clang::CXXFoldExpr &written);
};

} // namespace decoro

#endif
