//===- Runtime.h - The runtime's headers, named or embedded -----------------------------------===//
#ifndef DECORO_ASSEMBLE_RUNTIME_H
#define DECORO_ASSEMBLE_RUNTIME_H

#include "source/Options.h"
#include "source/Source.h"

#include "clang/Basic/FileEntry.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SetVector.h"

#include <string>

namespace decoro {

/// The format that this release writes. <decoro/core.h> refuses any other, so raise both whenever a
/// name that the output uses goes, or changes its meaning.
inline constexpr unsigned outputFormat = 2;

/// Every header that only some output needs, in order.
llvm::ArrayRef<llvm::StringRef> extraRuntimeHeaders();

class Runtime {
public:
  Runtime(const Source &source, const Options &options);

  /// The lines that give the output the runtime's header `name`: an `#include`, or in a standalone
  /// output whatever part of its text is not there yet.
  std::string include(llvm::StringRef name);
  std::string embed(clang::FileEntryRef header);

  bool isEmbedded() const { return !folders_.empty(); }
  /// Whether `file` is one of the runtime's, and a standalone output cannot include it.
  bool embeds(clang::FileEntryRef file) const;

private:
  clang::OptionalFileEntryRef find(llvm::StringRef name) const;

  clang::SourceManager &sources_;
  const std::vector<std::string> &folders_;
  /// Those that a compiler is sure to have read by this point of the output.
  llvm::SetVector<const clang::FileEntry *> embedded_;
};

} // namespace decoro

#endif
