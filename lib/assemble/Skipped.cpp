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

} // namespace

void warnOfSkippedCoroutines(const Source &source, const Options &options) {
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
  std::vector<SourceRange> skipped;
  for (const Conditional &conditional : transcript.conditionals)
    llvm::append_range(skipped, conditional.skipped);
  for (const SourceRange range : skipped) {
    const OptionalFileEntryRef file =
        sources.getFileEntryRefForID(sources.getFileID(range.getBegin()));
    if (!file || sources.isInSystemHeader(range.getBegin()))
      continue;
    const std::optional<Token> keyword = findKeyword(preprocessor, range);
    if (!keyword || ++skips[keyword->getRawIdentifier().data()] != readings[*file] ||
        !isChosen(*file, options, sources.getFileManager()))
      continue;
    diagnostics.Report(
        keyword->getLocation(),
        diagnostics.getCustomDiagID(
            DiagnosticsEngine::Warning,
            "'%0' is in an '#if' branch that the parse skipped, so it is not lowered"))
        << preprocessor.getSpelling(*keyword);
    diagnostics.Report(range.getBegin(),
                       diagnostics.getCustomDiagID(
                           DiagnosticsEngine::Note,
                           "if the build takes this branch, give decoro the same '-D' flags"));
  }
}

} // namespace decoro
