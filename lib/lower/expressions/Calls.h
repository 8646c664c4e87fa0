//===- Calls.h - Arguments that are passed by value -----------------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_CALLS_H
#define DECORO_LOWER_EXPRESSIONS_CALLS_H

#include "lower/Walk.h"
#include "spell/Addresses.h"

namespace decoro {

class Calls : public Walk {
public:
  explicit Calls(const Walk &walk) : Walk(walk) {}

  /// Empty if the call is to stay an ordinary one.
  std::optional<Value> flattenCall(const clang::Expr *core, bool split);
  /// What has to change in the text of `core` to call a replica of its constructor. Empty if it is
  /// no construction, needs none, or can have none.
  std::optional<std::vector<Replacement>> constructInPlace(const clang::Expr *core, bool split);
  /// A call that the language makes on the promise, with `operand` as its argument.
  Code callPromise(llvm::StringRef name, const ValueFacts &calls, const Operand &operand,
                   Demand demand, llvm::function_ref<Value(Demand)> evaluate);
  Code callInPlace(const Code &callee, llvm::ArrayRef<Code> arguments, const ValueFacts &calls);

private:
  /// The arguments in their brackets, with the defaults written out.
  Code withDefaults(llvm::ArrayRef<Code> arguments, const ValueFacts &calls);
  bool needsReplica(const clang::Expr *core, bool split);
  /// If there is one, the arguments that need slots for it will get them.
  std::optional<Address> addressOf(llvm::ArrayRef<Use> calls, llvm::ArrayRef<Operand> arguments,
                                   bool isInPlace = true);
};

} // namespace decoro

#endif
