//===- Initializer.h - What a variable is initialised with ----------------===//
#ifndef DECORO_LOWER_STATEMENTS_INITIALIZER_H
#define DECORO_LOWER_STATEMENTS_INITIALIZER_H

#include "lower/expressions/Expressions.h"
#include "lower/keep/Keeper.h"

namespace decoro {

/// The user's expression, or the `*begin` of a range-based for.
struct Initializer {
  const clang::Expr *core = nullptr;
  Code synthetic;
  ValueFacts known;

  Value evaluate(Demand demand, const SlotRequest &request, Expressions &expressions,
                 Keeper &keeper) const {
    if (core)
      return expressions.operandValue({core, {}}, demand, request);
    return synthetic.empty() ? Value() : keeper.keep({synthetic}, known, demand, request);
  }
};

} // namespace decoro

#endif
