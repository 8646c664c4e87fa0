//===- Rooms.h - Awaited calls of coroutines that are in sight ------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_ROOMS_H
#define DECORO_LOWER_EXPRESSIONS_ROOMS_H

#include "lower/Walk.h"

namespace decoro {

class Rooms : public Walk {
public:
  explicit Rooms(const Walk &walk) : Walk(walk) {}

  /// Decides which calls in the operand of a co_await get rooms, before that is lowered.
  void plan(const clang::Expr *suspension);
  /// Adds the room that was planned for a call, and returns what a member's name can follow.
  Code add(const clang::Expr *call);
  /// Once the co_await has its label.
  void finish(const clang::Expr *suspension, unsigned label);

private:
  /// `suspensions` is empty for an argument. Returns why the call gets no room, as a clause.
  std::string planCall(const clang::Expr *call, llvm::ArrayRef<Use> suspensions, bool isMarked,
                       Room &room);
  void planOperand(const clang::Expr *core, const clang::Expr *suspension, bool isArgument);
  std::string findCallee(const clang::Expr *call, Room &room);
  std::string findAddress(const clang::Expr *call, Room &room);
  std::string againstNesting(const clang::FunctionDecl &callee) const;
};

} // namespace decoro

#endif
