//===- Main.cpp - The decoro command ----------------------------------------------------------===//
#include "Arguments.h"

#include "driver/Database.h"
#include "driver/Installation.h"
#include "driver/Launcher.h"
#include "driver/Process.h"
#include "driver/Run.h"
#include "driver/System.h"
#include "dump/Dump.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Threading.h"

namespace decoro {
namespace {

constexpr llvm::StringLiteral overview = R"(Rewrites C++20 coroutines to plain C++17.

  decoro in.cpp -o out.cpp -- -std=c++17 -Iinclude
  g++ -std=c++17 $(decoro --cflags) -Iinclude -c out.cpp
  decoro --launch g++ -std=c++17 -Iinclude -c in.cpp

The exit status is 0 when done, 1 for errors in the input, and 2 for a wrong call.
)";

/// Escapes as pkg-config does, which leaves an everyday path as it is.
void printFlags(const Words &flags) {
  llvm::ListSeparator space(" ");
  for (const std::string &flag : flags) {
    llvm::outs() << space;
    for (const char c : flag)
      llvm::outs() << (llvm::StringRef(" \t\"'\\$`&|;<>()*?[#").contains(c) ? "\\" : "") << c;
  }
  llvm::outs() << '\n';
}

/// What is wrong with this combination of options; empty if nothing is.
llvm::StringRef misuse(const Arguments &arguments) {
  const bool many = !arguments.outDir.empty();
  const bool named = !arguments.output.empty() && arguments.output != "-";
  if (arguments.view.getNumOccurrences() == 0 && !arguments.picked.empty())
    return "--coroutine needs --explain";
  if (arguments.view.getNumOccurrences() != 0 &&
      (arguments.launch || many || arguments.forward || arguments.annotate || arguments.standalone))
    return "--explain excludes --launch, --out-dir, --forward, --standalone and --annotate";
  if ((arguments.runs || !arguments.trace.empty()) && arguments.view != explain::View::Html)
    return "--run and --trace need --explain=html";
  if (arguments.runs && (!arguments.trace.empty() || !arguments.database.empty() ||
                         llvm::is_contained(arguments.inputs, "-")))
    return "--run excludes --trace, -p and standard input";
  if (arguments.runs && !named)
    return "--run needs -o, since standard output is the program's";
  if (arguments.keepIncludes &&
      (arguments.launch || arguments.forward || arguments.standalone || !arguments.only.empty()))
    return "--keep-includes excludes --launch, --forward, --standalone and --only";
  if (arguments.dump.getNumOccurrences() != 0 &&
      (arguments.launch || many || arguments.forward || arguments.view.getNumOccurrences() != 0))
    return "--dump excludes --launch, --out-dir, --forward and --explain";
  if (arguments.shims && arguments.standalone)
    return "--shims and --standalone exclude each other";
  if (arguments.launch) {
    const bool writes = named || !arguments.depfile.empty() || arguments.forward;
    const bool reads = !arguments.inputs.empty() || !arguments.database.empty();
    return reads || writes ? "--launch takes its files and flags from the command after it" : "";
  }
  if (llvm::is_contained(arguments.inputs, "-") && (many || !arguments.database.empty()))
    return "standard input excludes --out-dir and -p";
  if (arguments.inputs.empty() && (!many || arguments.database.empty()))
    return "no input file";
  if (arguments.inputs.size() > 1 && !many)
    return "several inputs need --out-dir, and compiler flags go after '--'";
  if (many && named)
    return "-o and --out-dir exclude each other";
  if (!arguments.depfile.empty() && !named)
    return "--depfile needs -o";
  if (arguments.forward && arguments.standalone)
    return "--forward and --standalone exclude each other";
  return "";
}

llvm::Expected<Options> optionsFrom(const Arguments &arguments) {
  Options options;
  options.lineDirectives = !arguments.noLineDirectives && !arguments.annotate;
  options.annotate = arguments.annotate;
  options.tracked = arguments.tracked || arguments.launch;
  options.shims = arguments.shims;
  options.shortcuts = !arguments.noShortcuts;
  options.nests = !arguments.noNest;
  options.nestedTypes = {arguments.nestedTypes.begin(), arguments.nestedTypes.end()};
  // Nesting makes frames larger, which a build that limits them has to ask for.
  options.nestLimit = arguments.maxFrameSize != 0 && arguments.nestLimit.getNumOccurrences() == 0
                          ? 0
                          : arguments.nestLimit.getValue();
  // A frame that is too large is the one to explain.
  if (arguments.view.getNumOccurrences() == 0)
    options.maxFrameSize = arguments.maxFrameSize;
  options.silenced = {arguments.silenced.begin(), arguments.silenced.end()};
  // These have the build's own flags, unless the output is for other builds.
  if ((arguments.launch || !arguments.database.empty()) && !arguments.keepIncludes)
    options.silenced.push_back(Warning::SkippedBranch);
  for (const std::string &path : arguments.only) {
    llvm::SmallString<256> real;
    if (const std::error_code error = llvm::sys::fs::real_path(path, real))
      return llvm::createStringError("--only=" + path + ": " + error.message());
    options.only.emplace_back(real);
  }
  if (arguments.standalone)
    options.embeddedRuntime = runtimeFolders();
  return options;
}

/// The deepest folder that holds all of `files`, with a slash at the end.
std::string commonFolder(const Words &files) {
  std::string folder = files.empty() ? "" : absolutePath(files.front());
  for (const std::string &file : files) {
    const std::string path = absolutePath(file);
    folder.erase(std::ranges::mismatch(folder, path).in1, folder.end());
  }
  return folder.substr(0, folder.rfind('/') + 1);
}

llvm::Expected<std::vector<Job>> jobsFrom(const Arguments &arguments, const Options &options,
                                          const Words &flags) {
  Job common;
  common.options = options;
  common.output = arguments.output == "-" ? "" : arguments.output.getValue();
  common.depfile = arguments.depfile;
  common.forward = arguments.forward;
  common.keepsIncludes = arguments.keepIncludes;
  if (arguments.view.getNumOccurrences() != 0)
    common.view = arguments.view.getValue();
  if (arguments.dump.getNumOccurrences() != 0 && !llvm::is_contained(dumpNames(), arguments.dump))
    return llvm::createStringError("--dump takes one of: " + llvm::join(dumpNames(), ", "));
  common.dump = arguments.dump;
  common.picked = {arguments.picked.begin(), arguments.picked.end()};
  common.runs = arguments.runs;
  if (!arguments.trace.empty())
    common.traceFile = absolutePath(arguments.trace);
  const Words program = arguments.compiler.empty() ? Words{} : Words{arguments.compiler};
  if (llvm::Error error = Command::parse(program, flags).moveInto(common.command))
    return error;
  std::optional<Database> database;
  Trust trust;
  for (const std::string &pattern : arguments.drivers)
    if (llvm::Error error = trust.allow(pattern))
      return error;
  if (!arguments.database.empty())
    if (llvm::Error error = Database::load(arguments.database, trust).moveInto(database))
      return error;

  Words inputs(arguments.inputs.begin(), arguments.inputs.end());
  Words tree = database ? database->sources() : Words{};
  if (inputs.empty())
    inputs = tree;
  llvm::append_range(tree, inputs);
  const std::size_t rootSize = commonFolder(tree).size();

  std::vector<Job> jobs;
  const Argument *dashX = common.command.find("-x");
  for (const std::string &input : inputs) {
    Job &job = jobs.emplace_back(common);
    job.input = input;
    job.language = languageOf(input, dashX ? dashX->value : "").value_or(Language{});
    job.language.header |= job.keepsIncludes;
    if (!arguments.outDir.empty())
      job.output = absolutePath(absolutePath(input).substr(rootSize), arguments.outDir);
    if (database)
      if (llvm::Error error = database->complete(job))
        return error;
    job.options.header = job.language.header;
  }
  return jobs;
}

/// `rest` is what follows "--" or "--launch".
int dispatch(const Arguments &arguments, const Words &rest) {
  if (arguments.help) {
    cl::PrintHelpMessage();
    return Done;
  }
  if (arguments.version) {
    llvm::outs() << "decoro " << version() << '\n';
    return Done;
  }
  if (arguments.cflags) {
    Words flags = runtimeFlags();
    if (arguments.shims)
      flags.insert(flags.end(), {"-isystem", shimsFolder()});
    printFlags(flags);
    return Done;
  }
  if (arguments.editorFlags) {
    Words flags = runtimeFlags();
    // A header that was precompiled with coroutines off would not load, so its text is read.
    flags.insert(flags.end(), {editorFlag.str(), "-Xclang", "-include-pch", "-Xclang", ""});
    llvm::outs() << llvm::json::Value(llvm::json::Array(flags)) << '\n';
    return Done;
  }
  if (const llvm::StringRef why = misuse(arguments); !why.empty())
    return fail(WrongCall, why + "; see 'decoro --help'");
  llvm::Expected<Options> options = optionsFrom(arguments);
  if (!options)
    return fail(WrongCall, options.takeError());
  if (arguments.launch)
    return launch(rest, {*options,
                         arguments.compiler,
                         arguments.outDir,
                         {arguments.sources.begin(), arguments.sources.end()}});

  llvm::Expected<std::vector<Job>> jobs = jobsFrom(arguments, *options, rest);
  if (!jobs)
    return fail(WrongCall, jobs.takeError());
  if (arguments.outDir.empty())
    return run(jobs->front());
  return runAll(*jobs, llvm::hardware_concurrency(arguments.jobs).compute_thread_count());
}

} // namespace
} // namespace decoro

int main(int argc, char **argv) {
  const llvm::InitLLVM init(argc, argv);
  llvm::setBugReportMsg("decoro crashed. This is a bug in decoro, whatever the input.\n");
  decoro::settleSignals();
  // Forgets the hundreds of options that LLVM registers, some of them only when first asked.
  llvm::cl::getRegisteredOptions();
  llvm::cl::ResetCommandLineParser();
  decoro::Arguments arguments;

  char **const end = argv + argc;
  char **const split = std::find_if(
      argv + 1, end, [](llvm::StringRef word) { return word == "--" || word == "--launch"; });
  char **const rest = split == end ? end : split + 1;
  if (!llvm::cl::ParseCommandLineOptions(static_cast<int>(rest - argv), argv, decoro::overview,
                                         &llvm::errs()))
    return decoro::WrongCall;
  return decoro::dispatch(arguments, {rest, end});
}
