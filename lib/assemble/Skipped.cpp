//===- Skipped.cpp - Coroutines that the parse never saw --------------------------------------===//
#include "assemble/Skipped.h"

#include "source/RawTokens.h"
#include "source/Transcript.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace decoro {
namespace {

bool isChosen(FileEntryRef file, const Options &options, FileManager &files) {
  const StringRef path = files.getCanonicalName(file);
  return options.only.empty() || llvm::any_of(options.only, [&](StringRef chosen) {
           return path == chosen || path.starts_with((chosen.rtrim('/') + "/").str());
         });
}

std::optional<Token> findKeyword(const Preprocessor &preprocessor, SourceRange range) {
  for (const Token &token : rawTokens(preprocessor, range))
    if (isCoroutineKeyword(token))
      return token;
  return std::nullopt;
}

/// Tells which conditionals other flags could turn, unseen by the output's checks.
class Freedom {
public:
  Freedom(const Source &source, const Reliance &reliance, const Options &options)
      : transcript_(source.transcript()), preprocessor_(source.preprocessor()), reliance_(reliance),
        options_(options) {}

  bool isFree(const Conditional &conditional) {
    if (llvm::is_contained(reliance_.branches, &conditional) ||
        !visited_.insert(&conditional).second)
      return false;
    return llvm::any_of(conditional.tests, [&](SourceLocation test) {
      return llvm::any_of(namesTestedAt(preprocessor_, test),
                          [&](StringRef name) { return isFree(name, conditional); });
    });
  }

private:
  bool isFree(StringRef name, const Conditional &tester) {
    // Such names tell of the system, or with two underscores perhaps of the compiler.
    if (name.starts_with("_") && name != "_DEBUG")
      return name.starts_with("__") && !options_.knowsCompiler;
    if (llvm::any_of(reliance_.switches, [&](const Switch &each) {
          return each.name == name && !each.onlyTypeMatters;
        }))
      return false;
    // Once a file has set the macro, only what led to that can change it.
    const auto changes = transcript_.macros.lookup(preprocessor_.getIdentifierInfo(name));
    const SourceManager &sources = preprocessor_.getSourceManager();
    for (const MacroChange &change : llvm::reverse(changes))
      if (change.event <= tester.opens &&
          sources.getFileEntryForID(sources.getFileID(transcript_.events[change.event].location)))
        return isFree(change, tester);
    return true;
  }

  bool isFree(const MacroChange &change, const Conditional &tester) {
    for (const Conditional *round = transcript_.conditionalAt(change.event);
         round && !round->holds(tester.opens); round = round->parent)
      if (!isGuard(*round) && isFree(*round))
        return true;
    return change.macro && macros_.insert(change.macro).second &&
           llvm::any_of(change.macro->tokens(), [&](const Token &token) {
             const IdentifierInfo *word = token.getIdentifierInfo();
             return token.is(tok::identifier) && change.macro->getParameterNum(word) < 0 &&
                    !word->isStr("defined") && isFree(word->getName(), tester);
           });
  }

  bool isGuard(const Conditional &conditional) const {
    const std::vector<StringRef> names = namesTestedAt(preprocessor_, conditional.tests.front());
    const MacroInfo *macro =
        names.size() == 1
            ? preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(names.front()))
            : nullptr;
    return macro && macro->isUsedForHeaderGuard() && macro->tokens_empty();
  }

  const Transcript &transcript_;
  Preprocessor &preprocessor_;
  const Reliance &reliance_;
  const Options &options_;
  llvm::DenseSet<const Conditional *> visited_;
  llvm::DenseSet<const MacroInfo *> macros_;
};

} // namespace

void warnOfSkippedCoroutines(const Source &source, const Reliance &reliance,
                             const Options &options) {
  if (llvm::is_contained(options.silenced, Warning::SkippedBranch))
    return;
  const Preprocessor &preprocessor = source.preprocessor();
  const SourceManager &sources = preprocessor.getSourceManager();
  const Transcript &transcript = source.transcript();

  // A header may be read several times, as when its guard is already defined. Text was missed only
  // if each reading skipped it.
  llvm::DenseMap<const FileEntry *, unsigned> readings;
  readings[sources.getFileEntryForID(sources.getMainFileID())] = 1;
  for (const Inclusion &inclusion : transcript.inclusions)
    readings[inclusion.entry] += inclusion.file.isValid() ? 1 : 0;
  llvm::DenseMap<const char *, unsigned> skips;

  DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
  std::vector<std::pair<const Conditional *, SourceRange>> skipped;
  for (const Conditional &conditional : transcript.conditionals)
    for (const SourceRange range : conditional.skipped)
      skipped.emplace_back(&conditional, range);
  for (const auto &[conditional, range] : skipped) {
    const OptionalFileEntryRef file =
        sources.getFileEntryRefForID(sources.getFileID(range.getBegin()));
    if (!file || sources.isInSystemHeader(range.getBegin()))
      continue;
    const std::optional<Token> keyword = findKeyword(preprocessor, range);
    if (!keyword || ++skips[keyword->getRawIdentifier().data()] != readings[*file] ||
        !isChosen(*file, options, sources.getFileManager()) ||
        !Freedom(source, reliance, options).isFree(*conditional))
      continue;
    diagnostics.Report(
        keyword->getLocation(),
        diagnostics.getCustomDiagID(
            DiagnosticsEngine::Warning,
            "'%0' is in an '#if' branch that the parse skipped, so it is not lowered "
            "[--no-warn=%1]"))
        << preprocessor.getSpelling(*keyword) << nameOf(Warning::SkippedBranch);
    diagnostics.Report(
        range.getBegin(),
        diagnostics.getCustomDiagID(
            DiagnosticsEngine::Note,
            "if the build takes this branch, give decoro the same '-D' flags and --compiler"));
  }
}

} // namespace decoro
