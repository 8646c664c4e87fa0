//===- Conditions.h - Objects that only some paths build --------------------------------------===//
//
// A temporary in an operand of `?:`, `&&` or `||` lives to the end of the full-expression, but only
// if that operand has run. At state 2 below, `a` may exist; at 3, `a` may and `b` does not:
//
//   (p && co_await a) + (q ? co_await b : co_await c)
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_EXPLAIN_CONDITIONS_H
#define DECORO_EXPLAIN_CONDITIONS_H

#include "machine/Machine.h"

#include <cstdint>
#include <map>
#include <set>

namespace decoro::explain {

enum class Built : std::uint8_t { Yes, Maybe, No };

class Conditions {
public:
  explicit Conditions(const Machine &machine);

  /// Whether a slot that is within its life at `state` has been given its object.
  Built of(SlotId slot, unsigned state) const;

private:
  using Flags = std::set<SlotId>;
  void walk(const Steps &steps, const Flags &set);
  Built compare(const Flags &needed, const Flags &set) const;

  const Machine &machine_;
  /// The flags under which each slot was last built, as far as the walk has come.
  std::map<SlotId, Flags> needs_;
  std::map<std::pair<SlotId, unsigned>, Built> doubts_;
};

} // namespace decoro::explain

#endif
