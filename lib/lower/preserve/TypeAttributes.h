//===- TypeAttributes.h - What a type loses as a template's argument ------===//
//
// `slot<T>` knows nothing of a typedef's `aligned` or `may_alias`. So the slot is told the
// alignment, and the variable's name is bound with the type as the user wrote it.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_PRESERVE_TYPEATTRIBUTES_H
#define DECORO_LOWER_PRESERVE_TYPEATTRIBUTES_H

#include "lower/Context.h"

namespace decoro {

/// Whether the variable's type, or what that points to, is a typedef with such an attribute.
bool hasTypeAttributes(const clang::VarDecl &decl, const Context &context);

/// What the variable asks for itself and through its typedef, if anything. `type` spells its type.
Code alignmentOf(const clang::VarDecl &decl, const Code &type, const Context &context);

/// Declares `name` as a reference to the variable, of the type `type`, up to the initialiser.
/// If that has such attributes, it also settles what `decltype` says of the variable.
Code referenceTo(const clang::VarDecl &decl, const std::string &name, const Code &type,
                 Context &context);

} // namespace decoro

#endif
