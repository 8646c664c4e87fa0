#include "driver/System.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeInPlace(llvm::StringRef path, llvm::StringRef text) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error);
  return error ? error : print(out, text);
}

std::error_code writeByRenaming(llvm::StringRef path, llvm::StringRef text) {
  // writeToOutput leaves its file's errors to the caller, and would keep a file that is cut short.
  return llvm::errorToErrorCode(llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
    return llvm::errorCodeToError(print(static_cast<llvm::raw_fd_ostream &>(out), text));
  }));
}

} // namespace

llvm::Error cannot(llvm::StringRef verb, llvm::StringRef path, std::error_code why) {
  if (!why)
    return llvm::Error::success();
  return llvm::createStringError("cannot " + verb + " '" + path + "': " + why.message());
}

std::error_code print(llvm::raw_fd_ostream &out, llvm::StringRef text) {
  out << text;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

std::string absolutePath(llvm::StringRef path, llvm::StringRef directory) {
  llvm::SmallString<256> result(path);
  if (!directory.empty() && llvm::sys::path::is_relative(path)) {
    result = directory;
    llvm::sys::path::append(result, path);
  }
  std::ignore = fs::make_absolute(result);
  // After a symbolic link, only the file system knows where ".." leads.
  llvm::SmallString<256> real;
  if (result.str().contains("/../") && !fs::real_path(result, real))
    return real.str().str();
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return result.str().str();
}

std::string realPath(llvm::StringRef path) {
  llvm::SmallString<256> real;
  return (fs::real_path(path, real) ? path : real.str()).str();
}

bool isSpecialFile(llvm::StringRef path) { return fs::exists(path) && !fs::is_regular_file(path); }

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return cannot("read", path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef text) {
  if (path.empty() || path == "-")
    return cannot("write", "standard output", print(llvm::outs(), text));
  // A rename would replace a device, a pipe or a symbolic link itself.
  if (isSpecialFile(path))
    return cannot("write", path, writeInPlace(path, text));
  return cannot("write", path, writeByRenaming(realPath(path), text));
}

llvm::Expected<std::string> createTemporary(llvm::StringRef unwanted) {
  llvm::SmallString<128> path;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, path);
  // Compilers, too, go on if TMPDIR names no folder.
  if (path.find_first_of(unwanted) != llvm::StringRef::npos ||
      fs::createTemporaryFile("decoro", "", path))
    if (const std::error_code error = fs::createUniqueFile("/tmp/decoro-%%%%%%", path))
      return cannot("create", path, error);
  return path.str().str();
}

llvm::Error createFolders(llvm::StringRef path) {
  return cannot("create", path, fs::create_directories(path));
}

} // namespace decoro
