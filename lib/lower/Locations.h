//===- Locations.h - Code that asks where it is ---------------------------===//
//
// The body becomes a lambda, so there `__builtin_FUNCTION()` would say "operator()". It is asked
// outside the lambda instead, and each default argument that would ask is written out:
//
//   before:  Task upload() { trace(); ... }       // void trace(const char * =
//   __builtin_FUNCTION()) after:   static constexpr auto caller = __builtin_FUNCTION();
//            auto resume = [&](...) { trace(caller); ... };
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_LOCATIONS_H
#define DECORO_LOWER_LOCATIONS_H

#include "lower/Context.h"

namespace decoro {

/// What a default argument, or a default member initialiser, asks of the code that uses it.
enum class Asked : std::uint8_t { Nothing, Line, Function };
Asked askedBy(const clang::Stmt *statement);

/// Text that has the value which `asking` has for a call at `at`, anywhere in the body.
std::string spellLocation(const clang::SourceLocExpr &asking, clang::SourceLocation at,
                          Context &context);

/// Where the default arguments of the call in `core` count as being.
clang::SourceLocation placeOfDefaults(const clang::Expr *core);

/// The default arguments of a call, up to the last that asks where it is, after `before` if there
/// are any. Refuses if no one text serves all the instances.
std::string writeLocations(llvm::ArrayRef<Use> calls, TokenRange where, llvm::StringRef before,
                           Context &context);

/// The same in brackets, for a variable with no initialiser. Empty if there are none.
std::string defaultsOfConstructor(const clang::VarDecl &variable, Context &context);

/// Edits the calls that the lowering has copied as they are, and refuses any other that asks. Call
/// it last.
void preserveLocations(Context &context);

} // namespace decoro

#endif
