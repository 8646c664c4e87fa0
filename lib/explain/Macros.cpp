//===- Macros.cpp - The definitions that a reader of a coroutine needs ------------------------===//
#include "explain/Macros.h"

#include "source/Bytes.h"
#include "source/Transcript.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace decoro::explain {
namespace {

/// The names in a call as it is written.
SmallVector<const IdentifierInfo *> namesIn(const MacroCall &call,
                                            const Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  SmallVector<const IdentifierInfo *> names;
  std::optional<Token> token = Token();
  Lexer::getRawToken(call.spelled.getBegin(), *token, sources, preprocessor.getLangOpts());
  while (token && token->isNot(tok::eof) && !(call.spelled.getEnd() < token->getLocation())) {
    if (token->is(tok::raw_identifier))
      names.push_back(preprocessor.getIdentifierInfo(token->getRawIdentifier()));
    token = Lexer::findNextToken(token->getLocation(), sources, preprocessor.getLangOpts());
  }
  return names;
}

Macro describe(const IdentifierInfo &name, const MacroInfo &macro, const SourceManager &sources) {
  const SourceLocation begin = macro.getDefinitionLoc();
  const PresumedLoc place = sources.getPresumedLoc(begin);
  const auto [file, offset] = sources.getDecomposedLoc(begin);
  const StringRef whole = sources.getBufferData(file);
  const char *last = whole.begin() + sources.getFileOffset(macro.getDefinitionEndLoc());
  Macro described{name.getName().str(), place.getFilename(), place.getLine(), {}};
  StringRef rest = whole.substr(offset + 1 - sources.getSpellingColumnNumber(begin));
  rest.consume_front(byteOrderMark);
  while (!rest.empty() && rest.begin() <= last)
    described.definition.emplace_back(dropLineBreak(takeLine(rest)));
  return described;
}

} // namespace

std::vector<Macro> macrosIn(TokenRange tokens, const Source &source) {
  const Transcript &transcript = source.transcript();
  const SourceManager &sources = source.preprocessor().getSourceManager();
  llvm::SetVector<const MacroCall *> calls;
  for (TokenIndex token = tokens.begin; token != tokens.end; ++token)
    if (const MacroCall *call = transcript.callOf(token))
      calls.insert(call);

  std::vector<Macro> macros;
  llvm::DenseSet<const MacroInfo *> seen;
  for (const MacroCall *call : calls) {
    SmallVector<const IdentifierInfo *> names = namesIn(*call, source.preprocessor());
    for (std::size_t next = 0; next != names.size(); ++next) {
      const MacroInfo *macro = transcript.macroAt(names[next], call->ownEvent);
      if (!macro || macro->isBuiltinMacro() || !seen.insert(macro).second ||
          sources.isInSystemHeader(macro->getDefinitionLoc()) ||
          sources.isWrittenInBuiltinFile(macro->getDefinitionLoc()) ||
          sources.isWrittenInCommandLineFile(macro->getDefinitionLoc()))
        continue;
      macros.push_back(describe(*names[next], *macro, sources));
      for (const Token &token : macro->tokens())
        if (const IdentifierInfo *name = token.getIdentifierInfo();
            name && macro->getParameterNum(name) < 0)
          names.push_back(name);
    }
  }
  return macros;
}

} // namespace decoro::explain
