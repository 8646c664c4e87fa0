//===- Callees.h - The coroutines of a unit, as their callers see them ----===//
#ifndef DECORO_SPELL_CALLEES_H
#define DECORO_SPELL_CALLEES_H

#include "find/Coroutines.h"

#include "clang/Sema/Sema.h"

namespace decoro {

/// How a coroutine writes its own address, as `&scope name`. Its callers find it by that.
struct OwnName {
  std::string scope = {}, name = {};
  /// A cast has to choose among several.
  bool isOverloaded = false;
  /// Why it has none, as a clause.
  llvm::StringRef obstacle = {};
};

class Callees {
public:
  Callees(llvm::ArrayRef<Coroutine> coroutines, clang::Sema &sema, const Options &options);

  /// The number of the coroutine of which `function` is an instance.
  std::optional<std::size_t> find(const clang::FunctionDecl *function) const;
  std::size_t numberOf(const Coroutine &coroutine) const { return patterns_.at(coroutine.pattern); }
  const Coroutine &operator[](std::size_t number) const { return coroutines_[number]; }
  OwnName nameOf(std::size_t number) const;
  /// Whether a compiler has been through the whole of it by the time that it reaches `place`.
  bool isCompiledBefore(std::size_t number, clang::SourceLocation place, bool inMemberBody) const;

private:
  llvm::ArrayRef<Coroutine> coroutines_;
  clang::Sema &sema_;
  const Options &options_;
  llvm::DenseMap<const clang::FunctionDecl *, std::size_t> patterns_, numbers_;
};

} // namespace decoro

#endif
