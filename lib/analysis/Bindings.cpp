//===- Bindings.cpp - Which structured bindings may be declared again -----===//

#include "analysis/Bindings.h"

#include "analysis/Syntax.h"
#include "compat/Ast.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace decoro {
namespace {

bool isReference(const TemplateArgument &argument) {
  if (argument.getKind() == TemplateArgument::Pack)
    return llvm::any_of(argument.pack_elements(), isReference);
  return argument.getKind() == TemplateArgument::Type && argument.getAsType()->isReferenceType();
}

/// Whether the object is the binding's own, so that nothing can replace it.
bool ownsObject(const VarDecl &binding) {
  return !binding.getType()->isReferenceType() ||
         (binding.getInit() && operandAt(binding.getInit()).core->isPRValue());
}

} // namespace

bool callsGet(const VarDecl *binding) {
  return llvm::any_of(bindingsOf(*cast<DecompositionDecl>(binding)),
                      [](const BindingDecl *element) { return element->getHoldingVar(); });
}

bool isStandardTuple(QualType type, bool allowsReferences) {
  const auto *record =
      dyn_cast_if_present<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && record->isInStdNamespace() &&
         llvm::is_contained<StringRef>({"pair", "tuple", "array"}, record->getName()) &&
         !record->isExplicitSpecialization() &&
         (allowsReferences || llvm::none_of(record->getTemplateArgs().asArray(), isReference));
}

bool bindsAgainSafely(ArrayRef<const VarDecl *> versions) {
  return llvm::all_of(versions, [](const VarDecl *version) {
    return !callsGet(version) ||
           isStandardTuple(version->getType().getNonReferenceType(), ownsObject(*version));
  });
}

} // namespace decoro
