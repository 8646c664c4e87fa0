#include "driver/Launcher.h"

#include "driver/Detect.h"
#include "driver/Installation.h"
#include "driver/Outputs.h"
#include "driver/Pipeline.h"
#include "driver/Preprocessed.h"
#include "driver/Process.h"
#include "driver/Records.h"
#include "driver/Scratch.h"
#include "driver/System.h"
#include "source/Bytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Termination compile(const Words &words, std::optional<llvm::StringRef> input = std::nullopt,
                    std::string *messages = nullptr) {
  llvm::Expected<Termination> ended = execute(words, input, messages);
  return ended ? *ended : Termination{fail(WrongCall, ended.takeError())};
}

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
      : settings_(settings), wrappers_(std::move(wrappers)), command_(std::move(command)),
        scratch_(std::in_place, uniqueOutputOf(withOutputs(command_))) {}

  Termination run() {
    askCompiler();
    if (!onlyPreprocesses(command_))
      if (const Status status = lowerSources(); status != Done)
        return {status};
    const HeldSignals held;
    const Termination ended = writeAndCompile();
    scratch_.reset();
    return ended;
  }

private:
  void askCompiler() {
    const auto ask = [&] { unanswered_ = toString(Compiler::query(command_).moveInto(compiler_)); };
    ask();
    if (compiler_.isBeforeCxx17() && !command_.find("-std=") && !command_.find("-ansi")) {
      unraised_ = wrappers_;
      llvm::append_range(unraised_, command_.program);
      llvm::append_range(unraised_, command_.words());
      command_.prepend({"-std=", "gnu++17", {"-std=gnu++17"}, /*affectsParse=*/true});
      ask();
    }
    // An older standard cannot have the runtime, so libraries must not offer their coroutines.
    if (compiler_.isBeforeCxx17())
      return;
    runtime_ = runtimeFlags();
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
    if (!standIns_.empty())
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
    if (!hasCoroutines(job, job.language.preprocessed ? Words{} : runtime_))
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
      input_ = streamed;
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
    return isOneToOne(command_) ? scratch_->inWorkingDirectory(name, keyOf(command_, source))
                                : scratch_->inFolder(name);
  }

  void replace(std::size_t index, const std::string &file, std::string text, Words files) {
    Argument &argument = command_.arguments[index];
    argument.words = {file};
    // Without #line, the debugger has to find the lowered text.
    const bool isShown = !settings_.options.lineDirectives && !settings_.keptIn.empty();
    Words flags;
    if (compiler_.isKnown() && !isShown)
      flags = disguise(command_, file,
                       argument.value == "-" ? standardInput : llvm::StringRef(argument.value));
    standIns_.push_back({argument.value, file, std::move(files), std::move(flags)});
    texts_.push_back(std::move(text));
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

  llvm::Error writeStandIns() {
    for (const auto &[standIn, text] : llvm::zip(standIns_, texts_)) {
      const bool isKept = !settings_.keptIn.empty();
      if (llvm::Error error =
              isKept ? createFolders(path::parent_path(standIn.path)) : llvm::Error::success())
        return error;
      if (llvm::Error error =
              isKept ? writeFile(standIn.path, text) : scratch_->write(standIn.path, text))
        return error;
    }
    return llvm::Error::success();
  }

  Termination writeAndCompile() {
    if (llvm::Error error = writeStandIns())
      return {fail(Failed, std::move(error))};
    Records records(standIns_);
    if (llvm::Error error = records.prepare(command_, *scratch_))
      return {fail(Failed, std::move(error))};
    llvm::Expected<Words> words = commandLine();
    if (!words)
      return {fail(Failed, words.takeError())};
    Termination ended = unraised_.empty() || !standIns_.empty() ? compile(*words, input_)
                                                                : compileOrFallBack(*words);
    // Also after a failure, or the next build would look for the lowered file.
    const Status mended = fail(Failed, records.mend());
    if (ended.status == 0)
      ended.status = mended;
    return ended;
  }

  /// A file with no coroutine may be older code, which C++17 rejects and the command as given
  /// takes.
  Termination compileOrFallBack(const Words &words) const {
    std::string messages;
    Termination ended = compile(words, input_, &messages);
    if (ended.status != 0 && !onlyPreprocesses(command_)) {
      std::string others;
      if (const Termination second = compile(unraised_, input_, &others); second.status == 0) {
        ended = second;
        messages = others;
      }
    }
    llvm::errs() << messages;
    return ended;
  }

  Words arguments() const {
    Words arguments = command_.words();
    for (const StandIn &standIn : standIns_)
      llvm::append_range(arguments, standIn.flags);
    // Clang would warn that a preprocessed file has no use for them.
    if (runtime_.empty() || llvm::all_of(command_.arguments, [](const Argument &argument) {
          return !argument.source || argument.source->preprocessed;
        }))
      return arguments;
    // Only the first include may be precompiled. It was made with the runtime's flags.
    const auto forced = llvm::find_if(
        command_.arguments, [](const Argument &argument) { return argument.name == "-include"; });
    const bool precompiled =
        forced != command_.arguments.end() && !makesHeader(command_) &&
        (fs::exists(forced->value + ".gch") || fs::exists(forced->value + ".pch"));
    const auto late = runtime_.end() - (precompiled ? 2 : 0);
    arguments.insert(arguments.begin(), runtime_.begin(), late);
    arguments.insert(arguments.end(), late, runtime_.end());
    return arguments;
  }

  llvm::Expected<Words> commandLine() {
    Words words = wrappers_;
    llvm::append_range(words, command_.program);
    if (!command_.usedResponseFile || command_.isNvcc()) {
      llvm::append_range(words, arguments());
      return words;
    }
    llvm::Expected<std::string> file = scratch_->temporary();
    if (!file)
      return file.takeError();
    std::string text;
    llvm::raw_string_ostream out(text);
    for (const std::string &word : arguments()) {
      llvm::sys::printArg(out, word, /*Quote=*/true);
      out << '\n';
    }
    if (llvm::Error error = writeFile(*file, text))
      return error;
    words.push_back("@" + *file);
    return words;
  }

  const LaunchSettings &settings_;
  const Words wrappers_;
  Command command_; ///< What the compiler will be given.
  Words unraised_;  ///< The command as given, if it has since gained a later standard.
  Compiler compiler_;
  std::string unanswered_; ///< Why the compiler is not known, which only lowering needs it to be.
  Words runtime_;          ///< The runtime's flags, if the command can have them.
  std::vector<StandIn> standIns_;
  Words texts_;    ///< One for each of those.
  Words absorbed_; ///< The forced includes that are part of those texts.
  bool hasRestored_ = false;
  std::optional<std::string> input_; ///< Standard input, if decoro has read it.
  std::optional<Scratch> scratch_;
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
    return compile(given);

  const std::size_t count = command->arguments.size();
  command->remove(editorFlag);
  dropUnknownCoroutineFlags(*command);
  if (hasSource(/*mustBeChosen=*/false))
    return Launch(std::move(wrappers), std::move(*command), settings).run();
  if (command->arguments.size() == count)
    return compile(given);
  llvm::append_range(wrappers, command->program);
  llvm::append_range(wrappers, command->words());
  return compile(wrappers);
}

} // namespace

int launch(const Words &words, const LaunchSettings &settings) {
  return launchOrPassOn(words, settings).imitate();
}

} // namespace decoro
