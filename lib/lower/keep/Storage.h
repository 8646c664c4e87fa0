//===- Storage.h - The type of a slot, and how a value gets into it -------===//
#ifndef DECORO_LOWER_KEEP_STORAGE_H
#define DECORO_LOWER_KEEP_STORAGE_H

#include "analysis/Needs.h"
#include "machine/Slot.h"
#include "spell/Site.h"

namespace decoro {

struct Storage {
  enum class Way : std::uint8_t { Assign, Bind, Elide, Convert, Array };
  /// Empty if the type is taken from the value, as `prefix decltype(value) suffix`.
  Code type;
  Code prefix, suffix;
  bool decays = false;
  bool early = false;
  /// The next compiler has to check that the value still has the type that is spelled.
  bool isChecked = false;
  Way way = Way::Convert;
  bool needsDestruction = true;
  llvm::SmallVector<clang::QualType, 1> samples;
};

/// For a value that has one of `types` in each instance.
Storage storageFor(llvm::ArrayRef<clang::QualType> types, bool dependent, const Site &site);
/// For an operand itself, before any conversion.
Storage coreStorage(const ValueFacts &known, llvm::ArrayRef<Plan> plans, const Site &site);
/// `column` has the conversion that each use wants, or null, and `values` what each would convert.
std::optional<Storage> convertedStorage(const ValueFacts &known,
                                        llvm::ArrayRef<const Intermediate *> column,
                                        llvm::ArrayRef<clang::QualType> values, bool isBare,
                                        const Site &site);

/// Sets the slot's size and alignment to the largest among `types`.
void measure(Slot &slot, llvm::ArrayRef<clang::QualType> types, const clang::ASTContext &ast);

} // namespace decoro

#endif
