//===- Arguments.h - The options of the command -----------------------------------------------===//
#ifndef DECORO_TOOL_ARGUMENTS_H
#define DECORO_TOOL_ARGUMENTS_H

#include "llvm/Support/CommandLine.h"

#include <cstdint>
#include <string>

namespace decoro {

namespace cl = llvm::cl;

/// docs/command.md and tool/decoro.1 describe each of them.
struct Arguments {
  cl::list<std::string> inputs{cl::Positional, cl::desc("<input> [-- <compiler flags>]")};

  cl::opt<std::string> output{"o", cl::value_desc("file"),
                              cl::desc("Write to this file, not to standard output")};
  cl::opt<std::string> outDir{
      "out-dir", cl::value_desc("folder"),
      cl::desc("Lower several inputs, or all that -p lists, into this folder")};
  cl::opt<unsigned> jobs{"j", cl::Prefix, cl::value_desc("count"),
                         cl::desc("Lower this many at once (default: one for each core)")};
  cl::opt<std::string> depfile{"depfile", cl::value_desc("file"),
                               cl::desc("Write a Make rule with the files that were read")};

  cl::opt<std::string> database{
      "p", cl::value_desc("folder"),
      cl::desc("Take the compiler and flags from compile_commands.json here")};
  cl::opt<std::string> compiler{"compiler", cl::value_desc("program"),
                                cl::desc("Parse with this compiler's headers and target")};

  cl::list<std::string> only{"only", cl::value_desc("path"),
                             cl::desc("Lower only this file or folder; may be repeated")};
  cl::opt<bool> noLineDirectives{"no-line-directives", cl::desc("Leave #line out of the output")};
  cl::opt<bool> standalone{"standalone",
                           cl::desc("Embed the runtime, so that the output needs no flags")};
  cl::opt<bool> forward{"forward",
                        cl::desc("With nothing to lower, write an #include of the input")};
  cl::opt<std::uint64_t> maxFrameSize{"max-frame-size", cl::value_desc("bytes"),
                                      cl::desc("Make a larger frame a compile error")};

  cl::opt<bool> launch{"launch", cl::desc("Lower, then run the compiler command that follows")};
  cl::opt<bool> cflags{"cflags", cl::desc("Print the flags that compiling the output needs")};
  cl::opt<bool> version{"version", cl::desc("Print the version")};
  cl::opt<bool> help{"help", cl::desc("Print this text")};
  cl::alias shortHelp{"h", cl::aliasopt(help)};
};

} // namespace decoro

#endif
