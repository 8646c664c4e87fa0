//===- Recomputed.cpp - Locals whose value can be had without saving it ---===//

#include "analysis/Constants.h"
#include "analysis/Places.h"
#include "analysis/Variables.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace decoro {

/// The most bytes that each resume builds again, for one variable.
constexpr std::int64_t rebuildLimit = 64;

bool Variables::isConstant(const VarDecl &decl) const {
  const ASTContext &context = decl.getASTContext();
  if (decl.isConstexpr())
    return true;
  if (!decl.getInit() || decl.isCXXForRangeDecl())
    return false;
  // A reference that is bound by a constant expression is one, and no other compiler doubts a name.
  if (decl.getType()->isReferenceType())
    return !isa<DecompositionDecl>(decl) && !decl.getType()->isDependentType() &&
           !decl.getInit()->isValueDependent() && decl.isUsableInConstantExpressions(context) &&
           (isName(decl.getInit()) || certainty.ofExpression(decl.getInit()));
  const ArrayRef<const VarDecl *> versions = facts_.versionsOf(decl);
  if (!coroutine_.instances.empty() && !versions.empty())
    return llvm::all_of(versions, [&](const VarDecl *version) {
      return !version->getType()->isReferenceType() &&
             version->isUsableInConstantExpressions(context);
    });
  if (!decl.getInit()->isValueDependent() && !decl.getType()->isDependentType())
    return decl.isUsableInConstantExpressions(context);
  return decl.getType().isConstQualified() && decl.getType()->isIntegralOrEnumerationType() &&
         looksConstant(decl.getInit());
}

/// For a variable that never changes: finds whether its value can be had without saving it.
void Variables::findSources(Variable &variable, bool isPinned) {
  const ASTContext &context = variable.decl->getASTContext();
  const ArrayRef<const VarDecl *> versions = facts_.versionsOf(*variable.decl);
  Parameters sources;
  const auto isPlain = [&](const VarDecl *version) {
    return version->getType()->isAggregateType() && isPlainData(version) && version->getInit() &&
           !version->hasAttr<AlignedAttr>() && certainty.ofExpression(version->getInit()) &&
           isPlainList(*version->getInit(), context, sources);
  };
  if (versions.empty() || !variable.decl->getIdentifier() || !llvm::all_of(versions, isPlain))
    return;
  if (sources.empty()) {
    variable.constant = true;
    return;
  }

  const auto sizeOf = [&](const VarDecl *decl) {
    return context.getTypeSizeInChars(decl->getType()).getQuantity();
  };
  std::int64_t saved = sizeOf(versions.front());
  if (isPinned || !variable.hoistable || variable.inConstexprArm || expandsPacks_ ||
      variable.decl->getType()->isDependentType() || saved > rebuildLimit)
    return;
  llvm::SmallSetVector<Variable *, 2> parameters;
  for (const ParmVarDecl *source : sources) {
    auto *const found = llvm::find_if(variables_, [source](const auto &each) {
      return isa<ParmVarDecl>(each.first) && each.first->getLocation() == source->getLocation();
    });
    if (found == variables_.end() || source->getType().isVolatileQualified())
      return;
    if (parameters.insert(&found->second))
      saved -= sizeOf(source);
  }
  if (saved > 0)
    variable.sources.assign(parameters.begin(), parameters.end());
}

/// A variable is rebuilt only from parameters that never change, and those must then last.
void Variables::keepSources() {
  for (auto &[decl, variable] : variables_) {
    if (llvm::any_of(variable.sources, [](const Variable *source) {
          return source->escapes || source->written || source->hidden;
        }))
      variable.sources.clear();
    for (Variable *source : variable.sources)
      source->life = source->needed = source->scope;
  }
}

} // namespace decoro
