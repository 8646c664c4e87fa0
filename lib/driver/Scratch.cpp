#include "driver/Scratch.h"

#include "driver/Process.h"
#include "driver/System.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;

/// The working directory may be read-only, and some network file systems have no locks.
bool canLockFilesHere() {
  const HeldSignals held;
  int file = -1;
  llvm::SmallString<32> path;
  if (fs::createUniqueFile(".decoro-%%%%%%%%", file, path))
    return false;
  const bool isLocked = !fs::tryLockFile(file);
  std::ignore = fs::closeFile(file);
  std::ignore = fs::remove(path);
  return isLocked;
}

} // namespace

void Scratch::clear() {
  if (lock_ >= 0) {
    std::ignore = fs::remove(hidden_);
    std::ignore = fs::closeFile(lock_);
    lock_ = -1;
  }
  for (const std::string &file : std::exchange(temporaries_, {}))
    std::ignore = fs::remove(file);
  if (std::exchange(hasRoot_, false))
    std::ignore = fs::remove_directories(root_);
}

std::string Scratch::inWorkingDirectory(llvm::StringRef name, llvm::StringRef key) {
  if (!canLockFilesHere())
    return inFolder(name);
  hidden_ = (".decoro-" + llvm::utohexstr(llvm::xxh3_64bits(key)) + "-" + name).str();
  return hidden_;
}

std::string Scratch::inFolder(llvm::StringRef name) {
  if (root_.empty()) {
    llvm::SmallString<128> root(output_ + ".decoro");
    if (output_.empty())
      fs::createUniquePath("decoro-%%%%%%%%%%%%", root, /*MakeAbsolute=*/true);
    root_ = absolutePath(root);
  }
  return (root_ + "/" + llvm::Twine(folders_++) + "/" + name).str();
}

llvm::Error Scratch::write(const std::string &path, llvm::StringRef text) {
  if (path == hidden_)
    return writeHidden(text);
  // One that is beside the output can only be left from a command that was killed.
  if (!hasRoot_)
    if (const std::error_code error =
            fs::create_directory(root_, /*IgnoreExisting=*/!output_.empty(), fs::owner_all))
      return cannot("create", root_, error);
  hasRoot_ = true;
  if (llvm::Error error = createFolders(llvm::sys::path::parent_path(path)))
    return error;
  return writeFile(path, text);
}

llvm::Expected<std::string> Scratch::temporary(llvm::StringRef unwanted) {
  llvm::Expected<std::string> path = createTemporary(unwanted);
  if (path)
    temporaries_.push_back(*path);
  return path;
}

llvm::Error Scratch::writeHidden(llvm::StringRef text) {
  while (lock_ < 0) {
    int file = -1;
    if (const std::error_code error = fs::openFileForWrite(hidden_, file, fs::CD_OpenAlways))
      return cannot("write", hidden_, error);
    const std::error_code error = fs::lockFile(file);
    // The command before this one removes the file as it leaves.
    fs::file_status locked;
    fs::file_status named;
    if (!error && !fs::status(file, locked) && !fs::status(hidden_, named) &&
        locked.getUniqueID() == named.getUniqueID())
      lock_ = file;
    else
      std::ignore = fs::closeFile(file);
    if (error && error != std::errc::interrupted)
      return cannot("lock", hidden_, error);
  }
  llvm::raw_fd_ostream out(lock_, /*shouldClose=*/false);
  const std::error_code error = fs::resize_file(lock_, 0);
  return cannot("write", hidden_, error ? error : print(out, text));
}

} // namespace decoro
