//===- Expressions.h - Writing an expression out where it was not written -===//
//
// The tokens of a default argument or a default member initialiser would mean something else in the
// coroutine. This prints the simple ones from the AST instead, with every name qualified.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_SPELL_EXPRESSIONS_H
#define DECORO_SPELL_EXPRESSIONS_H

#include "analysis/Defaults.h"
#include "spell/Site.h"

#include <functional>

namespace decoro {

class ExpressionSpeller {
public:
  /// Gives an operand's temporaries slots, and returns what to write in place of its text.
  /// That is `bare` if it is a braced list with no type before it.
  using Keeper = std::function<Code(const Operand &operand, const Code &text, bool bare)>;

  /// `at` is where the expression counts as being, and `self` the object that `this` points to.
  ExpressionSpeller(Site &site, TypeSpeller speller, clang::SourceLocation at, Code self = {})
      : site_(site), speller_(std::move(speller)), at_(at), self_(std::move(self)) {}
  ExpressionSpeller(Site &site, TypeSpeller speller, clang::SourceLocation at, Keeper keeper)
      : site_(site), speller_(std::move(speller)), at_(at), keeper_(std::move(keeper)) {}

  Code print(const clang::Expr *core);
  /// With `inPlace`, the keeper is also given each object that is passed by its address.
  Code arguments(llvm::ArrayRef<Operand> all, bool inPlace = false);
  /// False once something could not be printed. The text is then of no use.
  bool isComplete() const { return complete_; }

private:
  Code compose(const clang::Expr *core);
  Code closedLambda(const clang::LambdaExpr &lambda);
  Code name(const clang::DeclRefExpr &written);
  Code call(const clang::CallExpr &written);
  Code operatorCall(const clang::CXXOperatorCallExpr &written);
  Code construction(const clang::Expr *core);
  std::string designatorOf(const Operand &element) const;
  std::vector<Code> operands(const clang::Expr *core, unsigned skip = 0);
  Code operand(const Operand &inner, const clang::Expr *parent);
  Code converted(const Operand &inner, Code text);
  Code keep(const Operand &temporary, const Code &text, bool bare);
  Code need(const std::optional<Code> &text);

  Site &site_;
  TypeSpeller speller_;
  clang::SourceLocation at_;
  Code self_;
  Keeper keeper_;
  unsigned kept_ = 0;
  /// Inside a constant, whose value cannot refer to the temporaries that went into it.
  bool inConstant_ = false;
  bool complete_ = true;
};

} // namespace decoro

#endif
