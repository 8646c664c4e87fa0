//===- Packs.h - Pack expansions ------------------------------------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_PACKS_H
#define DECORO_LOWER_EXPRESSIONS_PACKS_H

#include "lower/Walk.h"

namespace decoro {

struct Lowering;

class Packs : public Walk {
public:
  explicit Packs(const Walk &walk) : Walk(walk) {}

  /// How the machines of a fold's elements are linked.
  struct Chain {
    /// The pack of slots that each machine is handed, and the slot that the first one gets.
    std::string waiting;
    SlotRef seed;
    Code type;
    bool evaluatesPattern;
  };
  /// Lowers one element in its own machine, given the name of its index.
  using Element = llvm::function_ref<Value(Lowering &, const std::string &)>;

  Value expand(const Operand &pattern, Demand demand, const clang::Expr *parent);
  /// Runs a machine for each element of the pattern, and returns the slot that holds them all.
  SlotRef runElements(const clang::Expr &pattern, Element element, const Chain *chain = nullptr);
  /// The value in a late slot, where the runtime can find it by number.
  Value lateResult(const Value &value, TokenRange origin, const SlotRequest &request);

private:
  void selectElements(const clang::Expr &pattern, const std::string &index, Builder &inner);
};

} // namespace decoro

#endif
