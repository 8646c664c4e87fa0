//===- Arguments.h - The options of the command -----------------------------------------------===//
#ifndef DECORO_TOOL_ARGUMENTS_H
#define DECORO_TOOL_ARGUMENTS_H

#include "explain/Views.h"
#include "source/Options.h"

#include "llvm/Support/CommandLine.h"

#include <cstdint>
#include <string>

namespace decoro {

namespace cl = llvm::cl;

inline cl::OptionEnumValue warning(Warning which, llvm::StringRef description) {
  return {nameOf(which), static_cast<int>(which), description};
}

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
  cl::list<std::string> drivers{"query-driver", cl::CommaSeparated, cl::value_desc("globs"),
                                cl::desc("Let -p run the programs whose paths match")};
  cl::opt<std::string> compiler{"compiler", cl::value_desc("program"),
                                cl::desc("Parse with this compiler's headers and target")};

  cl::list<std::string> only{"only", cl::value_desc("path"),
                             cl::desc("Lower only this file or folder; may be repeated")};
  cl::opt<bool> keepIncludes{"keep-includes",
                             cl::desc("Lower only the input's own coroutines, and copy no header")};
  cl::list<std::string> sources{"source", cl::Hidden,
                                cl::desc("For decoro_lower: have --launch lower only these")};
  cl::opt<bool> noLineDirectives{"no-line-directives", cl::desc("Leave #line out of the output")};
  cl::opt<bool> standalone{"standalone",
                           cl::desc("Embed the runtime, so that the output needs no flags")};
  cl::opt<bool> shims{"shims",
                      cl::desc("Supply <concepts>, <version> and a few names to GCC 7 to 9")};
  cl::opt<bool> forward{"forward",
                        cl::desc("With nothing to lower, write an #include of the input")};
  cl::opt<bool> tracked{"tracked",
                        cl::desc("Promise to lower again whenever an included file changes")};
  cl::opt<bool> noShortcuts{"no-shortcuts", cl::Hidden,
                            cl::desc("For tests: lower everything in the plainest way")};
  cl::opt<std::string> dump{
      "dump", cl::Hidden, cl::value_desc("name"),
      cl::desc("For tests: write one analysis's answers, in place of the code")};
  cl::opt<std::uint64_t> maxFrameSize{"max-frame-size", cl::value_desc("bytes"),
                                      cl::desc("Make a larger frame a compile error")};

  cl::list<std::string> nestedTypes{
      "nest", cl::CommaSeparated, cl::value_desc("types"),
      cl::desc("Nest the frame of each awaited call that returns one of these")};
  cl::opt<std::uint64_t> nestLimit{"nest-limit", cl::value_desc("bytes"),
                                   cl::init(Options().nestLimit),
                                   cl::desc("Nest no larger frame unasked (default: 512)")};
  cl::opt<bool> noNest{"no-nest", cl::desc("Nest no frame, and call no body directly")};

  cl::list<Warning> silenced{
      "no-warn", cl::CommaSeparated, cl::value_desc("warnings"),
      cl::desc("Turn off these warnings"),
      cl::values(
          warning(Warning::TemporaryClosure, "A lambda coroutine outlives its closure"),
          warning(Warning::TemporaryObject, "A member coroutine outlives its object"),
          warning(Warning::TemporaryArgument, "A coroutine outlives what a parameter refers to"),
          warning(Warning::SkippedBranch, "A build might take a branch that is not lowered"))};

  cl::opt<explain::View> view{
      "explain", cl::ValueOptional, cl::desc("Write what was built and why, in place of the code"),
      cl::values(clEnumValN(explain::View::Text, "", ""),
                 clEnumValN(explain::View::Text, "text", "Frames and states; the default"),
                 clEnumValN(explain::View::Json, "json", "The same, for programs"),
                 clEnumValN(explain::View::Dot, "dot", "The state graphs, for Graphviz"),
                 clEnumValN(explain::View::Html, "html", "One interactive page"))};
  cl::list<std::string> picked{"coroutine", cl::value_desc("name"),
                               cl::desc("Explain only this one; may be a glob, and be repeated")};
  cl::opt<bool> runs{"run", cl::desc("Build and run the input, for the page to play")};
  cl::opt<std::string> trace{"trace", cl::value_desc("file"),
                             cl::desc("Have the page play this trace")};
  cl::opt<bool> annotate{"annotate",
                         cl::desc("Comment each generated step, and format the result")};

  cl::opt<bool> launch{"launch", cl::desc("Lower, then run the compiler command that follows")};
  cl::opt<bool> cflags{"cflags", cl::desc("Print the flags that compiling the output needs")};
  cl::opt<bool> editorFlags{"editor-flags",
                            cl::desc("Print the flags for clangd and clang-tidy, as a YAML list")};
  cl::opt<bool> version{"version", cl::desc("Print the version")};
  cl::opt<bool> help{"help", cl::desc("Print this text")};
  cl::alias shortHelp{"h", cl::aliasopt(help)};
};

} // namespace decoro

#endif
