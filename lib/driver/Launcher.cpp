#include "driver/Launcher.h"

#include "driver/Compilation.h"
#include "driver/Detect.h"
#include "driver/Installation.h"
#include "driver/Outputs.h"
#include "driver/Pipeline.h"
#include "driver/Preprocessed.h"
#include "driver/Shims.h"
#include "driver/System.h"
#include "source/Bytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// To gcc, though not to g++, a ".h" file is C.
bool isCxxSource(const Command &command, const Argument &argument) {
  return argument.source &&
         (path::extension(argument.value) != ".h" || command.find("-x") || command.isCxxDriver());
}

/// Whether `source` is standard input or a pipe, which the compiler cannot read after decoro has.
bool isStream(const std::string &source) {
  return llvm::is_contained({"-", "/dev/stdin", "/dev/fd/0"}, source) ||
         fs::get_file_type(source) == fs::file_type::fifo_file;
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

/// Tells apart the commands that compile `source` at the same time, as well as it can without the
/// paths that differ between checkouts.
std::string keyOf(const Command &command, llvm::StringRef source) {
  std::string key = debugPath(command, source);
  for (const Argument &argument : command.arguments)
    if (argument.affectsParse && !llvm::StringRef(argument.value).contains('/'))
      key += " " + llvm::join(argument.words, " ");
  return key;
}

bool isChosen(const LaunchSettings &settings, const Argument &source) {
  return settings.sources.empty() || llvm::any_of(settings.sources, [&](const std::string &chosen) {
           return fs::equivalent(chosen, source.value);
         });
}

class Launch {
public:
  Launch(Words wrappers, Command command, const LaunchSettings &settings)
      : settings_(settings), compilation_{std::move(wrappers), std::move(command)},
        scratch_(uniqueOutputOf(withOutputs(command_))) {}

  Termination run() {
    if (settings_.options.shims)
      addShims(command_);
    askCompiler();
    if (!onlyPreprocesses(command_))
      if (const Status status = lowerSources(); status != Done)
        return {status};
    return compile(std::move(compilation_), scratch_);
  }

private:
  void askCompiler() {
    const auto ask = [&] { unanswered_ = toString(Compiler::query(command_).moveInto(compiler_)); };
    ask();
    if (compiler_.isBeforeCxx17() && !command_.find("-std=") && !command_.find("-ansi")) {
      compilation_.unraised = command_.words();
      command_.prepend({"-std=", "gnu++17", {"-std=gnu++17"}, /*affectsParse=*/true});
      ask();
    }
    // An older standard cannot have the runtime, so libraries must not offer their coroutines.
    if (compiler_.isBeforeCxx17())
      return;
    compilation_.runtime = runtimeFlags();
    removeRuntimeFlags(command_);
  }

  Status lowerSources() {
    const Command given = command_;
    for (const auto [index, argument] : llvm::enumerate(given.arguments)) {
      if (!isCxxSource(given, argument) ||
          !(isStream(argument.value) || fs::is_regular_file(argument.value)))
        continue;
      if (llvm::Error error = recordTextBehind(argument))
        return fail(Failed, std::move(error));
      if (isChosen(settings_, argument))
        if (const Status status = lowerSource(jobFor(given, argument), index); status != Done)
          return status;
    }
    // The compiler must not read a forced include that has coroutines, precompiled or not.
    command_.removeIf([&](const Argument &argument) {
      return argument.name == "-include" ? llvm::is_contained(absorbed_, argument.value)
                                         : argument.name == "-include-pch" && !absorbed_.empty();
    });
    if (hasRestored_)
      command_.remove("-fpreprocessed");
    if (!compilation_.standIns.empty())
      command_ = withOutputs(std::move(command_));
    return Done;
  }

  llvm::Error recordTextBehind(const Argument &source) const {
    const std::string output = uniqueOutputOf(withOutputs(command_));
    if (!makesHeader(command_) || !compiler_.macros.contains("__clang__") || output.empty())
      return llvm::Error::success();
    return writeFile(textBehind(output), includeLine(absolutePath(source.value)));
  }

  Job jobFor(const Command &command, const Argument &source) const {
    Job job;
    job.input = source.value;
    job.language = source.source.value_or(Language{});
    job.compiler = compiler_;
    job.options = settings_.options;
    job.command = command;
    job.command.removeIf(
        [&](const Argument &other) { return other.isFile() && other.value != source.value; });
    if (const Argument *file = command.find("-include-pch"); file && !command.find("-include"))
      if (const std::string text = textBehind(file->value); fs::exists(text))
        job.command.prepend({"-include", text, {"-include", text}, /*affectsParse=*/true});
    return job;
  }

  /// Lowers the source that is the argument at `index`, if it has coroutines.
  Status lowerSource(Job job, std::size_t index) {
    const std::string source = job.input;
    if (isStream(source))
      if (llvm::Error error = readFile(source).moveInto(job.text))
        return fail(Failed, std::move(error));
    const std::optional<std::string> streamed = job.text;
    if (source == "-")
      job.input = standardInput;
    if (!hasCoroutines(job, job.language.preprocessed ? Words{} : compilation_.runtime))
      return passOn(index, streamed);
    if (!unanswered_.empty())
      return fail(WrongCall, unanswered_);

    const bool isPreprocessed = job.language.preprocessed;
    if (isPreprocessed)
      if (llvm::Error error = restoreIncludes(job))
        return fail(Failed, std::move(error));
    job.output = placeFor(source);
    Outcome outcome = lower(job);
    if (outcome.status != Done)
      return outcome.status;
    if (!outcome.assembly.changed)
      return passOn(index, streamed);

    llvm::append_range(absorbed_, outcome.assembly.absorbedIncludes);
    // As the system's headers are, so that a new decoro lowers the file again.
    if (command_.find("-MD"))
      outcome.files.push_back(executablePath());
    replace(index, job.output, std::move(outcome.assembly.text), std::move(outcome.files));
    if (isPreprocessed)
      compileAsSource(index);
    return Done;
  }

  /// Gives the compiler what decoro has taken from a stream.
  Status passOn(std::size_t index, const std::optional<std::string> &streamed) {
    const std::string source = command_.arguments[index].value;
    if (streamed && source == "-")
      compilation_.input = streamed;
    else if (streamed)
      replace(index, placeFor(source), "#line 1 " + stringLiteral(source) + "\n" + *streamed,
              {source});
    return Done;
  }

  std::string placeFor(const std::string &source) {
    const llvm::StringRef name = path::filename(source);
    if (!settings_.keptIn.empty()) {
      const std::string key = uniqueOutputOf(command_) + " " + debugPath(command_, source);
      return absolutePath(llvm::utohexstr(llvm::xxh3_64bits(key)) + "/" + name.str(),
                          settings_.keptIn);
    }
    return isOneToOne(command_) ? scratch_.inWorkingDirectory(name, keyOf(command_, source))
                                : scratch_.inFolder(name);
  }

  void replace(std::size_t index, const std::string &file, std::string text, Words files) {
    Argument &argument = command_.arguments[index];
    argument.words = {file};
    const bool isKept = !settings_.keptIn.empty();
    // Without #line, the debugger has to find the lowered text.
    const bool isShown = isKept && !settings_.options.lineDirectives;
    Words flags;
    if (compiler_.isKnown() && !isShown)
      flags = disguise(command_, file,
                       argument.value == "-" ? standardInput : llvm::StringRef(argument.value));
    compilation_.standIns.push_back(
        {argument.value, file, std::move(text), std::move(files), std::move(flags), isKept});
  }

  /// The argument at `index` was preprocessed, and now has includes again.
  void compileAsSource(std::size_t index) {
    hasRestored_ = true;
    std::string language = "none";
    for (const Argument &earlier : llvm::ArrayRef(command_.arguments).take_front(index))
      if (earlier.name == "-x")
        language = earlier.value;
    Words &words = command_.arguments[index].words;
    words.insert(words.begin(), {"-x", "c++"});
    if (llvm::any_of(llvm::drop_begin(command_.arguments, index + 1),
                     std::mem_fn(&Argument::isFile)))
      words.insert(words.end(), {"-x", language});
    command_.arguments[index].source = Language{};
    for (const Argument &argument : command_.arguments)
      if (argument.name == "-include")
        absorbed_.push_back(argument.value);
  }

  const LaunchSettings &settings_;
  Compilation compilation_;
  Command &command_ = compilation_.command;
  Scratch scratch_;
  Compiler compiler_;
  std::string unanswered_; ///< Why the compiler is not known, which only lowering needs it to be.
  Words absorbed_;         ///< The forced includes that are part of the lowered files.
  bool hasRestored_ = false;
};

/// `words` without any further `decoro ... --launch`.
Words withoutLaunchers(Words words) {
  const auto isDecoro = [](llvm::StringRef word) { return path::filename(word) == "decoro"; };
  while (true) {
    const auto first = llvm::find_if(words, isDecoro);
    const auto last = std::find(first, words.end(), "--launch");
    if (last == words.end())
      return words;
    words.erase(first, last + 1);
  }
}

Termination launchOrPassOn(const Words &given, const LaunchSettings &settings) {
  Words words = withoutLaunchers(given);
  const bool hasOtherLauncher = words.size() < given.size();
  Words wrappers;
  if (const auto compiler = llvm::find(words, settings.compiler);
      compiler != words.end() && !settings.compiler.empty()) {
    wrappers.assign(words.begin(), compiler);
    words.erase(words.begin(), compiler);
  }
  llvm::Expected<Command> command = Command::parseLine(words);
  if (!command)
    return {fail(WrongCall, command.takeError())};
  const auto hasSource = [&](bool mustBeChosen) {
    return llvm::any_of(command->arguments, [&](const Argument &argument) {
      return isCxxSource(*command, argument) && (!mustBeChosen || isChosen(settings, argument));
    });
  };
  // Of several launchers, the first that is meant for the source does the work.
  if (hasOtherLauncher && !hasSource(/*mustBeChosen=*/true))
    return runCompiler(given);

  const std::size_t count = command->arguments.size();
  command->remove(editorFlag);
  dropUnknownCoroutineFlags(*command);
  const bool isRenamed = settings.options.shims && useDraftName(*command);
  if (hasSource(/*mustBeChosen=*/false))
    return Launch(std::move(wrappers), std::move(*command), settings).run();
  if (command->arguments.size() == count && !isRenamed)
    return runCompiler(given);
  llvm::append_range(wrappers, command->program);
  llvm::append_range(wrappers, command->words());
  return runCompiler(wrappers);
}

} // namespace

int launch(const Words &words, const LaunchSettings &settings) {
  return launchOrPassOn(words, settings).imitate();
}

} // namespace decoro
