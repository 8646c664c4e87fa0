#include "driver/System.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;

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

std::error_code writeInPlace(llvm::StringRef path, llvm::StringRef text) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error);
  return error ? error : print(out, text);
}

std::error_code writeByRenaming(llvm::StringRef path, llvm::StringRef text) {
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(path + ".%%%%%%.tmp");
  if (!file)
    return llvm::errorToErrorCode(file.takeError());
  llvm::raw_fd_ostream out(file->FD, /*shouldClose=*/false);
  if (const std::error_code error = print(out, text)) {
    llvm::consumeError(file->discard());
    return error;
  }
  return llvm::errorToErrorCode(file->keep(path));
}

llvm::Expected<int> spawn(llvm::ArrayRef<std::string> words,
                          std::optional<llvm::ArrayRef<llvm::StringRef>> environment,
                          llvm::ArrayRef<std::optional<llvm::StringRef>> redirects) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(words.front());
  if (!program)
    return cannot("run", words.front(), program.getError());
  std::string why;
  const int status = llvm::sys::ExecuteAndWait(*program, llvm::to_vector_of<llvm::StringRef>(words),
                                               environment, redirects, 0, 0, &why);
  if (status < 0)
    return llvm::createStringError("cannot run '" + words.front() + "': " + why);
  return status;
}

} // namespace

std::string absolutePath(llvm::StringRef path, llvm::StringRef directory) {
  llvm::SmallString<256> result(path);
  if (!directory.empty())
    llvm::sys::path::make_absolute(directory, result);
  std::ignore = fs::make_absolute(result);
  // After a symbolic link, only the file system knows where ".." leads.
  llvm::SmallString<256> real;
  if (result.str().contains("/../") && !fs::real_path(result, real))
    return real.str().str();
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return result.str().str();
}

bool isSpecialFile(llvm::StringRef path) { return fs::exists(path) && !fs::is_regular_file(path); }

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return cannot("read", path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef text) {
  if (path.empty())
    return cannot("write", "standard output", print(llvm::outs(), text));
  // A rename would replace a device, a pipe or a symbolic link itself.
  if (isSpecialFile(path))
    return cannot("write", path, writeInPlace(path, text));
  llvm::SmallString<256> real;
  return cannot("write", path,
                writeByRenaming(fs::real_path(path, real) ? path : real.str(), text));
}

llvm::Error createFolders(llvm::StringRef path) {
  return cannot("create", path, fs::create_directories(path));
}

llvm::Expected<int> execute(llvm::ArrayRef<std::string> words) {
  return spawn(words, std::nullopt, {});
}

llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> words, llvm::StringRef input) {
  llvm::SmallString<128> log;
  if (const std::error_code error = fs::createTemporaryFile("decoro", "log", log))
    return cannot("create", log, error);
  const llvm::FileRemover remover(log);
  llvm::SmallString<128> script;
  if (const std::error_code error = fs::createTemporaryFile("decoro", "in", script))
    return cannot("create", script, error);
  const llvm::FileRemover scriptRemover(script);
  if (const std::error_code error = writeInPlace(script, input))
    return cannot("write", script, error);
  std::vector<llvm::StringRef> environment{"LC_ALL=C"};
  for (char *const *variable = environ; *variable != nullptr; ++variable)
    if (!llvm::StringRef(*variable).starts_with("LC_ALL="))
      environment.emplace_back(*variable);

  llvm::Expected<int> status = spawn(words, environment, {script.str(), log.str(), log.str()});
  if (!status)
    return status.takeError();
  llvm::Expected<std::string> output = readFile(log);
  if (output && *status != 0)
    return llvm::createStringError("'" + llvm::join(words, " ") + "' failed:\n" +
                                   llvm::StringRef(*output).rtrim());
  return output;
}

} // namespace decoro
