//===- Scratch.h - Where the launcher keeps files until the compiler is done ------------------===//
//
// The compiler finds a quoted include from the folder of the lowered file, and puts the path that
// it found into errors, __FILE__, debug data and depfiles. So the usual command, with one source
// and one object, gets a hidden file in the working directory: from there each header has the path
// that it would have had anyway. Clang writes that file's name into the object, so the name must
// not depend on where the checkout or the object is, and a lock keeps commands apart.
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
  ~Scratch() { clear(); }

  /// Names a hidden file in the working directory, whose name ends in `name`. Commands with the
  /// same `key` take turns. Where that cannot be, the same as inFolder.
  std::string inWorkingDirectory(llvm::StringRef name, llvm::StringRef key);
  /// Names, by its absolute path, a file called `name` in a new folder.
  std::string inFolder(llvm::StringRef name);

  /// Writes a file that one of those has named. Until then there is nothing on the disk.
  llvm::Error write(const std::string &path, llvm::StringRef text);

  /// As createTemporary().
  llvm::Expected<std::string> temporary(llvm::StringRef unwanted = "");

  /// Removes all that it has written.
  void clear();

private:
  llvm::Error writeHidden(llvm::StringRef text);

  std::string output_;
  std::string hidden_;
  int lock_ = -1;    ///< The hidden file, once it is this command's.
  std::string root_; ///< Holds the folders; empty until the first is named.
  bool hasRoot_ = false;
  unsigned folders_ = 0;
  Words temporaries_;
};

} // namespace decoro

#endif
