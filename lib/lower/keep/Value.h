//===- Value.h - What is left of an expression, and what is asked of its slot ===//
#ifndef DECORO_LOWER_KEEP_VALUE_H
#define DECORO_LOWER_KEEP_VALUE_H

#include "machine/Slot.h"

namespace decoro {

inline bool isOneToken(const Code &code) {
  const auto &pieces = code.pieces();
  return pieces.size() == 1 && pieces[0].range.end == pieces[0].range.begin + 1;
}

/// What is left of an expression once its steps have been added.
struct Value {
  Code code;
  /// The slot that holds it, if one does.
  std::optional<SlotRef> slot = {};
  /// It may be evaluated at any time, any number of times, and gives the same object or constant.
  bool stable = false;
  /// A braced list, which has no type until something consumes it.
  bool bare = false;

  static Value in(SlotRef slot) { return {.code = valueIn(slot), .slot = slot, .stable = true}; }

  Code lvalue() const {
    if (slot)
      return objectIn(*slot);
    return isOneToken(code) ? code : Helper::Lvalue + "(" + code + ")";
  }
  /// What a member's name can follow.
  Code members() const { return slot ? membersOf(*slot) : lvalue() + "."; }
};

/// What to keep of an operand, each including those before it.
enum class Demand : std::uint8_t {
  Extended,    ///< Temporaries that a reference extends.
  Temporaries, ///< All of its temporaries.
  Everything   ///< Its value too: nothing of it is left to evaluate.
};

/// What is asked of the slot in which a kept value ends up.
struct SlotRequest {
  std::string name = "operand";
  Slot::Role role = Slot::Role::Temporary;
  /// A suspension comes before the value is used.
  bool crosses = false;
  /// Set if the value outlives the full-expression.
  std::optional<TokenRange> life = {};
  /// The user's variable that it stands for.
  std::string variable = {};
  /// A resume binds a reference to it again, even if nothing uses that.
  bool isReplayed = false;
};

} // namespace decoro

#endif
