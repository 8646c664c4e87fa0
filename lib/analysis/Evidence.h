//===- Evidence.h - What a proof has read outside the coroutine -----------===//
//
// A proof that reads a function's body, or the members of a class, holds only while those stay as
// they are. They do if the build lowers again on every change, or if the output has their text.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_EVIDENCE_H
#define DECORO_ANALYSIS_EVIDENCE_H

#include "analysis/Certainty.h"
#include "source/Edits.h"
#include "source/Options.h"
#include "source/Source.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

namespace decoro {

using Evidence = llvm::SmallSetVector<const clang::Decl *, 4>;
using Proof = llvm::function_ref<bool(Evidence &)>;

/// Whether it is part of the standard library, whose behaviour the standard fixes.
bool isStandard(const clang::Decl &decl);

class Judge {
public:
  Judge(const Source &source, const Options &options, const clang::FunctionDecl &coroutine)
      : source_(source), options_(options), certainty_(coroutine, options) {}

  /// For a shortcut, where there is also a way that needs no proof.
  bool allowsShortcut(Proof proof) const;
  /// For the last way there is. The output takes in a copy of each header that the proof read.
  bool accepts(Proof proof) const;

  /// An edit in each of those headers, which changes nothing.
  Edits heldHeaders() const;

private:
  bool isHeld(const clang::Decl &decl) const;

  const Source &source_;
  const Options &options_;
  const Certainty certainty_;
  mutable llvm::SmallSetVector<TokenIndex, 2> held_;
};

} // namespace decoro

#endif
