//===- Plan.h - What must be kept of one operand, in one instantiation ----===//
//
// Between an operand and its consumer lie conversions, some of which make temporaries. A plan lists
// the values along that way which need a slot. The conversions after the last of them stay
// implicit.
//
//   f(const std::string &), given "abc":      convert to const std::string
//   g(std::string_view), given name():        the core, a std::string
//   h(int, ...), given i before a suspension: the core, read as an int
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_PLAN_H
#define DECORO_ANALYSIS_PLAN_H

#include "analysis/Syntax.h"

#include <cstdint>
#include <optional>

namespace decoro {

/// One value on that way.
struct Intermediate {
  enum class Kind : std::uint8_t {
    Core,    ///< The operand itself.
    Convert, ///< The result of converting the value before it.
    Arrow,   ///< A temporary that `arrows` calls of operator-> return.
    Pointer  ///< The pointer that the calls of operator-> end at.
  };
  Kind kind = Kind::Core;
  /// The `decltype((value))` before this one, and the type of the slot.
  clang::QualType from, type;
  bool temporary = false;
  /// A reference that binds it extends its life.
  bool extended = false;
  unsigned arrows = 0;
  /// The converting constructor that leads to it, if that has default arguments.
  const clang::Expr *constructor = nullptr;
};

struct Plan {
  std::optional<Intermediate> core;
  llvm::SmallVector<Intermediate, 1> later;
  /// The type of the object that the operand initialises directly. Null if there is none.
  clang::QualType object;
  /// Such a constructor after the last of them.
  const clang::Expr *constructor = nullptr;

  bool any(bool Intermediate::*property) const;
};

/// What the consumer needs of an operand.
enum class Wanted : std::uint8_t {
  Temporaries, ///< Only these are kept.
  Value,       ///< It is to be evaluated completely.
  Effects      ///< It is discarded, so a prvalue is a temporary too.
};

Plan planFor(const Operand &operand, const clang::ASTContext &context,
             Wanted wanted = Wanted::Temporaries);

/// Whether a constant reference binds it, for which GCC makes a temporary and Clang does not.
bool bindsPackedMember(const Operand &operand);

/// `decltype((expr))`.
clang::QualType categoryOf(const clang::Expr &expr, const clang::ASTContext &context);

} // namespace decoro

#endif
