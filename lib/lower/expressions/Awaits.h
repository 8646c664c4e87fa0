//===- Awaits.h - co_await and co_yield -----------------------------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_AWAITS_H
#define DECORO_LOWER_EXPRESSIONS_AWAITS_H

#include "lower/Walk.h"

namespace decoro {

/// A co_await or a co_yield.
struct Await {
  llvm::ArrayRef<Use> uses;
  TokenRange range;
  bool dependent = false;
  /// Null for the two that `for co_await` implies, which have `operand` in its place.
  const clang::Expr *written = nullptr;
  Code operand = {};
};

class Awaits : public Walk {
public:
  explicit Awaits(const Walk &walk) : Walk(walk) {}

  Value suspend(const clang::Expr *written);
  Value suspend(const Await &await);

private:
  Value keepForRuntime(const Value &value, const ValueFacts &known);
  Value awaitableOf(const Await &await, ValueFacts &known);
  Value awaiterOf(Value awaitable, const Await &await, ValueFacts &known);
  Value chooseAwaiter(Value awaitable, const Await &await, ValueFacts &known);
};

} // namespace decoro

#endif
