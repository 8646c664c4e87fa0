//===- Headers.h - Which headers are copied into the output, and how to name the others -------===//
#ifndef DECORO_ASSEMBLE_HEADERS_H
#define DECORO_ASSEMBLE_HEADERS_H

#include "assemble/Directives.h"
#include "source/Source.h"
#include "source/Transcript.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <optional>
#include <string>
#include <vector>

namespace decoro {

class Headers {
public:
  /// `outputPath` is empty for standard output, which is taken to end up in the current folder.
  Headers(const Source &source, const std::string &outputPath);

  /// Copies `file` into the output, with every header that leads to it.
  void absorb(clang::FileID file);
  bool isAbsorbed(clang::FileID file) const { return file.isValid() && absorbed_.contains(file); }
  /// Whether some reading of `file` is copied.
  bool isAbsorbed(clang::FileEntryRef file) const { return absorbedEntries_.contains(file); }
  /// The paths of those that are copied, in the order in which they are read.
  std::vector<std::string> absorbedHeaders() const;

  /// What the parse did for the directive at `hash`; null if it skipped the directive.
  const Inclusion *inclusionAt(clang::SourceLocation hash) const { return byHash_.lookup(hash); }
  /// The `-include` flags, from the first whose file is copied: the rest must stay behind it.
  std::vector<const Inclusion *> absorbForcedIncludes();

  /// The file that `directive`, written in `file`, names.
  clang::OptionalFileEntryRef find(const Directive &directive, clang::FileID file) const;
  /// How the output must name that file, with delimiters. Nothing if the name can stay.
  std::optional<std::string> rename(const Directive &directive, clang::FileID file) const;

private:
  const Inclusion *inclusionOf(const Directive &directive, clang::FileID file) const;
  clang::OptionalFileEntryRef findIn(llvm::StringRef folder, llvm::StringRef name) const;
  std::string pathFromOutput(clang::FileEntryRef file) const;

  clang::Preprocessor &preprocessor_;
  const clang::SourceManager &sources_;
  std::string outputPath_;
  llvm::DenseMap<clang::SourceLocation, const Inclusion *> byHash_;
  llvm::DenseMap<clang::FileID, std::vector<const Inclusion *>> byIncluder_;
  llvm::DenseMap<const clang::FileEntry *, std::vector<const Inclusion *>> byEntry_;
  llvm::DenseSet<clang::FileID> absorbed_;
  llvm::DenseSet<const clang::FileEntry *> absorbedEntries_;
};

} // namespace decoro

#endif
