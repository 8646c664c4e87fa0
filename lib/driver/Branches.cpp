//===- Branches.cpp - Which way each conditional went, to compare two parses ------------------===//
#include "driver/Branches.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

namespace decoro {
namespace {

std::pair<std::string, unsigned> placeOf(const Source &source, const Conditional &conditional) {
  const clang::SourceManager &sources = source.preprocessor().getSourceManager();
  const clang::SourceLocation location = conditional.tests.front();
  return {sources.getFilename(location).str(), sources.getFileOffset(location)};
}

} // namespace

Branches::Branches(const Source &source) {
  for (const Conditional &conditional : source.transcript().conditionals)
    taken_[placeOf(source, conditional)].push_back(conditional.tests.size() -
                                                   (conditional.lastHeld ? 1 : 0));
}

const Conditional *Branches::firstOther(const Source &source,
                                        llvm::ArrayRef<const Conditional *> conditionals) const {
  const Branches other(source);
  for (const Conditional *conditional : conditionals) {
    const auto ours = taken_.find(placeOf(source, *conditional));
    if (ours == taken_.end() || ours->second != other.taken_.at(ours->first))
      return conditional;
  }
  return nullptr;
}

} // namespace decoro
