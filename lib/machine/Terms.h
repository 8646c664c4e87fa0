//===- Terms.h - Code that the emitter spells -----------------------------===//
//
// The lowering writes `Helper::Lvalue + "(" + objectIn(slot) + ")"`, and the emitter prints
// `decoro::lvalue(*f.line)`. In between, any pass can see which slots and helpers the code uses.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_MACHINE_TERMS_H
#define DECORO_MACHINE_TERMS_H

#include "machine/Helpers.h"
#include "source/Code.h"

#include <cstddef>
#include <optional>

namespace decoro {

using SlotId = std::size_t;

/// A slot of the coroutine's own machine, which is number zero, or of an element's.
struct SlotRef {
  unsigned machine = 0;
  SlotId id = 0;

  bool operator==(const SlotRef &) const = default;
};

enum class TermKind : std::uint8_t {
  Helper,
  RootedHelper, ///< The same, named from the global namespace.
  Slot,         ///< The slot itself. The next three read what it holds.
  Object,
  Value,
  Members,
  Promise,
  Pack,           ///< The slots of a kept pack.
  Captures,       ///< Where a lambda may need more captures than `&`.
  Attributes,     ///< Where a lambda takes the attributes of the coroutine.
  BareAttributes, ///< The same, in a lambda that has no parameter list.
};

inline Code term(TermKind kind, std::size_t owner = 0, std::size_t index = 0) {
  return Code::term({static_cast<std::uint32_t>(kind), static_cast<std::uint32_t>(owner),
                     static_cast<std::uint32_t>(index)});
}
inline std::optional<TermKind> termIn(const Code::Piece &piece) {
  return piece.kind == Code::Kind::Term ? std::optional(static_cast<TermKind>(piece.term.kind))
                                        : std::nullopt;
}

inline Code named(Helper helper) {
  return term(TermKind::Helper, 0, static_cast<std::size_t>(helper));
}
inline Code rooted(Helper helper) {
  return term(TermKind::RootedHelper, 0, static_cast<std::size_t>(helper));
}
inline Code operator+(Helper left, const Code &right) { return named(left) + right; }
inline Code operator+(Code left, Helper right) { return std::move(left) + named(right); }

/// `f.line`
inline Code named(SlotRef slot) { return term(TermKind::Slot, slot.machine, slot.id); }
/// `*f.line`, an lvalue.
inline Code objectIn(SlotRef slot) { return term(TermKind::Object, slot.machine, slot.id); }
/// `f.line.get()`, which has the category of the expression that was kept.
inline Code valueIn(SlotRef slot) { return term(TermKind::Value, slot.machine, slot.id); }
/// `f.line->`
inline Code membersOf(SlotRef slot) { return term(TermKind::Members, slot.machine, slot.id); }
/// The slot whose content the piece reads, if it does.
inline std::optional<SlotRef> slotReadBy(const Code::Piece &piece) {
  const std::optional<TermKind> kind = termIn(piece);
  if (kind != TermKind::Object && kind != TermKind::Value && kind != TermKind::Members)
    return std::nullopt;
  return SlotRef{piece.term.owner, piece.term.index};
}

/// The slot that holds the promise.
inline Code promiseSlot() { return term(TermKind::Promise); }
/// The type of what `slot`, which may be any code for one, holds.
inline Code typeIn(const Code &slot) { return Helper::Declared + "<decltype(" + slot + ")>"; }

/// `[&](parameters)`, for a lambda that may run the user's code.
inline Code lambdaHead(const Code &parameters = {}) {
  return "[&" + term(TermKind::Captures) + "](" + parameters + ")" + term(TermKind::Attributes);
}
/// Such a lambda that returns `value`. With no `result`, that is deduced as `auto` is.
inline Code returning(const Code &value, const Code &result = {}) {
  return (result.empty() ? "[&" + term(TermKind::Captures) + "]" + term(TermKind::BareAttributes)
                         : lambdaHead() + " -> " + result) +
         " { return " + value + "; }";
}

} // namespace decoro

#endif
