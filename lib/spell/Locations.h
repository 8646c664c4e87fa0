//===- Locations.h - Defaults that ask where their call is ----------------===//
#ifndef DECORO_SPELL_LOCATIONS_H
#define DECORO_SPELL_LOCATIONS_H

#include "spell/Expressions.h"

namespace decoro {

/// Text that has the value which `asking` has for a call at `at`, anywhere in the body.
Code spellLocation(const clang::SourceLocExpr &asking, clang::SourceLocation at, Site &site);

/// The default arguments of a call, up to the last that asks where it is, after `before` if there
/// are any. Refuses if no one text serves all the instances.
Code writeLocations(llvm::ArrayRef<Use> calls, TokenRange where, llvm::StringRef before,
                    Site &site);

/// The same in brackets, for a variable with no initialiser. Empty if there are none.
Code defaultsOfConstructor(const clang::VarDecl &variable, Site &site);

/// The one text that `write` gives for every use. Refuses if there is none.
Code writeAlike(llvm::ArrayRef<Use> uses, TokenRange where, Site &site,
                llvm::function_ref<Code(const Use &, ExpressionSpeller &)> write);
void refuseLocation(TokenRange where, const clang::FunctionDecl *instance, const Site &site);
llvm::SmallVector<Use, 1> initializersOf(const clang::VarDecl &variable, const Site &site);

} // namespace decoro

#endif
