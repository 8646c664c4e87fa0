//===- Skipped.cpp - Coroutines that the parse never saw --------------------------------------===//
#include "assemble/Skipped.h"

#include "source/Transcript.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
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
  const SourceManager &sources = preprocessor.getSourceManager();
  const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
  const StringRef buffer = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), buffer.begin(),
              buffer.begin() + begin, buffer.end());
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof) && token.getLocation() < range.getEnd();
       lexer.LexFromRawLexer(token))
    if (token.is(tok::raw_identifier) &&
        llvm::is_contained({"co_await", "co_yield", "co_return"}, preprocessor.getSpelling(token)))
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
  for (const SourceRange range : transcript.skipped) {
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
