//===- QueryFlags.cpp - Which of a command's flags the compiler is asked with -----------------===//
#include "driver/QueryFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

namespace decoro {
namespace {

/// A word that names no file and no program.
bool isLanguageSwitch(llvm::StringRef word) {
  static const llvm::Regex changesMacros(
      "^-(m[-a-zA-Z0-9_.,+=]+|O[a-z0-9]*|ansi|pthreads?|undef|W(no-)?deprecated|"
      "no(std|stdlib|builtin)inc(\\+\\+)?|f[-a-zA-Z0-9_+]+|"
      "f(no-)?(sanitize|abi-version|[-a-z]*charset|cf-protection|fp-[-a-z]+|excess-precision|"
      "openmp(-version)?|aligned-new|new-alignment|gnuc-version|ms-compatibility-version|"
      "clang-abi-compat)=[-a-zA-Z0-9_.,]+)$");
  // These would write a file, or change what the compiler prints.
  static const llvm::Regex doesMore(
      "^-(mllvm|mmlir|f(no-)?(syntax-only|driver-only|dump|time-|mem-report|opt-info|save-|"
      "proc-stat|crash|compare-debug|plugin|.*module|deps|diagnostics|color|directives-only|"
      "preprocessed|debug-cpp|pch|rewrite|keep-system|minimize-whitespace|use-line))");
  return changesMacros.match(word) && !doesMore.match(word);
}

/// No compiler can take the value for a flag or a response file.
bool hasPlainValue(const Argument &argument) {
  return !argument.value.starts_with('-') && !argument.value.starts_with('@');
}

bool changesLanguage(const Argument &argument) {
  const auto isOneOf = [&](std::initializer_list<llvm::StringRef> names) {
    return llvm::is_contained(names, argument.name) && hasPlainValue(argument);
  };
  // Clang looks for a configuration file that is named after the target.
  if (isOneOf({"-std=", "-stdlib=", "--target=", "-target"}))
    return !llvm::StringRef(argument.value).contains('/');
  if (argument.name == "-Xclang")
    return argument.value.starts_with("-f") && isLanguageSwitch(argument.value);
  return isOneOf({"--sysroot=", "-isysroot", "-stdlib++-isystem",
                  "--gcc-toolchain=", "--gcc-install-dir=", "--gcc-triple="}) ||
         choosesPrograms(argument) ||
         (argument.words.size() == 1 && isLanguageSwitch(argument.words.front()));
}

} // namespace

bool choosesPrograms(const Argument &argument) {
  static const llvm::Regex pattern("^--?(B$|specs|config)");
  return pattern.match(argument.name);
}

Words languageFlags(const Command &command) {
  Words flags;
  for (const Argument &argument : command.arguments)
    if (changesLanguage(argument))
      llvm::append_range(flags, argument.words);
  return flags;
}

Words preprocessorFlags(const Command &command) {
  Words flags;
  for (const Argument &argument : command.arguments)
    if (llvm::is_contained(
            {"-D", "-U", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"},
            argument.name) &&
        hasPlainValue(argument))
      flags.insert(flags.end(), {argument.name, argument.value});
  return flags;
}

} // namespace decoro
