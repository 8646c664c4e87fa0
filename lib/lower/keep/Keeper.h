//===- Keeper.h - Putting a value into slots ------------------------------===//
#ifndef DECORO_LOWER_KEEP_KEEPER_H
#define DECORO_LOWER_KEEP_KEEPER_H

#include "lower/Walk.h"
#include "lower/keep/Storage.h"

namespace decoro {

class Keeper : public Walk {
public:
  explicit Keeper(const Walk &walk) : Walk(walk) {}

  /// Keeps as much of an operand as `demand` says, through the conversions that each instance
  /// makes.
  Value keep(Value value, const ValueFacts &known, Demand demand, const SlotRequest &request);
  /// Keeps it unconverted.
  Value keepAsItIs(const Value &value, const ValueFacts &known, const SlotRequest &request);
  /// Evaluates it into one new slot.
  Value store(const Value &value, const Storage &storage, TokenRange origin,
              const SlotRequest &request);
  /// A bool that says whether an operand of `whole` is evaluated.
  SlotRef addFlag(const Code &value, const clang::Expr &whole);

  Slot slotFor(const Storage &storage, TokenRange origin, const SlotRequest &request);
  /// For a temporary of the open full-expression, which a reference may have `extended`.
  SlotRequest temporaryRequest(bool extended = false) const;
  SlotRequest argumentRequest() const;

private:
  std::string reasonFor(const SlotRequest &request, TokenRange origin) const;
  Value keepPackedMember(const Value &value, const ValueFacts &known);
  Value keepArrows(Value value, const ValueFacts &known, bool pin, const SlotRequest &request);
};

} // namespace decoro

#endif
