//===- Identity.h - Show the user's code the compiler that will build it ----------------------===//
//
//   #if defined(__clang__) || __has_builtin(__builtin_x) || defined(__cpp_lib_y)
//     co_await transfer();     // what Clang would parse
//   #else
//     co_await schedule();     // what g++ will build, so this is the one to lower
//   #endif
//
// System headers must still see Clang, or they would use builtins that it lacks. So there are two
// views, and each macro on which they differ changes whenever the preprocessor crosses from one to
// the other. The compiler's view is that of the user's files, and of system headers with
// coroutines.
//
// Predefined macros are known before the parse. Probes are asked when the parse meets them. The
// macros of system headers cost most to ask, so the parse takes Clang's, and is done again in the
// rare case that one was tested and the compiler has it otherwise.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_IDENTITY_H
#define DECORO_DRIVER_IDENTITY_H

#include "driver/Job.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <set>

namespace clang {
class CompilerInvocation;
class Preprocessor;
} // namespace clang

namespace decoro {

/// It must outlive the passes that use it, one at a time.
class Identity {
public:
  explicit Identity(const Job &job) : job_(job) {}

  /// In it, `__has_include` does not find those of Clang's own headers that the compiler lacks.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
  fileSystem(const clang::CompilerInvocation &invocation);
  /// Call it before the preprocessor enters the main file.
  void attachTo(clang::Preprocessor &preprocessor);
  /// Learns from the latest pass, and returns whether another would see something else.
  bool revise(bool parsed);

private:
  class Switch;
  class Files;

  bool learnLibraryMacros();

  const Job &job_;
  std::optional<LibraryMacros> library_; ///< The compiler's, once it has been asked.
  std::set<std::string> corrected_;      ///< Those that the view takes from `library_`.
  bool coversLibraries_ = true;          ///< System headers with coroutines have the view.

  /// What a pass has seen.
  struct Pass {
    bool isInView = false;
    bool enteredLibrary = false; ///< A system header had the view.
    bool testedLibrary = false;  ///< One of `tested` is named like the macros of a system header.
    const clang::Preprocessor *preprocessor = nullptr;
    /// The macros that the view's conditions named, and whether their text mattered.
    std::map<std::string, bool, std::less<>> tested;
    Macros library; ///< Those of them that system headers defined.
  };
  Pass pass_;
};

} // namespace decoro

#endif
