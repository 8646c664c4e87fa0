//===- Evidence.cpp - What a proof has read outside the coroutine ---------===//

#include "analysis/Evidence.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace decoro {

bool isStandard(const Decl &decl) {
  const NamespaceDecl *outermost = nullptr;
  for (const DeclContext *scope = decl.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope))
      outermost = space;
  // Users may specialise the library's templates.
  return outermost && (outermost->getName() == "std" || outermost->getName() == "__gnu_cxx") &&
         decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
}

bool Judge::isHeld(const Decl &decl) const {
  const bool isLowered =
      options_.only.empty() && isa_and_present<CoroutineBodyStmt>(decl.getBody());
  return certainty_.holds(decl.getEndLoc()) || isLowered || isStandard(decl);
}

bool Judge::allowsShortcut(Proof proof) const {
  Evidence read;
  return options_.shortcuts && proof(read) &&
         llvm::all_of(read, [this](const Decl *decl) { return isHeld(*decl); });
}

bool Judge::accepts(Proof proof) const {
  Evidence read;
  if (!proof(read))
    return false;
  for (const Decl *decl : read)
    if (!isHeld(*decl))
      held_.insert(source_.indexOf(decl->getEndLoc()));
  return true;
}

Edits Judge::heldHeaders() const {
  Edits edits;
  for (const TokenIndex token : held_)
    edits.push_back({{token, token}, {}});
  return edits;
}

} // namespace decoro
