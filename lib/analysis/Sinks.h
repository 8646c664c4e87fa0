//===- Sinks.h - What a callee does with a by-value parameter -------------===//
//
// GCC and Clang destroy a by-value argument at the end of the caller's full-expression. Once that
// is split at a suspension, an ordinary call would destroy it sooner. Nothing can tell if the
// callee keeps no pointer into it, and either takes all that it owns, or it owns only memory:
//
//   Request(std::string url, std::unique_ptr<Body> body) : url(url), body(std::move(body)) {}
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_SINKS_H
#define DECORO_ANALYSIS_SINKS_H

#include "analysis/Evidence.h"

#include "clang/AST/Expr.h"

namespace decoro {

/// A call or a construction in one instantiation, with one argument for each parameter.
struct Invocation {
  const clang::Expr *call = nullptr;
  /// Null for a call through a pointer.
  const clang::FunctionDecl *callee = nullptr;
  const clang::FunctionProtoType *type = nullptr;
  /// The object of a member function.
  const clang::Expr *object = nullptr;
  llvm::ArrayRef<const clang::Expr *> arguments;

  /// The positions of the arguments that the caller builds and destroys.
  llvm::SmallVector<unsigned> byAddress() const;
};

/// Empty if `expr` is no call, or its callee is not known yet.
std::optional<Invocation> invocationOf(const clang::Expr *expr);

/// The calls that a written expression itself makes, apart from those of its operands.
llvm::SmallVector<Invocation, 1> invocationsOf(const clang::Expr *core);

/// Whether nothing can tell that the argument at `position` dies when the call returns.
bool diesUnseen(const Invocation &invocation, unsigned position, Evidence &read);

/// Whether the callee does no more than copy and read that argument.
bool isOnlyCopied(const Invocation &invocation, unsigned position, Evidence &read);

} // namespace decoro

#endif
