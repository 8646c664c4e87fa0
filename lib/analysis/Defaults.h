//===- Defaults.h - What a call or a list leaves unwritten ----------------===//
#ifndef DECORO_ANALYSIS_DEFAULTS_H
#define DECORO_ANALYSIS_DEFAULTS_H

#include "analysis/Body.h"

namespace decoro {

/// What a default argument, or a default member initialiser, asks of the code that uses it.
enum class Asked : std::uint8_t { Nothing, Line, Function };
Asked askedBy(const clang::Stmt *statement);

/// Where the default arguments of the call in `core` count as being.
clang::SourceLocation placeOfDefaults(const clang::Expr *core);

/// Which of a call's default arguments have to be written, each including those before it.
enum class Defaults : std::uint8_t {
  Locations,   ///< Those that ask where the call is.
  Temporaries, ///< Those with temporaries.
  All
};

/// The call that `core` makes: itself, or the constructor in `T(x)`.
const clang::Expr *callIn(const clang::Expr *core);

/// The arguments that `core` leaves to their defaults, up to the last that is wanted.
Operands defaultsToWrite(const clang::Expr *core, Defaults wanted, const Body &body);

/// Whether a default argument or member initialiser makes a temporary whose end could be noticed.
bool hasTemporary(const clang::Stmt *statement, const Body &body);

/// Whether a member that a list leaves to its default makes one.
bool hasMemberTemporary(const clang::Stmt *list, const Body &body);
/// Whether the call or the list has any such default.
bool hasDefaultTemporaries(const Use &use, const Body &body);
bool hasDefaultTemporaries(const clang::Expr *core, const Body &body);
void refuseDefault(const Body &body, TokenRange call, const clang::FunctionDecl *instance);

/// Whether a call that nobody wrote may destroy its by-value arguments when it returns.
bool missesNoArgument(const clang::Expr *call, const Body &body);
bool isConstantValue(const clang::Stmt *statement, const clang::ASTContext &ast);

} // namespace decoro

#endif
