//===- DefaultArguments.h - Temporaries that a call leaves unwritten ------===//
#ifndef DECORO_LOWER_KEEP_DEFAULTARGUMENTS_H
#define DECORO_LOWER_KEEP_DEFAULTARGUMENTS_H

#include "analysis/Defaults.h"
#include "lower/Walk.h"

namespace decoro {

class DefaultArguments : public Walk {
public:
  explicit DefaultArguments(const Walk &walk) : Walk(walk) {}

  struct Written {
    bool usesParameters;
    std::vector<ValueFacts> kept;
  };
  /// A dry run, which finds each temporary in every instance, and whether one text serves them all.
  std::optional<Written> planDefaults(llvm::ArrayRef<Use> uses, TokenRange call, Defaults wanted);
  Code writeDefaults(llvm::ArrayRef<Use> uses, TokenRange call, Defaults wanted);
  /// What to insert before the closing bracket of `core`.
  Replacement spellDefaults(const clang::Expr *core);
  /// Writes out an implicit conversion, if its constructor has defaults that have to be written.
  /// `constructors` has that call for each use, or null.
  Value convert(Value value, const ValueFacts &known,
                llvm::ArrayRef<const clang::Expr *> constructors, Defaults wanted);

private:
  std::optional<Code> chooseDefault(llvm::ArrayRef<Use> uses, TokenRange call);
};

} // namespace decoro

#endif
