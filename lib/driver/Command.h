//===- Command.h - A compiler's command line, taken apart -------------------------------------===//
//
// Clang's option table does the splitting. It knows nearly all of GCC's options, and an option that
// it does not know keeps its words, so the real compiler always gets back what it was given.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_COMMAND_H
#define DECORO_DRIVER_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace decoro {

using Words = std::vector<std::string>;

/// A dialect of C++.
struct Language {
  bool header = false;
  bool cuda = false;
  bool preprocessed = false;
};

/// The language of a file, by the `-x` that precedes it or else by its name; none if not C++.
std::optional<Language> languageOf(llvm::StringRef path, llvm::StringRef dashX = "");

/// The directive that includes the file at the absolute `path`.
std::string includeLine(const std::string &path);

/// An option with its value, or a file.
struct Argument {
  std::string name; ///< The option's usual spelling, as "-o" or "-std="; empty for a file.
  std::string value;
  Words words;               ///< As given.
  bool affectsParse = false; ///< False for outputs, warnings, the linker's options and so on.
  std::optional<Language> source{}; ///< Set for a C++ file.
  /// It is written inside -Wp, or after -Xpreprocessor, and that argument has its words too.
  bool isInner = false;
  /// It chooses what the command makes, writes or prints, and has no part in what the code means.
  bool choosesOutput = false;

  bool isFile() const { return name.empty(); }
};

/// Has clangd and clang-tidy take coroutines, and no compiler since GCC 10 objects to it. The
/// launcher drops it.
constexpr llvm::StringLiteral editorFlag = "-Wp,-fcoroutines";

struct Command {
  Words program; ///< The compiler, after wrappers such as ccache. Empty when there are only flags.
  std::vector<Argument> arguments;
  bool usedResponseFile = false;

  /// Response files are read, relative to `directory` if that is not empty.
  static llvm::Expected<Command> parse(Words program, llvm::ArrayRef<std::string> arguments,
                                       llvm::StringRef directory = "");
  /// The same for a whole command line, whose first words are the program.
  static llvm::Expected<Command> parseLine(llvm::ArrayRef<std::string> words,
                                           llvm::StringRef directory = "");

  /// The last argument called `name`, or null.
  const Argument *find(llvm::StringRef name) const;
  void prepend(Argument argument) { arguments.insert(arguments.begin(), std::move(argument)); }
  void remove(llvm::StringRef name);
  /// Removes the arguments that match, inner ones too.
  void removeIf(llvm::function_ref<bool(const Argument &)> matches);
  /// Writes the inner arguments anew, after a change to them.
  void rewrap();
  /// Every word after the program.
  Words words() const;
  /// Whether the program takes files that are named as C for C++, as g++ does and gcc does not.
  bool isCxxDriver() const;
  bool isNvcc() const;
  /// Whether a flag of GCC's turns on concepts, whatever the standard.
  bool asksForConcepts() const;
};

} // namespace decoro

#endif
