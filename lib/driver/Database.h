//===- Database.h - Jobs from compile_commands.json -------------------------------------------===//
#ifndef DECORO_DRIVER_DATABASE_H
#define DECORO_DRIVER_DATABASE_H

#include "driver/Job.h"
#include "driver/Trust.h"

#include <memory>

namespace clang::tooling {
class CompilationDatabase;
} // namespace clang::tooling

namespace decoro {

class Database {
public:
  /// `path` is the file, or its folder.
  static llvm::Expected<Database> load(llvm::StringRef path, Trust trust);

  /// The C++ and CUDA sources, by absolute path, sorted.
  const Words &sources() const { return sources_; }

  /// Gives `job` the directory and the command that its output is compiled with, or else its input.
  /// A header takes those of the most similar source. The job's own flags go last.
  llvm::Error complete(Job &job) const;

private:
  std::shared_ptr<clang::tooling::CompilationDatabase> commands_;
  std::string path_;
  Words sources_;
  Trust trust_;
};

} // namespace decoro

#endif
