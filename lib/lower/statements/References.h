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

private:
  std::optional<Value> bindToPacked(const Initializer &initializer, SlotRequest request);
  Value convertOnce(const Value &value, const Declarator &declarator,
                    const Initializer &initializer, const SlotRequest &request);
};

} // namespace decoro

#endif
