//===- own_code.cpp - Keeps clang-tidy from walking system headers ----------------------------===//
//
// clang-tidy reports nothing in a system header, but visits all of it, and so loads the whole of
// the precompiled header for every file. That takes most of its time. `./dev lint` loads this
// plugin, which limits the walk to the other declarations, as clangd does.
//
//===------------------------------------------------------------------------------------------===//
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class Narrower : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &context) override {
    std::vector<Decl *> own;
    // The precompiled header holds only system headers.
    for (Decl *declaration : context.getTranslationUnitDecl()->noload_decls())
      if (!context.getSourceManager().isInSystemHeader(declaration->getLocation()))
        own.push_back(declaration);
    context.setTraversalScope(own);
  }
};

class Action : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<Narrower>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): this is how a plugin registers.
const FrontendPluginRegistry::Add<Action> registration("own-code", "Skips system headers");

} // namespace
