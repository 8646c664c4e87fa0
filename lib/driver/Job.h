//===- Job.h - One file to lower
//----------------------------------------------------------------===//
#ifndef DECORO_DRIVER_JOB_H
#define DECORO_DRIVER_JOB_H

#include "source/Options.h"

#include <string>
#include <vector>

namespace decoro {

/// The exit statuses of the command.
enum Status : int { Done = 0, Failed = 1, WrongCall = 2 };

struct Job {
  std::string input;
  std::string output;             ///< Empty for standard output.
  std::string directory;          ///< What relative paths start from; empty for the current one.
  std::vector<std::string> flags; ///< As the building compiler takes them.
  Options options;
};

} // namespace decoro

#endif
