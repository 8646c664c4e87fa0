#include "driver/Detect.h"

#include "driver/Pipeline.h"
#include "driver/Preprocessed.h"
#include "driver/Process.h"
#include "driver/System.h"

namespace decoro {
namespace {

constexpr std::array coroutineKeywords{"co_await", "co_yield", "co_return"};

/// Runs the command for `action` alone, so that it writes no file.
std::optional<std::string> runFor(const char *action, const Job &job, const Words &runtime) {
  Command command = job.command;
  command.removeIf([](const Argument &argument) { return argument.choosesOutput; });
  // It would stand for the header that it was made from, which may have been a scratch file.
  if (command.find("-include"))
    command.remove("-include-pch");
  for (Argument &argument : command.arguments)
    if (argument.isFile() && job.text)
      argument.words = {"-"};
  Words words = command.program;
  for (const Words &part : {runtime, command.words(), {action, "-w"}})
    llvm::append_range(words, part);
  return llvm::expectedToOptional(outputOf(words, job.text.value_or(""), Streams::Output));
}

std::optional<std::string> preprocessedText(const Job &job, const Words &runtime) {
  if (job.language.preprocessed)
    return job.text ? job.text : llvm::expectedToOptional(readFile(job.input));
  std::optional<std::string> text = runFor("-E", job, runtime);
  // Without a line marker, some flag has made the compiler do something else.
  return text && (text->starts_with("#") || llvm::StringRef(*text).contains("\n#")) ? text
                                                                                    : std::nullopt;
}

Keyword askCompiler(const Job &job, const Words &runtime) {
  const std::optional<std::string> text = preprocessedText(job, runtime);
  if (!text)
    return Keyword::Unknown;
  if (llvm::none_of(coroutineKeywords,
                    [&](const char *word) { return llvm::StringRef(*text).contains(word); }))
    return Keyword::Absent;
  const std::vector<llvm::StringRef> tokens = tokensOfPreprocessed(*text);
  if (!hasCoroutineKeyword(tokens))
    return Keyword::Absent;
  // Before C++20 they are names, as in libco. No coroutine can do without the traits, so the
  // compiler then needs no help if it takes the file as it is.
  const bool mayBeNames = !job.compiler.macros.contains("__cpp_impl_coroutine") &&
                          !llvm::is_contained(tokens, "coroutine_traits");
  return mayBeNames && runFor("-fsyntax-only", job, runtime) ? Keyword::Absent : Keyword::Present;
}

} // namespace

bool hasCoroutineKeyword(llvm::ArrayRef<llvm::StringRef> tokens) {
  return llvm::any_of(coroutineKeywords,
                      [&](const char *word) { return llvm::is_contained(tokens, word); });
}

bool hasCoroutines(const Job &job, const Words &runtime) {
  // nvcc preprocesses for the device alone, so there Clang has the first word.
  const bool isNvcc = job.command.isNvcc();
  Keyword keyword = isNvcc ? scan(job).keyword : askCompiler(job, runtime);
  if (keyword == Keyword::Unknown)
    keyword = isNvcc ? askCompiler(job, runtime) : scan(job).keyword;
  // If neither can read the file, the compiler will say why.
  return keyword == Keyword::Present;
}

} // namespace decoro
