//===- Branches.h - Which way each conditional went, to compare two parses --------------------===//
#ifndef DECORO_DRIVER_BRANCHES_H
#define DECORO_DRIVER_BRANCHES_H

#include "source/Source.h"
#include "source/Transcript.h"

#include <map>

namespace decoro {

class Branches {
public:
  Branches() = default;
  explicit Branches(const Source &source);

  /// The first of `conditionals`, which are those of `source`, that went another way in this parse.
  const Conditional *firstOther(const Source &source,
                                llvm::ArrayRef<const Conditional *> conditionals) const;

private:
  /// By file and offset, the branch of each reading.
  std::map<std::pair<std::string, unsigned>, std::vector<std::size_t>> taken_;
};

} // namespace decoro

#endif
