//===- Outline.cpp - The declarations of a translation unit, as ranges of tokens --------------===//
#include "find/Outline.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace decoro {
namespace {

std::vector<StringRef> namesOf(const Decl *decl) {
  // A member that is defined outside its class is used wherever the class is.
  while (decl->getDeclContext()->isRecord())
    decl = cast<Decl>(decl->getDeclContext());
  const auto *named = dyn_cast<NamedDecl>(decl);
  if (!named || isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(named))
    return {};
  std::vector<StringRef> names;
  if (named->getIdentifier())
    names.push_back(named->getName());
  if (const auto *enumeration = dyn_cast<EnumDecl>(named))
    for (const EnumConstantDecl *enumerator : enumeration->enumerators())
      names.push_back(enumerator->getName());
  // Loops and structured bindings call these.
  llvm::erase_if(names,
                 [](StringRef name) { return llvm::is_contained({"begin", "end", "get"}, name); });
  return names;
}

void addMembers(const DeclContext &scope, const Source &source, Outline &outline) {
  const SourceManager &sources = scope.getParentASTContext().getSourceManager();
  for (const Decl *decl : scope.decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(decl))
      addMembers(*cast<DeclContext>(decl), source, outline);
    else if (!decl->isImplicit() && decl->getSourceRange().isValid() &&
             !sources.isInSystemHeader(decl->getLocation()))
      outline.declarations.push_back({source.rangeOf(decl->getSourceRange()), namesOf(decl)});
  }
}

} // namespace

Outline outlineOf(const ASTContext &context, const Source &source, ArrayRef<Coroutine> coroutines) {
  Outline outline;
  if (coroutines.empty())
    return outline;
  addMembers(*context.getTranslationUnitDecl(), source, outline);
  llvm::stable_sort(outline.declarations, [](const Declaration &a, const Declaration &b) {
    return a.tokens.begin < b.tokens.begin;
  });
  for (const Coroutine &coroutine : coroutines)
    for (const FunctionDecl *instance : coroutine.instances)
      for (const DeclContext *scope = instance; scope; scope = scope->getParent())
        if (const auto *function = dyn_cast<FunctionDecl>(scope);
            function && function->getPointOfInstantiation().isValid())
          outline.instantiations.push_back(source.indexOf(function->getPointOfInstantiation()));
  return outline;
}

} // namespace decoro
