#include "driver/Compiler.h"

#include "driver/System.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace decoro {
namespace {

bool changesTheView(const Argument &argument) {
  static const llvm::Regex pattern(
      "^--?(m|std|ansi|nostdinc|i?sysroot|target|gcc-|specs|config|B|ffreestanding)");
  return pattern.match(argument.name) && argument.name != "-mllvm";
}

/// Whether `folder` holds a compiler's own headers, which use builtins that only it has.
bool isBuiltinFolder(const std::string &folder) {
  return llvm::sys::fs::exists(folder + "/stdarg.h") && llvm::sys::fs::exists(folder + "/unwind.h");
}

} // namespace

llvm::Expected<Compiler> Compiler::query(const Command &command) {
  // nvcc has no such report. Its host compiler is the system's, which Clang finds by itself.
  if (command.program.empty() || command.isNvcc())
    return Compiler{};
  Words words = command.program;
  for (const Argument &argument : command.arguments)
    if (changesTheView(argument))
      llvm::append_range(words, argument.words);
  words.insert(words.end(), {"-E", "-v", "-dM", "-x", "c++", "/dev/null"});
  llvm::Expected<std::string> report = outputOf(words);
  if (!report)
    return report.takeError();
  Compiler compiler = fromReport(*report);
  if (compiler.target.empty())
    return llvm::createStringError("'" + command.program.back() +
                                   "' does not name its target as GCC and Clang do");
  return compiler;
}

Compiler Compiler::fromReport(llvm::StringRef report) {
  Compiler compiler;
  bool inSearchList = false;
  for (llvm::StringRef line : llvm::split(report, '\n')) {
    if (line.consume_front("Target: ")) {
      compiler.target = line;
    } else if (line.consume_front("#define ")) {
      const auto [name, value] = line.split(' ');
      compiler.macros.emplace(name, value);
    } else if (inSearchList && line.consume_front(" ")) {
      compiler.systemFolders.push_back(line.str());
    } else {
      inSearchList = line == "#include <...> search starts here:";
    }
  }
  return compiler;
}

Words Compiler::clangFlags() const {
  if (target.empty())
    return {};
  Words flags{"--target=" + target, "-nostdlibinc"};
  if (const auto version = macros.find("__cplusplus"); version != macros.end()) {
    // A draft has a date between two standards: 201709 is GCC 8's C++20.
    const char *year = "98";
    for (const auto &[after, next] : {std::pair{"199711L", "11"},
                                      {"201103L", "14"},
                                      {"201402L", "17"},
                                      {"201703L", "20"},
                                      {"202002L", "23"},
                                      {"202302L", "26"}})
      if (version->second > after)
        year = next;
    flags.push_back(std::string(macros.contains("__STRICT_ANSI__") ? "-std=c++" : "-std=gnu++") +
                    year);
  }
  // The two disagree on some targets: for arm-none-eabi, GCC's int32_t is a long.
  static const llvm::Regex integerType("^__U?INT(_LEAST|_FAST)?[0-9]+_TYPE__$");
  for (const auto &[name, value] : macros)
    if (integerType.match(name))
      flags.insert(flags.end(), {"-U" + name, (llvm::Twine("-D") + name + "=" + value).str()});
  if (const auto size = macros.find("__ARM_SIZEOF_MINIMAL_ENUM");
      size != macros.end() && size->second == "1")
    flags.emplace_back("-fshort-enums");

  // Clang's built-in headers take the place of the compiler's, which go last for what only they
  // have.
  bool afterBuiltins = false;
  Words last;
  for (const std::string &folder : systemFolders) {
    if (isBuiltinFolder(folder)) {
      afterBuiltins = true;
      last.insert(last.end(), {"-idirafter", folder});
    } else {
      flags.insert(flags.end(), {afterBuiltins ? "-idirafter" : "-stdlib++-isystem", folder});
    }
  }
  llvm::append_range(flags, last);
  return flags;
}

bool Compiler::isBeforeCxx17() const {
  const auto version = macros.find("__cplusplus");
  return version != macros.end() && version->second < "201703L";
}

} // namespace decoro
