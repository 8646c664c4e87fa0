//===- NativeNames.h - What native compilers call a coroutine's static ----===//
#ifndef DECORO_LOWER_PRESERVE_NATIVENAMES_H
#define DECORO_LOWER_PRESERVE_NATIVENAMES_H

#include <optional>
#include <string>

namespace clang {
class VarDecl;
} // namespace clang

namespace decoro {

struct NativeNames {
  /// The symbol that the ABI gives it, without the `_Z`. It is an identifier.
  std::string standard;
  /// Where no code initialises it, GCC names it after the function that holds the body, which it
  /// names in one way up to version 14 and in another since.
  std::string olderGcc, newerGcc;
};

/// Nothing for a thread_local, or in a template, whose arguments would be part of each name.
std::optional<NativeNames> nativeNamesOf(const clang::VarDecl &variable);

} // namespace decoro

#endif
