//===- Process.h - Other programs, and the signals that pass between them and decoro ----------===//
//
// LLVM's ExecuteAndWait can neither pass a signal on nor tell which one killed a program, so this
// uses POSIX.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_PROCESS_H
#define DECORO_DRIVER_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <csignal>
#include <optional>
#include <string>

namespace decoro {

/// Each of these has GCC append to a depfile, whatever the command says.
inline constexpr std::array depfileVariables{"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"};

/// Call it once LLVM has installed its handlers. They take over signals that the caller ignores, as
/// under nohup, and take a request to quit for a crash.
void settleSignals();

/// While one lives, the signals that ask a program to stop wait, or go to the program that runs.
class HeldSignals {
public:
  HeldSignals();
  HeldSignals(const HeldSignals &) = delete;
  HeldSignals &operator=(const HeldSignals &) = delete;
  ~HeldSignals();

private:
  sigset_t before_{};
};

/// How a program ended.
struct Termination {
  int status = 0;
  int signal = 0;    ///< The one that killed it, if any.
  int forwarded = 0; ///< The last signal that decoro got and passed on to it, if any.

  /// Dies of the same signal, or else returns the status.
  int imitate() const;
};

/// Runs a program from the PATH. Without `input`, it reads decoro's own. With `messages`, what it
/// writes to standard error goes there.
llvm::Expected<Termination> execute(llvm::ArrayRef<std::string> words,
                                    std::optional<llvm::StringRef> input = std::nullopt,
                                    std::string *messages = nullptr);

enum class Streams : bool { Output, OutputAndErrors };

/// Runs a program in the C locale and returns what it prints. A failure is an error.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> words, llvm::StringRef input = "",
                                     Streams streams = Streams::OutputAndErrors);

} // namespace decoro

#endif
