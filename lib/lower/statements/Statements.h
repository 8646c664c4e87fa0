//===- Statements.h - The statements round a suspension -------------------===//
#ifndef DECORO_LOWER_STATEMENTS_STATEMENTS_H
#define DECORO_LOWER_STATEMENTS_STATEMENTS_H

#include "lower/statements/Declarations.h"

namespace decoro {

class Statements : public Walk {
public:
  explicit Statements(const Walk &walk) : Walk(walk) {}

  /// Lowers the whole body.
  void body();
  /// `begin` is the statement's first token, which may be an attribute.
  void statement(const clang::Stmt *written, TokenIndex begin);
  /// Lowers a branch or a loop's body, without its braces.
  void statementsOf(const clang::Stmt *written, TokenIndex begin);
  Steps bodyOf(const clang::Stmt *written, TokenIndex begin);
  void expressionStatement(const clang::Expr *expr);
  /// Adds the steps of a condition, and returns what is left to test.
  Code condition(const clang::Expr *test, const clang::DeclStmt *variable, TokenIndex begin,
                 bool isSwitch = false);

  Declarations declarations{*this};

private:
  void restructure(const clang::Stmt *written, TokenRange range);
  void returnStatement(const clang::CoreturnStmt &written);
  void ifStatement(const clang::IfStmt &written);
  void switchStatement(const clang::SwitchStmt &written);
  void tryStatement(const clang::CXXTryStmt &written);
};

} // namespace decoro

#endif
