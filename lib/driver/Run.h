//===- Run.h - Lower files into files ---------------------------------------------------------===//
#ifndef DECORO_DRIVER_RUN_H
#define DECORO_DRIVER_RUN_H

#include "driver/Job.h"
#include "driver/Messages.h"

namespace decoro {

/// Lowers the input and writes the output and the depfile, or says why not and writes nothing.
/// It enters the job's directory, and asks the job's compiler for its view.
Status run(Job job);

/// Runs each job in a process of its own, `parallel` at a time, and creates the folders of their
/// outputs. A failure does not stop the rest. Returns the worst status.
Status runAll(llvm::ArrayRef<Job> jobs, unsigned parallel);

} // namespace decoro

#endif
