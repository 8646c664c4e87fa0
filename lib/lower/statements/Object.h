//===- Object.h - One local object, while it is being declared ------------===//
#ifndef DECORO_LOWER_STATEMENTS_OBJECT_H
#define DECORO_LOWER_STATEMENTS_OBJECT_H

#include "lower/Builder.h"
#include "lower/statements/Initializer.h"
#include "spell/Declarator.h"

namespace decoro {

struct Object {
  const Variable &variable;
  const Declarator &declarator;
  const Initializer &initializer;
  const clang::VarDecl &decl;
  llvm::ArrayRef<const clang::VarDecl *> versions;

  /// Empty until the initialiser has been lowered, if that is where it comes from.
  Code type = {};
  /// The same type as a new-expression can name it, if `type` will not do.
  bool isSimpleType = false;
  bool early = false;
  /// The lambda that gives both the type and the value.
  std::string init = {};
  std::optional<SlotRef> slot = {};
  bool isPlaced = false, isBound = false;
  /// Its name belongs to a real local, whether or not it has a slot too.
  bool isLocal = false;
  /// A header could give its class a constructor or a destructor.
  bool isUncertain = false;
  /// Its `auto` is spelled as a type that a header could change.
  bool checksDeduction = false;
  /// The static that has its value, if it is a constant.
  std::string twin = {};

  bool isDependent() const { return decl.getType()->isDependentType(); }
  bool isAssignable() const {
    return !isDependent() && decl.getType()->isScalarType() && !decl.getType().hasQualifiers();
  }
  bool needsDestruction() const {
    // The user's own jump could not pass a guard.
    return isDependent() || decl.getType().isDestructedType() || (isUncertain && !variable.skipped);
  }
  /// Its type depends on a parameter that is a reference in some instantiation, or may be.
  bool mayBeReference() const {
    return isDependent() &&
           (versions.empty() || llvm::any_of(versions, [](const clang::VarDecl *version) {
              return version->getType()->isReferenceType();
            }));
  }
  bool isArray() const {
    return decl.getType()->isArrayType() ||
           llvm::any_of(versions, [](const clang::VarDecl *version) {
             return clang::isa<clang::DecompositionDecl>(version) &&
                    version->getType()->isArrayType();
           });
  }
};

/// Sets the type, unless only the lowered initialiser can give it.
void chooseType(Object &object, Context &context, Builder &builder);

/// The step that gives the object its value, once it has been placed. Nothing if it needs none.
std::optional<Build> buildOf(const Object &object, const Value &value, Context &context,
                             const Builder &builder);

} // namespace decoro

#endif
