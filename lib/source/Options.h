//===- Options.h - What the user asked of one run of the pipeline -----------------------------===//
#ifndef DECORO_SOURCE_OPTIONS_H
#define DECORO_SOURCE_OPTIONS_H

#include <cstdint>
#include <string>
#include <vector>

namespace decoro {

/// docs/warnings.md describes each.
enum class Warning : std::uint8_t {
  TemporaryClosure,
  TemporaryObject,
  TemporaryArgument,
  SkippedBranch
};

constexpr const char *nameOf(Warning warning) {
  constexpr const char *names[] = {"temporary-closure", "temporary-object", "temporary-argument",
                                   "skipped-branch"};
  return names[static_cast<int>(warning)];
}

struct Options {
  /// Absolute, real paths of the files and folders to lower. Empty means everything.
  std::vector<std::string> only;
  /// The input is a header: its templates may get instantiations that this parse does not see.
  bool header = false;
  /// The build lowers the input again whenever a file that it read changes. Otherwise the output
  /// may be kept, and can rely only on what it holds or checks.
  bool tracked = false;
  /// Each `#if` gets the answers of the compiler that builds the output.
  bool knowsCompiler = false;
  /// Do less than "evaluate once, keep in the frame, never move" where that is proved the same.
  /// Tests turn it off, to check the proofs.
  bool shortcuts = true;
  /// Whether a callee's frame may lie in its caller's, and its body be called directly.
  bool nests = true;
  /// The qualified names of classes that count as having [[clang::coro_await_elidable]].
  std::vector<std::string> nestedTypes;
  /// The largest frame, in bytes, that is nested on decoro's own proof.
  std::uint64_t nestLimit = 512;
  /// Keep errors and debuggers on the original lines with `#line`.
  bool lineDirectives = true;
  /// Print each Code::note as a comment.
  bool annotate = false;
  /// The build has the shims of docs/porting.md.
  bool shims = false;
  /// For a standalone output: the folders of the runtime's headers, in search order.
  std::vector<std::string> embeddedRuntime;
  /// The largest frame, in bytes, that the building compiler may accept. Zero means no limit.
  std::uint64_t maxFrameSize = 0;
  std::vector<Warning> silenced;
};

} // namespace decoro

#endif
