//===- Respeller.h - Writing an expression out where it was not written ---===//
//
// The tokens of a default argument or a default member initialiser would mean something else in the
// coroutine. This prints the simple ones from the AST instead, with every name qualified.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_RESPELLER_H
#define DECORO_LOWER_RESPELLER_H

#include "lower/Context.h"

#include <functional>

namespace decoro {

/// The arguments that `core` leaves to their defaults, up to the last that has a temporary.
Operands defaultsToWrite(const clang::Expr *core, const clang::ASTContext &ast);

class Respeller {
public:
  /// Gives an operand's temporaries slots, and returns what to write in place of its text.
  using Keeper = std::function<std::string(const Operand &operand, const std::string &text)>;

  /// `self` is the object that `this` points to in the expression.
  Respeller(const Context &context, Speller speller, std::string self = {})
      : context_(context), speller_(std::move(speller)), self_(std::move(self)) {}
  Respeller(const Context &context, Speller speller, Keeper keeper)
      : context_(context), speller_(std::move(speller)), keeper_(std::move(keeper)) {}

  std::string print(const clang::Expr *core);
  std::string arguments(llvm::ArrayRef<Operand> all);
  /// False once something could not be printed. The text is then of no use.
  bool isComplete() const { return complete_; }

private:
  std::string compose(const clang::Expr *core);
  std::string closedLambda(const clang::LambdaExpr &lambda);
  std::string name(const clang::DeclRefExpr &written);
  std::string call(const clang::CallExpr &written);
  std::string operatorCall(const clang::CXXOperatorCallExpr &written);
  std::string construction(const clang::Expr *core);
  std::string designatorOf(const Operand &element) const;
  std::vector<std::string> operands(const clang::Expr *core, unsigned skip = 0);
  std::string operand(const Operand &inner, const clang::Expr *parent);
  std::string keep(const Operand &temporary, const std::string &text);
  std::string need(const std::optional<std::string> &text);

  const Context &context_;
  Speller speller_;
  std::string self_;
  Keeper keeper_;
  unsigned kept_ = 0;
  /// Inside a constant, whose value cannot refer to the temporaries that went into it.
  bool inConstant_ = false;
  bool complete_ = true;
};

} // namespace decoro

#endif
