//===- Coroutines.cpp - The coroutines of a translation unit --------------===//
//
// Walks declarations only. A closure is a member of the context that its lambda is written in, so
// no statement has to be visited, and the search costs little beside the parse.
//
//===----------------------------------------------------------------------===//

#include "find/Coroutines.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace clang;

namespace decoro {
namespace {

class Finder {
public:
  std::vector<const FunctionDecl *> found;

  void visit(const Decl *decl) {
    if (const auto *befriended = dyn_cast<FriendDecl>(decl)) {
      if (befriended->getFriendDecl())
        visit(befriended->getFriendDecl());
    } else if (const auto *function = dyn_cast<FunctionTemplateDecl>(decl)) {
      visitTemplate(*function);
    } else if (const auto *record = dyn_cast<ClassTemplateDecl>(decl)) {
      visitTemplate(*record);
    } else if (const auto *members = dyn_cast<DeclContext>(decl)) {
      visitMembers(*decl, *members);
    }
  }

private:
  template <class Template> void visitTemplate(const Template &decl) {
    visit(decl.getTemplatedDecl());
    if (!seen_.insert(decl.getCanonicalDecl()).second)
      return;
    for (const auto *specialization : decl.specializations())
      for (const Decl *redeclaration : specialization->redecls())
        visit(redeclaration);
  }

  void visitMembers(const Decl &decl, const DeclContext &members) {
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    if (function && function->doesThisDeclarationHaveABody() &&
        isa_and_present<CoroutineBodyStmt>(function->getBody()))
      found.push_back(function);
    for (const Decl *member : members.decls())
      visit(member);
  }

  llvm::DenseSet<const Decl *> seen_;
};

bool isSelected(SourceLocation location, const SourceManager &sources, const Options &options) {
  if (options.only.empty())
    return true;
  const OptionalFileEntryRef file =
      sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(location)));
  if (!file)
    return false;
  const StringRef path = sources.getFileManager().getCanonicalName(*file);
  return llvm::any_of(options.only, [path](StringRef chosen) {
    return std::mismatch(llvm::sys::path::begin(chosen), llvm::sys::path::end(chosen),
                         llvm::sys::path::begin(path), llvm::sys::path::end(path))
               .first == llvm::sys::path::end(chosen);
  });
}

} // namespace

const CoroutineBodyStmt &coroutineBody(const FunctionDecl &function) {
  return *cast<CoroutineBodyStmt>(function.getBody());
}

const Stmt &writtenBody(const FunctionDecl &function) {
  const CompoundStmt *body = coroutineBody(function).getBody();
  // Clang puts a function-try-block into braces of its own, which have no place in the source.
  return body->getLBracLoc().isValid() ? *body : *body->body_front();
}

std::string titleOf(const FunctionDecl &function, bool withTemplateArguments) {
  PrintingPolicy policy = function.getASTContext().getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  policy.SuppressUnwrittenScope = true;
  SmallVector<std::string> words;
  for (const DeclContext *scope = &function; scope; scope = scope->getParent()) {
    const auto *named = dyn_cast<NamedDecl>(scope);
    if (!named || !named->getDeclName() || scope->isInlineNamespace())
      continue;
    const auto *inner = dyn_cast<FunctionDecl>(named);
    const bool isLambda = inner && isLambdaCallOperator(inner);
    // Among instances, a plain lambda tells none apart, and the lowering may have added it.
    if (withTemplateArguments && isLambda && inner != &function && !inner->getPrimaryTemplate())
      continue;
    llvm::raw_string_ostream word(words.emplace_back(isLambda ? "lambda" : ""));
    if (!withTemplateArguments)
      word << (isLambda ? "" : named->getNameAsString());
    else if (!isLambda)
      named->getNameForDiagnostic(word, policy, /*Qualified=*/false);
    else if (const TemplateArgumentList *arguments = inner->getTemplateSpecializationArgs())
      printTemplateArgumentList(word, arguments->asArray(), policy);
  }
  return llvm::join(llvm::reverse(words), "::");
}

void CrashNote::describe(const FunctionDecl &function, raw_ostream &out) {
  const SourceManager &sources = function.getASTContext().getSourceManager();
  sources.getFileLoc(function.getLocation()).print(out, sources);
  out << ": in the coroutine '" << titleOf(function) << "'\n";
}

std::vector<Coroutine> findCoroutines(ASTContext &context, const Source &source,
                                      const Options &options) {
  Finder finder;
  finder.visit(context.getTranslationUnitDecl());

  std::map<TokenIndex, Coroutine> byPosition;
  llvm::DenseSet<const FunctionDecl *> seen;
  for (const FunctionDecl *function : finder.found) {
    const SourceRange body = writtenBody(*function).getSourceRange();
    if (!seen.insert(function).second ||
        !isSelected(body.getBegin(), context.getSourceManager(), options))
      continue;
    const TokenRange tokens = source.rangeOf(body);
    Coroutine &coroutine = byPosition[tokens.begin];
    coroutine.body = tokens;
    // A generic lambda in a template has versions that are half instantiated. What was written is
    // the version that was made first.
    if (!coroutine.pattern ||
        function->getBody()->getID(context) < coroutine.pattern->getBody()->getID(context))
      coroutine.pattern = function;
    if (!function->isDependentContext())
      coroutine.instances.push_back(function);
  }

  std::vector<Coroutine> coroutines;
  std::vector<std::size_t> open;
  for (auto &[position, coroutine] : byPosition) {
    while (!open.empty() && !coroutines[open.back()].body.contains(position))
      open.pop_back();
    if (!open.empty())
      coroutine.parent = open.back();
    coroutine.depth = open.size();
    open.push_back(coroutines.size());
    coroutines.push_back(std::move(coroutine));
  }
  return coroutines;
}

std::vector<TokenRange> findAwaitOperators(const Source &source, const Options &options) {
  Preprocessor &preprocessor = source.preprocessor();
  std::vector<TokenRange> found;
  for (TokenIndex token = 1; token < source.size(); ++token) {
    if (source.kind(token) != tok::kw_co_await || source.kind(token - 1) != tok::kw_operator)
      continue;
    const SourceLocation location = source.location(token);
    const bool lowered =
        location.isMacroID() && preprocessor.getImmediateMacroName(location) == "DECORO_CO_AWAIT";
    if (!lowered && isSelected(location, preprocessor.getSourceManager(), options))
      found.push_back({token - 1, token + 1});
  }
  return found;
}

} // namespace decoro
