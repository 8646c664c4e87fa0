#include "driver/Installation.h"

#include "driver/Config.h"
#include "driver/System.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace decoro {
namespace {

/// The path of one of the runtime's headers; empty for any other header.
std::string runtimeHeader(llvm::StringRef name) {
  for (const std::string &folder : runtimeFolders())
    if (std::string path = (folder + "/" + name).str(); llvm::sys::fs::is_regular_file(path))
      return path;
  return "";
}

/// Appends a header, with the runtime's other headers in place of their first #include. The runtime
/// includes none of its own under an #if.
llvm::Error embed(llvm::StringRef name, llvm::StringSet<> &seen, std::string &text) {
  const std::string path = runtimeHeader(name);
  if (!seen.insert(path).second)
    return llvm::Error::success();
  llvm::Expected<std::string> contents = readFile(path);
  if (!contents)
    return contents.takeError();
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(*contents).rtrim(), '\n')) {
    const llvm::StringRef included = line.split('<').second.split('>').first;
    if (line.starts_with("#include <") && !runtimeHeader(included).empty()) {
      if (llvm::Error error = embed(included, seen, text))
        return error;
    } else if (line != "#pragma GCC system_header") {
      // In a main file there is nothing for #include_next to skip.
      text += llvm::Regex("include_next").sub("include", line) + "\n";
    }
  }
  return llvm::Error::success();
}

} // namespace

std::string version() { return DECORO_VERSION; }

const char *clangPath() { return DECORO_CLANG; }

// Not under <prefix>/include: `-isystem /usr/include` breaks the #include_next of libstdc++.
std::vector<std::string> runtimeFolders() {
  static int anchor;
  const std::string executable = llvm::sys::fs::getMainExecutable("decoro", &anchor);
  const llvm::StringRef prefix =
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(executable));
  const std::string include = (prefix + "/share/decoro/include").str();
  return {include, include + "/decoro/compat"};
}

std::vector<std::string> runtimeFlags() {
  std::vector<std::string> flags;
  for (const std::string &folder : runtimeFolders())
    flags.insert(flags.end(), {"-isystem", folder});
  flags.insert(flags.end(), {"-include", "decoro/config.h"});
  return flags;
}

llvm::Expected<std::string> runtimeText() {
  llvm::StringSet<> seen;
  std::string text;
  for (const char *header : {"decoro/config.h", "coroutine", "decoro/runtime.h"})
    if (llvm::Error error = embed(header, seen, text))
      return error;
  return text;
}

} // namespace decoro
