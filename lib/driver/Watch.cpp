//===- Watch.cpp - Build and run a program, for the trace of its coroutines -------------------===//
#include "driver/Watch.h"

#include "driver/Installation.h"
#include "driver/Process.h"
#include "driver/System.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/WithColor.h"

#include <cstdlib>
#include <cstring>

namespace decoro {
namespace {

llvm::Error build(const std::string &input, const Command &command, const std::string &program) {
  Words words{executablePath(), "--launch"};
  llvm::append_range(words, command.program.empty() ? Words{"c++"} : command.program);
  // The explanation gives the warnings.
  llvm::append_range(words, Words{"-w", "-pthread", "-DDECORO_TRACE", "-o", program, input});
  llvm::append_range(words, command.words());
  // Each event takes some hundred bytes of the page.
  if (llvm::none_of(command.arguments, [](const Argument &each) {
        return each.name == "-D" && each.value.starts_with("DECORO_TRACE_EVENTS=");
      }))
    words.emplace_back("-DDECORO_TRACE_EVENTS=2000");
  llvm::Expected<Termination> ended = execute(words);
  if (!ended)
    return ended.takeError();
  if (ended->status != 0 || ended->signal != 0)
    return llvm::createStringError("--run cannot build '" + input + "' as a whole program");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::string> traceOfRun(const std::string &input, const Command &command) {
  const HeldSignals untilRemoved;
  std::string program, path;
  if (llvm::Error error = createTemporary().moveInto(program))
    return error;
  const llvm::FileRemover programRemover(program);
  if (llvm::Error error = createTemporary().moveInto(path))
    return error;
  const llvm::FileRemover traceRemover(path);
  if (llvm::Error error = build(input, command, program))
    return error;

  setenv("DECORO_TRACE_FILE", path.c_str(), /*overwrite=*/1);
  llvm::Expected<Termination> ended = execute({program});
  if (!ended)
    return ended.takeError();
  if (ended->signal != 0)
    return llvm::createStringError(std::string("the program left no trace: ") +
                                   strsignal(ended->signal));
  if (ended->status != 0)
    llvm::WithColor::warning(llvm::errs(), "decoro")
        << "the program ended with status " << ended->status << '\n';
  llvm::Expected<std::string> trace = readFile(path);
  if (trace && trace->empty())
    return llvm::createStringError(
        "the program left no trace: it started no coroutine, or ended without exit()");
  return trace;
}

} // namespace decoro
