//===- ParseAction.h - Clang's parse, made to take what GCC takes -----------------------------===//
#ifndef DECORO_DRIVER_PARSEACTION_H
#define DECORO_DRIVER_PARSEACTION_H

#include "clang/Frontend/FrontendActions.h"

namespace decoro {

/// It steps round a crash of Clang's, and the message of any other names the coroutine at hand.
class ParseAction : public clang::SyntaxOnlyAction {
protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override;
  void ExecuteAction() override;
};

/// Does what GCC's -fconcepts does. Call it once the predefined macros are chosen, so that the
/// standard library still sees the standard that was asked for.
void enableConcepts(clang::Preprocessor &preprocessor);

} // namespace decoro

#endif
