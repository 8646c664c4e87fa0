//===- Context.h - What the lowering of one coroutine collects ------------===//
#ifndef DECORO_LOWER_CONTEXT_H
#define DECORO_LOWER_CONTEXT_H

#include "analysis/DirectCalls.h"
#include "analysis/Mentions.h"
#include "machine/Machine.h"
#include "source/Edits.h"
#include "spell/Callees.h"
#include "spell/Site.h"

namespace decoro {

/// The most that statements, or the operators above a suspension, may nest.
constexpr unsigned nestingLimit = 256;

class Context : public Site {
public:
  Context(clang::Sema &sema, const Source &source, const Options &options,
          const Coroutine &coroutine, const Context *outer, const Callees &callees,
          Machine &machine)
      : Site(sema, source, options, coroutine, outer), callees(callees), machine(machine),
        uses(*this) {}

  void refuseNesting(TokenRange where) {
    if (!std::exchange(tooDeep_, true))
      refuse({where.begin, where.begin + 1},
             "a suspension is nested more than " + std::to_string(nestingLimit) + " deep",
             "move the inner part into a variable or a coroutine of its own");
  }

  bool hasSmallStack() {
    if (!hasSmallStack_)
      hasSmallStack_ =
          llvm::all_of(llvm::make_pointee_range(coroutine.instances), decoro::hasSmallStack);
    return *hasSmallStack_;
  }

  const Callees &callees;
  /// The coroutine's own, and not an element's.
  Machine &machine;
  const Mentions uses;
  Edits edits;
  /// The `decltype` of each variable whose name now belongs to a reference.
  llvm::DenseMap<const clang::ValueDecl *, Code> declaredTypes;
  /// What replaces the name of each variable that cannot be given such a reference.
  llvm::DenseMap<const clang::ValueDecl *, Code> replacements;
  /// What generated code writes for a variable whose name may not be bound there.
  llvm::DenseMap<const clang::ValueDecl *, Code> standIns;
  /// For each constant that has a slot, the static that constant expressions name in its place.
  llvm::DenseMap<const clang::VarDecl *, std::string> twins;
  /// For each co_await, the calls that might have had rooms, and why each has none.
  llvm::DenseMap<const clang::Expr *, std::vector<std::pair<const clang::Expr *, std::string>>>
      awaitedCalls;
  llvm::DenseMap<const clang::Expr *, Room> plannedRooms;
  unsigned statementDepth = 0, expressionDepth = 0;

private:
  bool tooDeep_ = false;
  std::optional<bool> hasSmallStack_;
};

} // namespace decoro

#endif
