#include "driver/Preprocessed.h"

#include "driver/Installation.h"
#include "driver/Process.h"
#include "driver/QueryFlags.h"
#include "driver/System.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace decoro {
namespace {

/// Where the compiler finds system headers, without symbolic links.
Words systemFolders(const Job &job) {
  Words folders = runtimeFolders();
  llvm::append_range(folders, job.compiler.systemFolders);
  for (const Argument &argument : job.command.arguments)
    if (argument.name == "-isystem")
      folders.push_back(argument.value);
  for (std::string &folder : folders)
    folder = realPath(folder) + "/";
  return folders;
}

/// The shortest name of `file` in one of `folders`; empty if it is in none.
std::string nameIn(const Words &folders, llvm::StringRef file) {
  // The file itself may be a link into a folder that is not searched.
  const auto [folder, base] = file.rsplit('/');
  const std::string real = realPath(folder) + "/" + base.str();
  std::string shortest;
  for (const std::string &each : folders)
    if (llvm::StringRef name = real;
        name.consume_front(each) && (shortest.empty() || name.size() < shortest.size()))
      shortest = name;
  return shortest;
}

std::string withIncludes(llvm::StringRef text, const Words &folders) {
  static const llvm::Regex marker("^# ([0-9]+) \"(.*)\"( [12])?( 3)?( 4)?\r?$");
  std::string result;
  unsigned depth = 0; // Of the files that are open inside a system header, and that one.
  bool isInFile = true;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!line.starts_with("# ") || !marker.match(line, &parts)) {
      if (depth == 0 && isInFile)
        result += (line + "\n").str();
      continue;
    }
    const llvm::StringRef file = parts[2];
    if (depth > 0) {
      depth += int{parts[3] == " 1"} - int{parts[3] == " 2"};
    } else if (parts[3] == " 1" && !parts[4].empty()) {
      if (const std::string name = nameIn(folders, file); !name.empty()) {
        result += "#include <" + name + ">\n";
        depth = 1;
      }
    }
    isInFile = file != "<built-in>" && file != "<command-line>" && file != "<command line>";
    if (depth == 0 && isInFile && parts[1] != "0" && !file.ends_with("//"))
      result += ("#line " + parts[1] + " \"" + file + "\"\n").str();
  }
  return result;
}

bool preprocessesTo(const Job &job, const std::string &source, const std::string &wanted) {
  const std::vector<llvm::StringRef> tokens = tokensOfPreprocessed(wanted);
  // Neither the runtime's flags nor the level of optimisation changes what a header means, and the
  // file may have been preprocessed with others than it is compiled with.
  for (const Words &level : {Words{}, Words{"-O0"}, Words{"-O2"}})
    for (const Words &runtime : {runtimeFlags(), Words{}}) {
      Words words = job.compiler.words;
      for (const Words &flags :
           {runtime, preprocessorFlags(job.command), level, {"-E", "-w", "-x", "c++", "-"}})
        llvm::append_range(words, flags);
      const std::optional<std::string> output =
          llvm::expectedToOptional(outputOf(words, source, Streams::Output));
      if (output && tokensOfPreprocessed(*output) == tokens)
        return true;
    }
  return false;
}

} // namespace

std::vector<llvm::StringRef> tokensOfPreprocessed(const std::string &text) {
  clang::LangOptions language;
  Words includes;
  clang::LangOptions::setLangDefaults(language, clang::Language::CXX, llvm::Triple(), includes,
                                      clang::LangStandard::lang_gnucxx20);
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  std::vector<llvm::StringRef> tokens;
  bool isKept = true;
  clang::Token token{};
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const char *end = lexer.getBufferLocation();
    if (token.isAtStartOfLine())
      isKept = token.isNot(clang::tok::hash) ||
               llvm::StringRef(text).substr(end - text.data()).starts_with("pragma");
    if (isKept)
      tokens.emplace_back(end - token.getLength(), token.getLength());
  }
  return tokens;
}

llvm::Error restoreIncludes(Job &job) {
  const auto refuse = [&](const llvm::Twine &why) {
    return llvm::createStringError("'" + job.input + "' is preprocessed, and " + why +
                                   ", or lower the source that it was made from");
  };
  if (!job.compiler.isKnown())
    return refuse("its compiler is not known; to fix this, name it with --compiler");
  llvm::Expected<std::string> text = job.text ? *job.text : readFile(job.input);
  if (!text)
    return text.takeError();
  // They are in the text already.
  job.command.remove("-include");
  job.command.remove("-imacros");
  job.command.remove("-fpreprocessed");

  std::string source = withIncludes(*text, systemFolders(job));
  // Every header of a standard library that the runtime could clash with declares this.
  if (!llvm::StringRef(source).contains("#include <") &&
      llvm::StringRef(source).contains(" nullptr_t"))
    return refuse("no line marker leads to its system headers; to fix this, preprocess it here "
                  "without -P");
  // Nearly every release build gives the system's headers this macro, so it need not be repeated.
  if (!preprocessesTo(job, source, *text) &&
      !preprocessesTo(job, source.insert(0, "#define NDEBUG 1\n"), *text))
    return refuse("its system headers read differently now; to fix this, compile it with the -std "
                  "and the macros that they were read with");
  job.text = std::move(source);
  job.language.preprocessed = false;
  return llvm::Error::success();
}

} // namespace decoro
