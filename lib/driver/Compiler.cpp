#include "driver/Compiler.h"

#include "compat/Containers.h"
#include "driver/Installation.h"
#include "driver/Process.h"
#include "driver/QueryFlags.h"
#include "source/Bytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace decoro {
namespace {

/// -dM leaves out built-in macros, so the query defines this before the name of each that it has.
constexpr llvm::StringLiteral builtinMark = "DECORO_HAS";

/// Splits what follows `#define` into the name and the rest.
std::pair<std::string, std::string> splitDefinition(llvm::StringRef text) {
  const llvm::StringRef name = text.take_while(isIdentifierByte);
  return {name.str(), text.drop_front(name.size()).rtrim().str()};
}

llvm::Expected<std::string> preprocess(Words words, const Words &flags, llvm::StringRef text) {
  llvm::append_range(words, flags);
  words.insert(words.end(), {"-E", "-w", "-x", "c++", "-"});
  return outputOf(words, text);
}

llvm::Expected<std::string> reportOf(const Words &words) {
  std::string text;
  for (const llvm::StringRef name : Compiler::optionalBuiltins)
    text += ("#ifdef " + name + "\n#define " + builtinMark + name + "\n#endif\n").str();
  return preprocess(words, {"-v", "-dM"}, text);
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
  llvm::append_range(words, languageFlags(command));
  llvm::Expected<std::string> report = reportOf(words);
  if (!report) {
    // The flags may be meant for another compiler, as -fcoroutines is when this is GCC 8.
    const std::string why = toString(report.takeError());
    const llvm::StringRef complaint = llvm::StringRef(why).split('\n').second;
    llvm::erase_if(words, [&](llvm::StringRef word) {
      return word.starts_with("-f") && complaint.contains(("'" + word + "'").str());
    });
    report = reportOf(words);
  }
  if (!report)
    return report.takeError();
  Compiler compiler = fromReport(*report);
  compiler.words = std::move(words);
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
      if (line.consume_front(builtinMark))
        compiler.builtins.push_back(line.rtrim().str());
      else
        compiler.macros.insert(splitDefinition(line));
    } else if (inSearchList && line.consume_front(" ")) {
      compiler.systemFolders.push_back(line.str());
    } else {
      inSearchList = line == "#include <...> search starts here:";
    }
  }
  return compiler;
}

llvm::StringRef Compiler::valueOf(llvm::StringRef name) const {
  const auto macro = macros.find(name);
  return macro == macros.end() ? "" : llvm::StringRef(macro->second).ltrim();
}

llvm::Error Compiler::ask(const Words &probes) const {
  std::string text;
  for (const std::string &probe : probes)
    text += "decoro_answer " + probe + "\n";
  llvm::Expected<std::string> output = preprocess(words, {"-P"}, text);
  if (!output)
    return output.takeError();
  llvm::ArrayRef<std::string> open = probes;
  for (llvm::StringRef line : llvm::split(*output, '\n'))
    if (line.consume_front("decoro_answer ") && !open.empty())
      answers->emplace(takeFirst(open), line.trim());
  return llvm::Error::success();
}

llvm::Expected<LibraryMacros> Compiler::libraryMacros(const Command &command,
                                                      llvm::StringRef text) const {
  Words flags = runtimeFlags();
  llvm::append_range(flags, preprocessorFlags(command));
  flags.emplace_back("-dD");
  llvm::Expected<std::string> output = preprocess(words, flags, text);
  if (!output)
    return output.takeError();

  LibraryMacros found;
  llvm::SmallVector<llvm::StringRef> open; // For each open file, LibraryMacro::header or nothing.
  for (llvm::StringRef line : llvm::split(*output, '\n')) {
    const llvm::StringRef header = open.empty() ? "" : open.back();
    if (line.starts_with("# ")) {
      // # <line> "<file>" [1 to enter | 2 to return] [3 for a system header]
      const auto [file, marks] = line.split('"').second.rsplit('"');
      const bool isLibrary = marks.contains('3') && !file.starts_with("<");
      if (marks.starts_with(" 1"))
        open.push_back(header.empty() && isLibrary ? llvm::sys::path::filename(file) : header);
      else if (marks.starts_with(" 2") && !open.empty())
        open.pop_back();
    } else if (!header.empty() && line.consume_front("#define ")) {
      auto [name, definition] = splitDefinition(line);
      LibraryMacro &macro = found.try_emplace(name, "", header.str()).first->second;
      macro.definition = std::move(definition);
    } else if (!header.empty() && line.consume_front("#undef ")) {
      found.erase(splitDefinition(line).first);
    }
  }
  return found;
}

Words Compiler::clangFlags() const {
  if (target.empty())
    return {};
  Words flags{"--target=" + target, "-nostdlibinc"};
  if (const llvm::StringRef version = valueOf("__cplusplus"); !version.empty()) {
    // A draft has a date between two standards: 201709 is GCC 8's C++20.
    const char *year = "98";
    for (const auto &[after, next] : {std::pair{"199711L", "11"},
                                      {"201103L", "14"},
                                      {"201402L", "17"},
                                      {"201703L", "20"},
                                      {"202002L", "23"},
                                      {"202302L", "26"}})
      if (version > after)
        year = next;
    flags.push_back(std::string(macros.contains("__STRICT_ANSI__") ? "-std=c++" : "-std=gnu++") +
                    year);
  }
  // The two disagree on some targets: for arm-none-eabi, GCC's int32_t is a long.
  static const llvm::Regex integerType("^__U?INT(_LEAST|_FAST)?[0-9]+_TYPE__$");
  for (const std::string &name : llvm::make_first_range(macros))
    if (integerType.match(name))
      flags.insert(flags.end(), {"-U" + name, ("-D" + name + "=" + valueOf(name)).str()});
  if (valueOf("__ARM_SIZEOF_MINIMAL_ENUM") == "1")
    flags.emplace_back("-fshort-enums");
  // Each of these changes which overload is chosen.
  flags.emplace_back(macros.contains("__cpp_char8_t") ? "-fchar8_t" : "-fno-char8_t");
  flags.emplace_back(macros.contains("__cpp_sized_deallocation") ? "-fsized-deallocation"
                                                                 : "-fno-sized-deallocation");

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
  const llvm::StringRef version = valueOf("__cplusplus");
  return !version.empty() && version < "201703L";
}

} // namespace decoro
