//===- Allocations.h - A new-expression whose initialiser suspends --------===//
#ifndef DECORO_LOWER_EXPRESSIONS_ALLOCATIONS_H
#define DECORO_LOWER_EXPRESSIONS_ALLOCATIONS_H

#include "lower/Walk.h"

namespace decoro {

class Allocations : public Walk {
public:
  explicit Allocations(const Walk &walk) : Walk(walk) {}

  Value flattenNew(const clang::CXXNewExpr &written, bool split);
};

} // namespace decoro

#endif
