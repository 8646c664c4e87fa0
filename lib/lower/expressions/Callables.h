//===- Callables.h - A callee that differs between instantiations ---------===//
#ifndef DECORO_LOWER_EXPRESSIONS_CALLABLES_H
#define DECORO_LOWER_EXPRESSIONS_CALLABLES_H

#include "lower/Walk.h"

namespace decoro {

class Callables : public Walk {
public:
  explicit Callables(const Walk &walk) : Walk(walk) {}

  /// The first `heads` operands of `core` make up the callee. Empty if the runtime's choice would
  /// be wrong for some instance.
  std::optional<Value> flattenCall(const clang::Expr *core, std::size_t heads, bool split);

private:
  bool findCallsInPlace(const clang::Expr *core, bool split);
  bool isInPlace(const Use &argument) const { return inPlace_.contains(argument.outer()); }
  bool canWait(const clang::Expr *argument, bool crosses, bool split);
  /// `call` is the start of the slot's type, and `position` that of the operand's first argument.
  Value keepArgument(const Operand &operand, const clang::Expr *parent, const Code &call,
                     const Code &position, const SlotRequest &request);

  /// The arguments of the calls that go in place, in every instance.
  llvm::DenseSet<const clang::Expr *> inPlace_;
};

} // namespace decoro

#endif
