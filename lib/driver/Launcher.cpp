#include "driver/Launcher.h"

#include "driver/Depfile.h"
#include "driver/Installation.h"
#include "driver/Pipeline.h"
#include "driver/Scratch.h"
#include "driver/System.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

int compile(const Words &words) {
  llvm::Expected<int> status = execute(words);
  return status ? *status : fail(WrongCall, status.takeError());
}

/// To gcc, though not to g++, a ".h" file is C.
bool isCxxSource(const Command &command, const Argument &argument) {
  return argument.source && (path::extension(argument.value) != ".h" || command.find("-x") ||
                             llvm::StringRef(command.program.back()).contains("++"));
}

std::string withExtension(llvm::StringRef file, llvm::StringRef extension) {
  llvm::SmallString<256> result(file);
  path::replace_extension(result, extension);
  return result.str().str();
}

bool makesHeader(const Command &command) {
  return llvm::any_of(command.arguments, [](const Argument &argument) {
    return argument.source && argument.source->header;
  });
}

/// The file that the compiler makes from `source`.
std::string objectOf(const Command &command, llvm::StringRef source) {
  if (const Argument *output = command.find("-o"))
    return output->value;
  return makesHeader(command)
             ? source.str() + ".gch"
             : withExtension(path::filename(source), command.find("-S") ? "s" : "o");
}

bool onlyPreprocesses(const Command &command) {
  return command.find("-E") || command.find("-M") || command.find("-MM");
}

/// Whether the command makes one file from one file, and links nothing.
bool isOneToOne(const Command &command) {
  const auto isFile = [](const Argument &argument) { return argument.name.empty(); };
  return llvm::count_if(command.arguments, isFile) == 1 && !onlyPreprocesses(command) &&
         (command.find("-c") || command.find("-S") || makesHeader(command));
}

/// The file that -o names, if no other command can be writing it.
std::string uniqueOutputOf(const Command &command) {
  const Argument *output = command.find("-o");
  return !output || output->value == "-" || isSpecialFile(output->value) ? "" : output->value;
}

/// Where the compiler lists the headers of `source`; empty if it does not.
std::string depfileOf(const Command &command, llvm::StringRef source) {
  for (const Argument &argument : command.arguments)
    if (argument.name == "-Wp," && argument.words.front().starts_with("-Wp,-M"))
      return argument.value;
  if (!command.find("-MD") && !command.find("-MMD"))
    return "";
  const Argument *file = command.find("-MF");
  return file ? file->value : withExtension(objectOf(command, source), "d");
}

/// Spells out the -o and the -MF that the compiler, or distcc, would derive from the name of its
/// one source.
Command withOutputs(Command command) {
  if (!isOneToOne(command))
    return command;
  const std::string source = command.find("")->value;
  const auto spellOut = [&](const char *name, const std::string &file) {
    if (!command.find(name))
      command.prepend({name, file, {name, file}, false, std::nullopt});
  };
  spellOut("-o", objectOf(command, source));
  if (command.find("-MD") || command.find("-MMD"))
    spellOut("-MF", depfileOf(command, source));
  return command;
}

/// Projects pass -fcoroutines because their code has coroutines, which old compilers never see.
void dropUnknownCoroutineFlags(Command &command) {
  for (const char *flag : {"-fcoroutines", "-fcoroutines-ts", "-fno-coroutines"}) {
    if (!command.find(flag))
      continue;
    Words probe = command.program;
    probe.insert(probe.end(), {flag, "-E", "-x", "c++", "/dev/null"});
    if (llvm::errorToBool(outputOf(probe).takeError()))
      command.remove(flag);
  }
}

/// A header that includes what Clang's precompiled header `file` was made from. -include-pch names
/// no header, and the parse needs one.
std::string textBehind(const std::string &file) { return file + ".decoro.h"; }

class Launch {
public:
  Launch(Command command, Options options) : scratch_(uniqueOutputOf(command)) {
    job_.command = std::move(command);
    job_.options = std::move(options);
  }

  int run() {
    if (llvm::Error error = askCompiler())
      return fail(WrongCall, std::move(error));
    command_ = job_.command;
    if (const Argument *file = command_.find("-include-pch"); file && !command_.find("-include"))
      if (const std::string text = textBehind(file->value); fs::exists(text))
        job_.command.prepend({"-include", text, {"-include", text}, true, std::nullopt});
    if (!onlyPreprocesses(command_))
      if (const Status status = lowerSources(); status != Done)
        return status;

    llvm::Expected<Words> words = commandLine();
    if (!words)
      return fail(Failed, words.takeError());
    const int status = compile(*words);
    // Also after a failure, or the next build would look for the lowered file.
    const Status mended = fail(Failed, mendDepfiles());
    return status != 0 ? status : mended;
  }

private:
  struct LoweredSource {
    std::string original;
    std::string lowered;
    Words files;
  };

  llvm::Error askCompiler() {
    Command &command = job_.command;
    if (llvm::Error error = Compiler::query(command).moveInto(job_.compiler))
      return error;
    if (!job_.compiler.isBeforeCxx17() || command.find("-std=") || command.find("-ansi"))
      return llvm::Error::success();
    command.prepend({"-std=", "gnu++17", {"-std=gnu++17"}, true, std::nullopt});
    return Compiler::query(command).moveInto(job_.compiler);
  }

