#include "driver/Run.h"

#include "compat/Containers.h"
#include "driver/Depfile.h"
#include "driver/Detect.h"
#include "driver/Installation.h"
#include "driver/Pipeline.h"
#include "driver/Preprocessed.h"
#include "driver/Shims.h"
#include "driver/System.h"
#include "driver/Watch.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;

llvm::Expected<std::string> readSource(const std::string &path) {
  if (isSpecialFile(path))
    return llvm::createStringError("'" + path + "' is not a regular file");
  llvm::Expected<std::string> text = readFile(path);
  if (text && llvm::StringRef(*text).contains('\0'))
    return llvm::createStringError("'" + path + "' is binary or UTF-16, not C++ source in UTF-8");
  return text;
}

llvm::Error checkOverwritesNone(const Job &job, llvm::ArrayRef<std::string> files) {
  for (const std::string &written : {job.output, job.depfile})
    for (const std::string &file : files)
      if (!written.empty() && fs::equivalent(written, file))
        return llvm::createStringError("writing '" + written + "' would overwrite the input '" +
                                       file + "'");
  return llvm::Error::success();
}

/// Lowers one header of a tree whose others are lowered in the same way.
Outcome ownOutcomeOf(Job job, const std::string &text) {
  // A header that cannot be read alone, or on this system, is no concern while it has no coroutine.
  Scan found = scan(job);
  if (found.keyword != Keyword::Present && !hasCoroutineKeyword(tokensOfPreprocessed(text)))
    return {Done, {.text = text}, std::move(found.files)};

  job.options.only = {realPath(job.input)};
  Outcome outcome = lower(job);
  if (outcome.status == Done && !outcome.assembly.copiedHeaders.empty())
    return {fail(Failed, "'" + job.input + "' can be lowered only with a copy of '" +
                             outcome.assembly.copiedHeaders.front() +
                             "' in it, which --keep-includes rules out; to fix this, move the "
                             "coroutines to a source file")};
  return outcome;
}

Outcome outcomeOf(Job job, const std::string &text) {
  if (job.keepsIncludes)
    return ownOutcomeOf(std::move(job), text);
  if (job.language.preprocessed) {
    if (!hasCoroutineKeyword(tokensOfPreprocessed(text)))
      return {Done, {.text = text}, {job.input}};
    if (llvm::Error error = restoreIncludes(job))
      return {fail(Failed, std::move(error))};
  }
  Outcome outcome;
  if (Scan found = job.forward ? scan(job) : Scan{}; found.keyword == Keyword::Absent)
    outcome.files = std::move(found.files);
  else
    outcome = lower(job);
  if (job.forward && !outcome.assembly.changed)
    outcome.assembly.text =
        job.text ? text : "#include <decoro/main_file.h>\n" + includeLine(absolutePath(job.input));
  return outcome;
}

/// The line that shows a terminal how far the jobs are.
class Progress {
public:
  explicit Progress(std::size_t total) : total_(total) {}

  void advance(llvm::StringRef file) {
    if (onTerminal_)
      llvm::errs() << eraseLine << '[' << ++done_ << '/' << total_ << "] "
                   << llvm::sys::path::filename(file);
  }

  /// What to print before any other text.
  llvm::StringRef clear() const { return onTerminal_ ? eraseLine : ""; }

private:
  static constexpr llvm::StringRef eraseLine = "\r\033[K";
  std::size_t total_;
  std::size_t done_ = 0;
  bool onTerminal_ = llvm::sys::Process::StandardErrIsDisplayed();
};

/// The child's messages are held back and printed in one piece, so that they do not interleave.
[[noreturn]] void runChild(const Job &job, const Progress &progress) {
  constexpr std::size_t messagesSize = 1U << 20U;
  llvm::errs().SetBufferSize(messagesSize);
  llvm::sys::AddSignalHandler([](void * /*cookie*/) { llvm::errs().flush(); }, nullptr);
  llvm::errs() << progress.clear();
  Status status = fail(Failed, createFolders(llvm::sys::path::parent_path(job.output)));
  if (status == Done)
    status = run(job);
  llvm::errs().flush();
  _exit(status);
}

} // namespace

Status run(Job job) {
  if (!job.directory.empty())
    if (const std::error_code error = fs::set_current_path(job.directory))
      return fail(Failed, "cannot enter '" + job.directory + "': " + error.message());
  if (llvm::Error error = checkOverwritesNone(job, {job.input, job.traceFile}))
    return fail(WrongCall, std::move(error));
  std::string text;
  if (llvm::Error error = readSource(job.input).moveInto(text))
    return fail(Failed, std::move(error));
  if (job.input == "-") {
    job.input = standardInput;
    job.text = text;
  }
  removeRuntimeFlags(job.command);
  if (job.options.shims) {
    useDraftName(job.command);
    addShims(job.command);
  }
  if (llvm::Error error = Compiler::query(job.command).moveInto(job.compiler))
    return fail(WrongCall, std::move(error));
  if (job.runs || !job.traceFile.empty())
    if (llvm::Error error =
            (job.runs ? traceOfRun(job.input, job.command) : readFile(job.traceFile))
                .moveInto(job.trace))
      return fail(Failed, std::move(error));

  Outcome outcome = outcomeOf(job, text);
  if (outcome.status != Done)
    return outcome.status;
  if (llvm::Error error = checkOverwritesNone(job, outcome.files))
    return fail(WrongCall, std::move(error));
  if (!job.depfile.empty()) {
    for (std::string &file : outcome.files)
      file = absolutePath(file);
    if (llvm::Error error = writeFile(job.depfile, dependencyRule(job.output, outcome.files)))
      return fail(Failed, std::move(error));
  }
  for (const std::string &header : outcome.assembly.absorbedIncludes)
    llvm::WithColor::warning(llvm::errs(), "decoro")
        << "'" << header << "' is now part of the output; compile that without its -include\n";
  return fail(Failed, writeFile(job.output, outcome.assembly.text));
}

// Processes rather than threads, because each job has a working directory of its own.
Status runAll(llvm::ArrayRef<Job> jobs, unsigned parallel) {
  Progress progress(jobs.size());
  std::map<int, const Job *> running;
  Status worst = Done;
  while (!jobs.empty() || !running.empty()) {
    if (!jobs.empty() && running.size() < parallel) {
      const int child = fork();
      if (child == 0)
        runChild(jobs.front(), progress);
      if (child < 0)
        return fail(Failed, llvm::errorCodeToError(llvm::errnoAsErrorCode()));
      running[child] = &takeFirst(jobs);
      continue;
    }
    int result = 0;
    const auto finished = running.extract(wait(&result));
    if (!finished)
      return fail(Failed, llvm::errorCodeToError(llvm::errnoAsErrorCode()));
    const std::string &input = finished.mapped()->input;
    worst = std::max(worst, WIFEXITED(result)
                                ? static_cast<Status>(WEXITSTATUS(result))
                                : fail(Failed, "'" + input + "': " + strsignal(WTERMSIG(result))));
    progress.advance(input);
  }
  llvm::errs() << progress.clear();
  return worst;
}

} // namespace decoro
