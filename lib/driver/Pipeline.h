//===- Pipeline.h - Parse, rewrite and assemble one file
//----------------------------------------===//
#ifndef DECORO_DRIVER_PIPELINE_H
#define DECORO_DRIVER_PIPELINE_H

#include "driver/Job.h"

namespace decoro {

/// Lowers the input and writes the output, or reports why not and writes nothing.
Status run(const Job &job);

} // namespace decoro

#endif
