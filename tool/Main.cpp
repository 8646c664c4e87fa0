//===- Main.cpp - The decoro command
//------------------------------------------------------------===//
#include "driver/Installation.h"
#include "driver/Messages.h"
#include "driver/Pipeline.h"

#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

namespace cl = llvm::cl;
using namespace decoro;

namespace {

cl::OptionCategory category("Options");
cl::opt<std::string> input(cl::Positional, cl::desc("<input> [-- <compiler flags>]"),
                           cl::cat(category));
cl::opt<std::string> output("o", cl::desc("Write to this file, not to standard output"),
                            cl::value_desc("file"), cl::cat(category));
cl::opt<std::string> database("p", cl::desc("Take the flags from compile_commands.json here"),
                              cl::value_desc("folder"), cl::cat(category));
cl::opt<bool> cflags("cflags", cl::desc("Print the flags that compiling the output needs"),
                     cl::cat(category));
cl::list<std::string> only("only", cl::desc("Lower only this file or folder; may be repeated"),
                           cl::value_desc("path"), cl::cat(category));
cl::opt<bool> noLineDirectives("no-line-directives", cl::desc("Leave #line out of the output"),
                               cl::cat(category));
cl::opt<std::uint64_t> maxFrameSize("max-frame-size",
                                    cl::desc("Make a larger frame a compile error"),
                                    cl::value_desc("bytes"), cl::cat(category));

} // namespace

int main(int argc, char **argv) {
  const llvm::InitLLVM init(argc, argv);
  char **const dashes = std::find(argv, argv + argc, llvm::StringRef("--"));
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter([](llvm::raw_ostream &out) { out << "decoro " << version() << '\n'; });
  if (!cl::ParseCommandLineOptions(static_cast<int>(dashes - argv), argv,
                                   "Rewrites C++20 coroutines to plain C++17.\n", &llvm::errs()))
    return WrongCall;
  if (cflags) {
    llvm::outs() << llvm::join(runtimeFlags(), " ") << '\n';
    return Done;
  }
  if (input.empty())
    return fail(WrongCall, "no input file; see 'decoro --help'");

  Job job;
  job.input = input;
  job.output = output;
  job.options.header = llvm::sys::path::extension(input).starts_with(".h");
  job.options.lineDirectives = !noLineDirectives;
  job.options.maxFrameSize = maxFrameSize;
  for (const std::string &path : only) {
    llvm::SmallString<128> real;
    if (const std::error_code error = llvm::sys::fs::real_path(path, real))
      return fail(WrongCall, "--only=" + path + ": " + error.message());
    job.options.only.emplace_back(real);
  }
  if (!database.empty()) {
    std::string why;
    const auto commands = clang::tooling::CompilationDatabase::loadFromDirectory(database, why);
    if (!commands)
      return fail(WrongCall, why);
    llvm::SmallString<128> from(job.input), to(job.output);
    if (llvm::sys::fs::make_absolute(from) || (!to.empty() && llvm::sys::fs::make_absolute(to)))
      return fail(Failed, "cannot find the current folder");
    const auto found = commands->getCompileCommands(from);
    if (found.empty())
      return fail(WrongCall, "no command for '" + input + "' in '" + database + "'");
    job.input = found[0].Filename;
    job.output = to.str();
    job.directory = found[0].Directory;
    job.flags.assign(found[0].CommandLine.begin() + 1, found[0].CommandLine.end());
    llvm::erase(job.flags, job.input);
  }
  if (dashes != argv + argc)
    job.flags.insert(job.flags.end(), dashes + 1, argv + argc);
  return run(job);
}
