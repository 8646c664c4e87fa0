//===- Compiler.h - What the building compiler says about itself ------------------------------===//
//
// Clang parses, but another compiler builds the output. The output fits only if the parse reads
// that compiler's headers, for its target, and takes the same side of each #if.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_COMPILER_H
#define DECORO_DRIVER_COMPILER_H

#include "driver/Command.h"

#include <array>
#include <map>
#include <memory>

namespace decoro {

/// What follows the name in each `#define`, by name.
using Macros = std::map<std::string, std::string, std::less<>>;

/// A macro of a system header.
struct LibraryMacro {
  std::string definition; ///< What follows its name.
  std::string header;     ///< The file name of the header by which the user's code got it.
};
using LibraryMacros = std::map<std::string, LibraryMacro, std::less<>>;

/// The default is Clang's own view.
struct Compiler {
  /// The macros that are built into Clang's preprocessor, and not into all others.
  static constexpr auto optionalBuiltins = std::to_array<llvm::StringRef>(
      {"__has_attribute", "__has_builtin", "__has_c_attribute", "__has_constexpr_builtin",
       "__has_cpp_attribute", "__has_declspec_attribute", "__has_embed", "__has_extension",
       "__has_feature", "__has_warning", "__is_identifier", "__is_target_arch",
       "__is_target_environment", "__is_target_os", "__is_target_vendor", "__building_module",
       "__FILE_NAME__"});

  Words words; ///< The program, and the flags that it is asked with.
  std::string target;
  Words systemFolders; ///< In search order.
  Macros macros;       ///< The predefined ones.
  Words builtins;      ///< Those of `optionalBuiltins` that it has.
  /// The value of each probe that has been asked. Copies share it, so that none is asked twice.
  std::shared_ptr<Macros> answers = std::make_shared<Macros>();

  /// Asks the program of `command`, with those of its flags that change the answer.
  static llvm::Expected<Compiler> query(const Command &command);
  /// Reads what `-E -v -dM` prints.
  static Compiler fromReport(llvm::StringRef report);

  /// Adds to `answers` the values of probes such as "__has_builtin(x)", in one run.
  llvm::Error ask(const Words &probes) const;
  /// Has the compiler preprocess `text`, which costs a tenth of a parse.
  llvm::Expected<LibraryMacros> libraryMacros(const Command &command, llvm::StringRef text) const;

  bool isKnown() const { return !target.empty(); }
  /// Empty if there is no such predefined macro.
  llvm::StringRef valueOf(llvm::StringRef name) const;
  /// The flags that give Clang this view. The command's own flags go after them.
  Words clangFlags() const;
  bool isBeforeCxx17() const;
};

} // namespace decoro

#endif
