//===- Probes.cpp - The building compiler's answers to `__has_builtin(x)` and the like --------===//
#include "driver/Probes.h"

#include "source/RawTokens.h"

#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace clang;

namespace decoro {
namespace {

std::string spell(ArrayRef<Token> tokens, const Preprocessor &preprocessor) {
  std::string text;
  for (const Token &token : tokens)
    if (token.isNot(tok::eof))
      text += preprocessor.getSpelling(token);
  return text;
}

/// The probes that `file` seems to make, directly or through macros such as `FMT_HAS_BUILTIN(x)`.
std::set<std::string> likelyProbes(FileID file, const Compiler &compiler,
                                   const Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  const std::vector<Token> tokens = rawTokens(
      preprocessor, {sources.getLocForStartOfFile(file), sources.getLocForEndOfFile(file)});
  std::set<std::string> probes;
  for (ArrayRef<Token> rest = tokens; rest.size() > 3; rest = rest.drop_front()) {
    const StringRef macro = wordOf(rest.front());
    const StringRef word = wordOf(rest[2]);
    if (macro.empty() || rest[1].isNot(tok::l_paren) || word.empty() ||
        compiler.macros.contains(word) || word == "__VA_ARGS__")
      continue;
    const bool isScoped = rest.size() > 5 && rest[3].is(tok::coloncolon) &&
                          !wordOf(rest[4]).empty() && rest[5].is(tok::r_paren);
    for (const StringRef probe : compiler.builtins)
      if (isProbe(probe) && probe != "__has_warning" &&
          (macro == probe || (probe.starts_with("__has_") &&
                              macro.ends_with_insensitive(probe.drop_front(strlen("__has"))))) &&
          (isScoped ? probe == "__has_cpp_attribute" : rest[3].is(tok::r_paren)))
        probes.insert(probe.str() + spell(rest.slice(1, isScoped ? 5 : 3), preprocessor));
  }
  return probes;
}

llvm::Expected<std::string> answerTo(const std::string &probe, FileID file,
                                     const Compiler &compiler, const Preprocessor &preprocessor) {
  // decoro carries these out itself, on any compiler.
  if (StringRef(probe).starts_with("__has_cpp_attribute(clang::coro_await_elidable"))
    return "1";
  Macros &answers = *compiler.answers;
  if (!answers.contains(probe)) {
    Words probes{probe};
    llvm::copy_if(likelyProbes(file, compiler, preprocessor), std::back_inserter(probes),
                  [&](const std::string &each) { return !answers.contains(each); });
    // One of the guesses may be no probe at all.
    if (llvm::errorToBool(compiler.ask(probes)))
      if (llvm::Error error = compiler.ask({probe}))
        return error;
  }
  const std::string &answer = answers[probe];
  if (answer.empty() || !llvm::isDigit(answer.front()))
    return llvm::createStringError("the compiler gives no number for '" + probe + "'");
  return answer;
}

} // namespace

bool isProbe(StringRef name) { return name != "__has_embed" && name != "__FILE_NAME__"; }

void answerProbe(StringRef name, SourceRange call, const MacroArgs *arguments,
                 const MacroInfo &standIn, const Compiler &compiler, Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  const CharSourceRange written = sources.getExpansionRange(call);
  std::vector<Token> operand;
  if (arguments) {
    // GCC expands macros in every operand, and Clang in the name of an attribute.
    const Token *first = arguments->getUnexpArgument(0);
    if (name.ends_with("attribute") || !compiler.macros.contains("__clang__"))
      operand = const_cast<MacroArgs *>(arguments)->getPreExpArgument(0, preprocessor);
    else
      operand.assign(first, first + MacroArgs::getArgLength(first));
  } else {
    // Among another macro's arguments, Clang tells of an expansion only when it is over.
    operand = rawTokens(preprocessor, written.getAsRange());
    operand.erase(operand.begin(),
                  operand.begin() + std::min<std::ptrdiff_t>(2, std::ssize(operand)));
  }

  auto &value = const_cast<Token &>(standIn.getReplacementToken(0));
  llvm::Expected<std::string> answer =
      answerTo(name.str() + "(" + spell(operand, preprocessor) + ")",
               sources.getFileID(written.getBegin()), compiler, preprocessor);
  if (answer && arguments) {
    preprocessor.CreateString(*answer, value);
  } else if (!answer || *answer != preprocessor.getSpelling(value)) {
    DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
    diagnostics.Report(call.getBegin(), diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << (answer ? "this test cannot be answered among a macro's arguments; to fix this, make it "
                     "before the call and define a macro for the result"
                   : toString(answer.takeError()));
  }
}

} // namespace decoro
