//===- References.h - References and structured bindings ------------------===//
#ifndef DECORO_LOWER_STATEMENTS_REFERENCES_H
#define DECORO_LOWER_STATEMENTS_REFERENCES_H

#include "lower/statements/Initializer.h"
#include "spell/Declarator.h"

namespace decoro {

class References : public Walk {
public:
  explicit References(const Walk &walk) : Walk(walk) {}

  void declareReference(const Variable &variable, const Declarator &declarator,
                        const Initializer &initializer);
  void bindElements(const Variable &variable, const Declarator &declarator, const Value &whole);

  /// Gives the Bind its names, so that it need not stay in the way. `standIn` may give nothing.
  Bind movable(Bind bind, const Variable &variable,
               llvm::function_ref<Code(const clang::ValueDecl &)> standIn);

private:
  bool mayStandIn(const Variable &variable, const Declarator &declarator,
                  const Initializer &initializer) const;
  Code standInFor(const Variable &variable, const Declarator &declarator,
                  const Initializer &initializer, const Value &value);
  Code elementOf(const clang::BindingDecl &binding, const Variable &variable,
                 const Value &whole) const;
  std::optional<Value> bindToPacked(const Initializer &initializer, SlotRequest request);
  Value convertOnce(const Value &value, const Declarator &declarator,
                    const Initializer &initializer, const SlotRequest &request);
};

} // namespace decoro

#endif
