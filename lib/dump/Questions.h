//===- Questions.h - How each analysis is asked, for its dump -------------===//
#ifndef DECORO_DUMP_QUESTIONS_H
#define DECORO_DUMP_QUESTIONS_H

#include "dump/Dump.h"
#include "spell/Site.h"

namespace decoro {

/// Any of the functions may be null, and an empty answer is left out.
struct Question {
  llvm::StringRef name;
  std::string (*ofOperand)(const Operand &, const clang::Expr *parent, Site &) = nullptr;
  std::string (*ofVariable)(const clang::VarDecl &, Site &) = nullptr;
  std::vector<Answer> (*ofBody)(Site &) = nullptr;
};

llvm::ArrayRef<Question> questions();

} // namespace decoro

#endif
