//===- ParseAction.cpp - Clang's parse, made to take what GCC takes ---------------------------===//
#include "driver/ParseAction.h"

#include "find/Coroutines.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclContextInternals.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/ScopeInfo.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace decoro {
namespace {

/// Clang 22 takes whatever it finds as a promise's `operator new` or `operator delete` for a
/// function, and crashes on a using-declaration. So lookup is made to find the function itself.
class AllocatorLookup : public ASTConsumer, public ASTMutationListener {
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl *tag) override {
    const auto *record = dyn_cast<CXXRecordDecl>(tag);
    if (!record || record->getNumBases() == 0 || record->isDependentContext())
      return;
    for (const OverloadedOperatorKind kind : {OO_New, OO_Delete}) {
      const DeclarationName name = tag->getASTContext().DeclarationNames.getCXXOperatorName(kind);
      for (NamedDecl *found : llvm::to_vector(tag->lookup(name)))
        if (auto *shadow = dyn_cast<UsingShadowDecl>(found)) {
          NamedDecl *function = shadow->getTargetDecl();
          if (shadow->getAccess() == AS_public)
            function->setAccess(AS_public);
          replace(*tag, shadow, function);
        } else if (isa<UsingDecl>(found)) {
          replace(*tag, found, nullptr);
        }
    }
  }

  static void replace(const TagDecl &tag, NamedDecl *old, NamedDecl *replacement) {
    StoredDeclsList &list = (*tag.getLookupPtr())[old->getDeclName()];
    if (replacement)
      list.prependDeclNoReplace(replacement);
    list.remove(old);
  }
};

/// Names the coroutines that Clang is parsing or instantiating.
class OpenCoroutines : public llvm::PrettyStackTraceEntry {
public:
  explicit OpenCoroutines(const CompilerInstance &compiler) : compiler_(compiler) {}

  void print(raw_ostream &out) const override {
    const Sema *sema = compiler_.hasSema() ? &compiler_.getSema() : nullptr;
    const FunctionDecl *function = sema ? sema->getCurFunctionDecl(/*AllowLambda=*/true) : nullptr;
    if (function && sema->getCurFunction() && sema->getCurFunction()->isCoroutine())
      CrashNote::describe(*function, out);
    else
      out << "parsing '" << compiler_.getFrontendOpts().Inputs.front().getFile() << "'\n";
  }

private:
  const CompilerInstance &compiler_;
};

} // namespace

std::unique_ptr<ASTConsumer> ParseAction::CreateASTConsumer(CompilerInstance & /*compiler*/,
                                                            StringRef /*file*/) {
  return std::make_unique<AllocatorLookup>();
}

void ParseAction::ExecuteAction() {
  const OpenCoroutines note(getCompilerInstance());
  SyntaxOnlyAction::ExecuteAction();
}

void enableConcepts(Preprocessor &preprocessor) {
  // Clang has no switch for concepts alone. No other keyword or macro of C++20 comes with this.
  const_cast<LangOptions &>(preprocessor.getLangOpts()).CPlusPlus20 = true;
  preprocessor.getIdentifierTable().get("concept", tok::kw_concept).setIsFutureCompatKeyword(false);
  preprocessor.getIdentifierTable()
      .get("requires", tok::kw_requires)
      .setIsFutureCompatKeyword(false);
  // Before GCC 10 it was `concept bool`, which Clang complains of and then passes over.
  preprocessor.getDiagnostics().setSeverity(diag::err_concept_legacy_bool_keyword,
                                            diag::Severity::Ignored, {});
}

} // namespace decoro
