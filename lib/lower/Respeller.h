//===- Respeller.h - Writing an expression out where it was not written ---===//
//
// The tokens of a default argument or a default member initialiser would mean something else in the
// coroutine. This prints the simple ones from the AST instead, with every name qualified.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_RESPELLER_H
#define DECORO_LOWER_RESPELLER_H

#include "lower/Context.h"

namespace decoro {

class Respeller {
public:
  /// `self` is the object that `this` points to in the expression.
  Respeller(const Context &context, Speller speller, std::string self = {})
      : context_(context), speller_(std::move(speller)), self_(std::move(self)) {}

  /// A temporary inside a printed expression, or such an expression itself.
  struct Printed {
    Operand operand;
    std::string text;
    bool isInner = true;
  };
  /// Makes print() add the inner temporaries to `printed`, and write a mark in the place of each.
  void collectInto(std::vector<Printed> &printed) { printed_ = &printed; }
  /// No source text has a null character.
  static std::string markOf(std::size_t index) { return '\0' + std::to_string(index) + '\0'; }

  std::string print(const clang::Expr *core);
  /// False once something could not be printed. The text is then of no use.
  bool isComplete() const { return complete_; }

private:
  std::string operand(const Operand &inner, const clang::Expr *parent);
  std::string closedLambda(const clang::LambdaExpr &lambda);
  std::string userLiteral(const clang::UserDefinedLiteral &literal);
  std::string construction(const clang::Expr *core);
  std::string operands(const clang::Expr *core, const std::string &separator = ", ",
                       unsigned skip = 0);
  std::string need(const std::optional<std::string> &text);

  const Context &context_;
  Speller speller_;
  std::string self_;
  bool complete_ = true;
  std::vector<Printed> *printed_ = nullptr;
};

} // namespace decoro

#endif
