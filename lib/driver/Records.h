//===- Records.h - Keep scratch files out of what a compiler writes about its inputs ----------===//
//
// These are depfiles, and the entries of a compilation database that Clang's -MJ writes. Most are
// mended where they lie. One that cannot be read back, or that other commands append to, is written
// to a scratch file first.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_RECORDS_H
#define DECORO_DRIVER_RECORDS_H

#include "driver/Command.h"
#include "driver/Scratch.h"

namespace decoro {

/// A file that the compiler reads in the place of another.
struct StandIn {
  std::string original;
  std::string path;
  std::string text;
  Words files;         ///< Those that it was made from.
  Words flags;         ///< What the command has gained for its sake.
  bool isKept = false; ///< It is no scratch file.
};

class Records {
public:
  /// `standIns` must outlive it.
  explicit Records(llvm::ArrayRef<StandIn> standIns) : standIns_(standIns) {}

  /// Finds the files that `command` will write. It may change the command and the environment.
  llvm::Error prepare(Command &command, Scratch &scratch);
  /// Call it once the compiler has ended, well or not.
  llvm::Error mend() const;

private:
  enum class Kind : std::uint8_t { Rules, RulesWithoutSource, DatabaseEntry };

  struct Record {
    Kind kind;
    std::string path;
    /// Where the mended text is appended, if the compiler was sent to a scratch file.
    std::string destination{};

    llvm::Error divert(Scratch &scratch);
  };

  std::string mended(Kind kind, std::string text) const;

  llvm::ArrayRef<StandIn> standIns_;
  std::vector<Record> records_;
  bool hasPhonyRules_ = false;
};

} // namespace decoro

#endif
