//===- Loops.h - Loops round a suspension ---------------------------------===//
#ifndef DECORO_LOWER_STATEMENTS_LOOPS_H
#define DECORO_LOWER_STATEMENTS_LOOPS_H

#include "lower/statements/Statements.h"

namespace decoro {

class Loops : public Walk {
public:
  explicit Loops(Statements &statements) : Walk(statements), statements_(statements) {}

  void whileLoop(const clang::WhileStmt &written);
  void doLoop(const clang::DoStmt &written);
  void forLoop(const clang::ForStmt &written);
  void rangeLoop(const clang::CXXForRangeStmt &written);

private:
  void leaveUnless(const clang::Expr *test, const clang::DeclStmt *variable, TokenIndex begin);
  void continueLabel(const clang::Stmt *body);
  std::optional<std::uint64_t> lengthOfRange(const clang::CXXForRangeStmt &written) const;
  Value rangeIndex(const clang::CXXForRangeStmt &written, std::uint64_t length);
  Value rangeIterator(const clang::CXXForRangeStmt &written, const Value &range, bool isBegin);
  Value awaitInLoop(const clang::CXXForRangeStmt &written, const Code &operand, bool isBegin);

  Statements &statements_;
};

} // namespace decoro

#endif
