//===- Pipeline.h - Parse, rewrite and assemble one file --------------------------------------===//
#ifndef DECORO_DRIVER_PIPELINE_H
#define DECORO_DRIVER_PIPELINE_H

#include "assemble/Assemble.h"
#include "driver/Job.h"
#include "driver/Messages.h"

#include <cstdint>

namespace decoro {

struct Outcome {
  Status status = Done; ///< The cause of any other status has been printed.
  Assembly assembly{};
  Words files{}; ///< The input and every header that it includes.
};

/// Lowers the input. Nothing is written.
Outcome lower(Job job);

/// Whether the file has a coroutine keyword. Its headers count, unless the job keeps its includes.
enum class Keyword : std::uint8_t { Unknown, Absent, Present };

struct Scan {
  Keyword keyword = Keyword::Unknown;
  Words files; ///< Complete if there is no keyword.
};

/// Only preprocesses, so that a file with no coroutine costs little, and need not be C++ that Clang
/// accepts. If it meets an error and no keyword, it answers Unknown and prints nothing.
Scan scan(const Job &job);

} // namespace decoro

#endif
