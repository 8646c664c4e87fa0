#include "driver/Installation.h"

#include "driver/Config.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace decoro {
namespace {

constexpr const char *configHeader = "decoro/config.h";
constexpr const char *compatFolder = "/decoro/compat";

} // namespace

std::string version() { return DECORO_VERSION; }

const char *clangPath() { return DECORO_CLANG; }

const std::string &executablePath() {
  static int anchor;
  // Asked once, because the file may be replaced while the program runs.
  static const std::string executable = llvm::sys::fs::getMainExecutable("decoro", &anchor);
  return executable;
}

// Not under <prefix>/include: `-isystem /usr/include` breaks the #include_next of libstdc++.
std::vector<std::string> runtimeFolders() {
  const llvm::StringRef prefix =
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(executablePath()));
  const std::string include = (prefix + "/share/decoro/include").str();
  return {include, include + compatFolder};
}

std::vector<std::string> runtimeFlags() {
  std::vector<std::string> flags;
  for (const std::string &folder : runtimeFolders())
    flags.insert(flags.end(), {"-isystem", folder});
  flags.insert(flags.end(), {"-include", configHeader});
  return flags;
}

std::string shimsFolder() { return runtimeFolders().front() + "/decoro/shims"; }

void removeRuntimeFlags(Command &command) {
  command.removeIf([](const Argument &argument) {
    return (argument.name == "-include" && argument.value == configHeader) ||
           (argument.name == "-isystem" && argument.value.ends_with(compatFolder));
  });
}

} // namespace decoro
