//===- Trust.cpp - Which programs a compilation database may have decoro run ------------------===//
#include "driver/Trust.h"

#include "driver/QueryFlags.h"
#include "driver/System.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// The programs of this name in the PATH. Its relative folders would lead into the checkout.
Words installed(llvm::StringRef name) {
  Words found;
  const std::string folders = llvm::sys::Process::GetEnv("PATH").value_or("");
  for (const llvm::StringRef folder : llvm::split(folders, ':'))
    if (std::string file = (folder + "/" + name).str();
        path::is_absolute(folder) && fs::can_execute(file))
      found.push_back(std::move(file));
  return found;
}

std::string locate(llvm::StringRef program, llvm::StringRef directory) {
  const Words found = program.contains('/') ? Words{} : installed(program);
  return found.empty() ? absolutePath(program, directory) : found.front();
}

bool isNamedAsCompiler(llvm::StringRef program) {
  static const llvm::Regex pattern("(^|-)(g\\+\\+|gcc|c\\+\\+|cc|clang|clang\\+\\+)"
                                   "(-[0-9.]+)?(-posix|-win32)?$");
  return pattern.match(path::filename(program));
}

/// These change no answer of the compiler that follows them.
bool isCache(llvm::StringRef program) {
  return llvm::is_contained({"ccache", "sccache", "distcc", "icecc"}, path::filename(program));
}

llvm::Error refuse(llvm::StringRef what, llvm::StringRef file, llvm::StringRef otherwise) {
  return llvm::createStringError("the database would have decoro run " + what + "'" + file +
                                 "'; to fix this, allow it with --query-driver='" + file + "'" +
                                 otherwise);
}

} // namespace

llvm::Error Trust::allow(llvm::StringRef glob) {
  llvm::Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(glob);
  if (!pattern)
    return llvm::createStringError("--query-driver=" + glob + ": " + toString(pattern.takeError()));
  allowed_.push_back(std::move(*pattern));
  return llvm::Error::success();
}

bool Trust::allows(llvm::StringRef path) const {
  return llvm::any_of(allowed_, [&](const llvm::GlobPattern &glob) { return glob.match(path); });
}

llvm::Error Trust::admitProgram(Command &command, llvm::StringRef directory) const {
  if (command.isNvcc()) // It is never asked.
    return llvm::Error::success();
  Words &words = command.program;
  words.erase(words.begin(), std::find_if_not(words.begin(), words.end() - 1, isCache));
  const std::string named = locate(words.front(), directory);
  // What runs is the file that was judged, however the database spells it.
  if (allows(named)) {
    words.front() = named;
    return llvm::Error::success();
  }
  if (words.size() == 1 && isNamedAsCompiler(named))
    for (const std::string &file : installed(path::filename(named)))
      if (fs::equivalent(file, named)) {
        words.front() = file;
        return llvm::Error::success();
      }
  return refuse("", named, ", or name a compiler with --compiler");
}

llvm::Error Trust::admitFlags(const Command &command, llvm::StringRef directory) const {
  if (command.isNvcc())
    return llvm::Error::success();
  for (const Argument &argument : command.arguments) {
    const std::string file = absolutePath(argument.value, directory);
    if (!choosesPrograms(argument) || allows(file))
      continue;
    // As in -specs=nano.specs: GCC can then find it only among its own files.
    const bool isCompilersOwn =
        argument.name.starts_with("-specs") && !llvm::StringRef(argument.value).contains('/') &&
        !fs::exists(file) && !command.find("--sysroot=") && !command.find("-B");
    if (!isCompilersOwn)
      return refuse("programs chosen by ", file, "");
  }
  return llvm::Error::success();
}

} // namespace decoro
