#include "driver/Compilation.h"

#include "driver/Messages.h"
#include "driver/Outputs.h"
#include "driver/System.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error write(const StandIn &standIn, Scratch &scratch) {
  if (!standIn.isKept)
    return scratch.write(standIn.path, standIn.text);
  if (llvm::Error error = createFolders(llvm::sys::path::parent_path(standIn.path)))
    return error;
  return writeFile(standIn.path, standIn.text);
}

Words argumentsOf(const Compilation &compilation) {
  const Command &command = compilation.command;
  const Words &runtime = compilation.runtime;
  Words arguments = command.words();
  for (const StandIn &standIn : compilation.standIns)
    llvm::append_range(arguments, standIn.flags);
  // Clang would warn that a preprocessed file has no use for them.
  if (runtime.empty() || llvm::all_of(command.arguments, [](const Argument &argument) {
        return !argument.source || argument.source->preprocessed;
      }))
    return arguments;
  // Only the first include may be precompiled. It was made with the runtime's flags.
  const auto forced = llvm::find_if(
      command.arguments, [](const Argument &argument) { return argument.name == "-include"; });
  const bool precompiled =
      forced != command.arguments.end() && !makesHeader(command) &&
      (fs::exists(forced->value + ".gch") || fs::exists(forced->value + ".pch"));
  const auto late = runtime.end() - (precompiled ? 2 : 0);
  arguments.insert(arguments.begin(), runtime.begin(), late);
  arguments.insert(arguments.end(), late, runtime.end());
  return arguments;
}

llvm::Expected<std::string> responseFile(const Words &arguments, Scratch &scratch) {
  llvm::Expected<std::string> file = scratch.temporary();
  if (!file)
    return file;
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const std::string &word : arguments) {
    llvm::sys::printArg(out, word, /*Quote=*/true);
    out << '\n';
  }
  if (llvm::Error error = writeFile(*file, text))
    return error;
  return file;
}

Termination runWith(Words arguments, const Compilation &compilation, Scratch &scratch,
                    std::string *messages = nullptr) {
  if (compilation.command.usedResponseFile && !compilation.command.isNvcc()) {
    llvm::Expected<std::string> file = responseFile(arguments, scratch);
    if (!file)
      return {fail(Failed, file.takeError())};
    arguments = {"@" + *file};
  }
  Words words = compilation.wrappers;
  llvm::append_range(words, compilation.command.program);
  llvm::append_range(words, arguments);
  return runCompiler(words, compilation.input, messages);
}

Termination run(const Compilation &compilation, Scratch &scratch) {
  if (!compilation.unraised || !compilation.standIns.empty() ||
      onlyPreprocesses(compilation.command))
    return runWith(argumentsOf(compilation), compilation, scratch);
  // A file with no coroutine may be older code, which only the default standard takes.
  std::string messages;
  Termination first = runWith(argumentsOf(compilation), compilation, scratch, &messages);
  if (first.status != 0 && first.forwarded == 0) {
    std::string others;
    const Termination second = runWith(*compilation.unraised, compilation, scratch, &others);
    if (second.status == 0) {
      llvm::errs() << others;
      return second;
    }
  }
  llvm::errs() << messages;
  return first;
}

Termination writeAndRun(Compilation &compilation, Scratch &scratch) {
  for (const StandIn &standIn : compilation.standIns)
    if (llvm::Error error = write(standIn, scratch))
      return {fail(Failed, std::move(error))};
  Records records(compilation.standIns);
  if (llvm::Error error = records.prepare(compilation.command, scratch))
    return {fail(Failed, std::move(error))};
  Termination termination = run(compilation, scratch);
  // Also after a failure, or the next build would look for the lowered file.
  const Status mended = fail(Failed, records.mend());
  if (termination.status == 0)
    termination.status = mended;
  return termination;
}

} // namespace

Termination compile(Compilation compilation, Scratch &scratch) {
  const HeldSignals held;
  const Termination termination = writeAndRun(compilation, scratch);
  scratch.clear();
  return termination;
}

Termination runCompiler(const Words &words, std::optional<llvm::StringRef> input,
                        std::string *messages) {
  llvm::Expected<Termination> termination = execute(words, input, messages);
  return termination ? *termination : Termination{fail(WrongCall, termination.takeError())};
}

} // namespace decoro
