//===- Context.h - What the lowering of one coroutine collects ------------===//
#ifndef DECORO_LOWER_CONTEXT_H
#define DECORO_LOWER_CONTEXT_H

#include "machine/Machine.h"
#include "source/Edits.h"
#include "spell/Site.h"

namespace decoro {

/// The most that statements, or the operators above a suspension, may nest.
constexpr unsigned nestingLimit = 256;

class Context : public Site {
public:
  Context(clang::Sema &sema, const Source &source, const Options &options,
          const Coroutine &coroutine, const Context *outer, Machine &machine)
      : Site(sema, source, options, coroutine, outer), machine(machine) {}

  void refuseNesting(TokenRange where) {
    if (!std::exchange(tooDeep_, true))
      refuse({where.begin, where.begin + 1},
             "a suspension is nested more than " + std::to_string(nestingLimit) + " deep",
             "move the inner part into a variable or a coroutine of its own");
  }

  /// The coroutine's own, and not an element's.
  Machine &machine;
  Edits edits;
  /// The `decltype` of each variable whose name now belongs to a reference.
  llvm::DenseMap<const clang::ValueDecl *, Code> declaredTypes;
  /// What replaces the name of each variable that cannot be given such a reference.
  llvm::DenseMap<const clang::ValueDecl *, Code> replacements;
  /// For each constant that has a slot, the static that constant expressions name in its place.
  llvm::DenseMap<const clang::VarDecl *, std::string> twins;
  unsigned statementDepth = 0, expressionDepth = 0;

private:
  bool tooDeep_ = false;
};

} // namespace decoro

#endif
