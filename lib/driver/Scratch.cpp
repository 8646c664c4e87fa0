#include "driver/Scratch.h"

#include "driver/System.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/xxhash.h"

namespace decoro {

namespace fs = llvm::sys::fs;

Scratch::~Scratch() {
  for (const std::string &file : files_)
    std::ignore = fs::remove(file);
  if (!root_.empty())
    std::ignore = fs::remove_directories(root_);
}

llvm::Expected<std::string> Scratch::inWorkingDirectory(llvm::StringRef name) {
  if (output_.empty() || !fs::can_write("."))
    return inFolder(name);
  files_.push_back((".decoro-" + llvm::utohexstr(llvm::xxh3_64bits(output_)) + "-" + name).str());
  llvm::sys::RemoveFileOnSignal(files_.back());
  return files_.back();
}

llvm::Expected<std::string> Scratch::inFolder(llvm::StringRef name) {
  if (root_.empty()) {
    llvm::SmallString<128> root(output_ + ".decoro");
    if (output_.empty())
      if (const std::error_code error = fs::createUniqueDirectory("decoro", root))
        return llvm::errorCodeToError(error);
    root_ = absolutePath(root);
  }
  const std::string folder = root_ + "/" + std::to_string(files_.size());
  if (llvm::Error error = createFolders(folder))
    return error;
  files_.push_back((folder + "/" + name).str());
  llvm::sys::RemoveFileOnSignal(files_.back());
  return files_.back();
}

} // namespace decoro
