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
  /// What `auto` would deduce from it, if that has a name before the body.
  Code deduced;

  Value evaluate(Demand demand, const SlotRequest &request, Expressions &expressions,
                 Keeper &keeper) const {
    if (core)
      return expressions.operandValue({core, {}}, demand, request);
    return synthetic.empty() ? Value() : keeper.keep({synthetic}, known, demand, request);
  }
};

/// For a declaration that stays as the user wrote it.
inline StepKind kindOf(const clang::VarDecl &decl, const Body &body) {
  return mayRunAtScopeEnd(decl, body.facts, body.variables.certainty) ? StepKind::Object
                                                                      : StepKind::Declaration;
}

} // namespace decoro

#endif
