//===- Scratch.h - Where the launcher keeps files until the compiler is done ------------------===//
//
// The compiler finds a quoted include from the folder of the lowered file, and puts the path that
// it found into errors, __FILE__, debug data and depfiles. So the usual command, with one source
// and one object, gets a hidden file in the working directory: from there each header has the path
// that it would have had anyway.
//
// In any other command the compiler derives names from the sources. Each lowered file then keeps
// its name, in a folder of its own, and includes by absolute paths, which outlast that folder.
//
// Either path is the same on every run, so that ccache finds it again.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_SCRATCH_H
#define DECORO_DRIVER_SCRATCH_H

#include "driver/Command.h"

namespace decoro {

class Scratch {
public:
  /// `output` is a file that no other command writes at the same time; empty if there is none.
  explicit Scratch(std::string output) : output_(std::move(output)) {}
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  /// A hidden file in the working directory, whose name ends in `name`. Where that cannot be, the
  /// same as inFolder.
  llvm::Expected<std::string> inWorkingDirectory(llvm::StringRef name);
  /// The absolute path of a file called `name` in a new folder.
  llvm::Expected<std::string> inFolder(llvm::StringRef name);

private:
  std::string output_;
  std::string root_; ///< Holds the folders; empty until the first is needed.
  Words files_;
};

} // namespace decoro

#endif