  Status lowerSources() {
    Words absorbed;
    for (Argument &argument : command_.arguments) {
      if (!isCxxSource(command_, argument) || !fs::is_regular_file(argument.value))
        continue;
      if (llvm::Error error = recordTextBehind(argument))
        return fail(Failed, std::move(error));
      if (const Status status = lowerSource(argument, absorbed); status != Done)
        return status;
    }
    // The compiler must not read a forced include that has coroutines, precompiled or not.
    llvm::erase_if(command_.arguments, [&](const Argument &argument) {
      return argument.name == "-include" ? llvm::is_contained(absorbed, argument.value)
                                         : argument.name == "-include-pch" && !absorbed.empty();
    });
    return Done;
  }

  llvm::Error recordTextBehind(const Argument &source) const {
    const std::string output = uniqueOutputOf(command_);
    if (!makesHeader(command_) || !job_.compiler.macros.contains("__clang__") || output.empty())
      return llvm::Error::success();
    return writeFile(textBehind(output), includeLine(absolutePath(source.value)));
  }

  /// Lowers one source, if it has coroutines, and makes `argument` name the result.
  Status lowerSource(Argument &argument, Words &absorbed) {
    Job job = job_;
    job.input = argument.value;
    job.language = argument.source.value_or(Language{});
    if (scan(job).keyword == Keyword::Absent)
      return Done;
    const llvm::StringRef name = path::filename(job.input);
    llvm::Expected<std::string> output =
        isOneToOne(command_) ? scratch_.inWorkingDirectory(name) : scratch_.inFolder(name);
    if (!output)
      return fail(Failed, output.takeError());
    job.output = *output;

    Outcome outcome = lower(job);
    if (outcome.status != Done || !outcome.assembly.changed)
      return outcome.status;
    absorbed = outcome.assembly.absorbedIncludes;
    lowered_.push_back({argument.value, job.output, std::move(outcome.files)});
    argument.words = {job.output};
    return fail(Failed, writeFile(job.output, outcome.assembly.text));
  }

  llvm::Expected<Words> commandLine() {
    // Only the first include may be precompiled. It was made with the runtime's flags.
    const auto forced = llvm::find_if(
        command_.arguments, [](const Argument &argument) { return argument.name == "-include"; });
    const bool precompiled =
        forced != command_.arguments.end() && !makesHeader(command_) &&
        (fs::exists(forced->value + ".gch") || fs::exists(forced->value + ".pch"));
    Words arguments = command_.words();
    Words runtime = runtimeFlags();
    if (precompiled) {
      arguments.insert(arguments.end(), runtime.end() - 2, runtime.end());
      runtime.resize(runtime.size() - 2);
    }
    arguments.insert(arguments.begin(), runtime.begin(), runtime.end());

    Words words = command_.program;
    if (!command_.usedResponseFile || command_.isNvcc()) {
      llvm::append_range(words, arguments);
      return words;
    }
    llvm::Expected<std::string> file = scratch_.inFolder("arguments");
    if (!file)
      return file.takeError();
    std::string text;
    llvm::raw_string_ostream out(text);
    for (const std::string &word : arguments) {
      llvm::sys::printArg(out, word, /*Quote=*/true);
      out << '\n';
    }
    if (llvm::Error error = writeFile(*file, text))
      return error;
    words.push_back("@" + *file);
    return words;
  }

  llvm::Error mendDepfiles() const {
    for (const LoweredSource &source : lowered_) {
      const std::string depfile = depfileOf(command_, source.original);
      if (!fs::is_regular_file(depfile))
        continue;
      llvm::Expected<std::string> rules = readFile(depfile);
      if (!rules)
        return rules.takeError();
      // Under -Wp,-MD or distcc, the target is named after the scratch file too.
      llvm::StringRef text = *rules;
      text.consume_front(
          path::filename(source.lowered).drop_back(path::filename(source.original).size()));
      const bool phony = command_.find("-MP") != nullptr;
      if (llvm::Error error =
              writeFile(depfile, replaceDependency(text, source.lowered, source.files, phony)))
        return error;
    }
    return llvm::Error::success();
  }

  Job job_;         ///< What the jobs of all sources have in common.
  Command command_; ///< What the compiler will be given.
  std::vector<LoweredSource> lowered_;
  Scratch scratch_;
};

} // namespace

int launch(const Words &words, const Options &options) {
  llvm::Expected<Command> command = Command::parseLine(words);
  if (!command)
    return fail(WrongCall, command.takeError());
  const std::size_t given = command->arguments.size();
  dropUnknownCoroutineFlags(*command);
  if (llvm::any_of(command->arguments,
                   [&](const Argument &argument) { return isCxxSource(*command, argument); }))
    return Launch(withOutputs(std::move(*command)), options).run();
  if (command->arguments.size() == given)
    return compile(words);
  Words shorter = command->program;
  llvm::append_range(shorter, command->words());
  return compile(shorter);
}

} // namespace decoro
