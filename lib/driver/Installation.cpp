#include "driver/Installation.h"

#include "driver/Config.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace decoro {

std::string version() { return DECORO_VERSION; }

const char *clangPath() { return DECORO_CLANG; }

// Not under <prefix>/include: `-isystem /usr/include` breaks the #include_next of libstdc++.
std::vector<std::string> runtimeFolders() {
  static int anchor;
  // Asked once, because the file may be replaced while the program runs.
  static const std::string executable = llvm::sys::fs::getMainExecutable("decoro", &anchor);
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

} // namespace decoro
