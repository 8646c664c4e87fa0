//===- ByValue.h - What an object that is passed by value can bear --------===//
//
// Once an expression is split, an object could die before the end of the full-expression, or gain a
// move on its way out of a slot. These put the proofs of Sinks.h and Moves.h to every instance.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_BYVALUE_H
#define DECORO_ANALYSIS_BYVALUE_H

#include "analysis/Body.h"
#include "analysis/Plan.h"

namespace decoro {

struct Invocation;

/// Whether <decoro/in_place.h> knows the callee's type, and how each of its parameters is passed.
bool canPassInPlace(const Invocation &invocation, const Body &body);

/// Whether it is an argument that the caller builds and destroys.
bool isByAddress(const Use &use);

/// Whether the callee might notice that such an argument dies when it returns.
bool mayMissArguments(const clang::Expr *call, const Body &body);
bool mayMissArguments(llvm::ArrayRef<Use> calls, const Body &body);
/// Refuses the call if it might, for an argument that is not among the `copied`.
void requireUnseenDeaths(const Body &body, const clang::Expr *call, TokenRange where,
                         const clang::FunctionDecl *instance,
                         llvm::ArrayRef<const clang::Expr *> copied = {});
/// A callee that only copies a std::shared_ptr may be given a copy, while the slot keeps the object
/// alive. Returns the operands for which that is needed, and refuses what no such thing can save.
llvm::SmallVector<const clang::Expr *> argumentsToCopy(const clang::Expr *core, const Body &body);

/// Whether a move out of the operand's slot would need a proof that may not be at hand.
bool prefersNoMove(const Operand &operand, const Body &body);
/// Whether the program could notice one more move of the object that the plan ends in.
bool mustNotMove(const Plan &plan, const Body &body);
/// Whether the prvalue itself, unconverted, becomes such an object.
bool isDirect(const Operand &operand, const Body &body);
/// The same, in any instance.
bool initializesDirectly(const clang::Expr *core, const Body &body);
void refuseGainedMove(const Body &body, TokenRange where,
                      const clang::FunctionDecl *instance = nullptr);

} // namespace decoro

#endif
