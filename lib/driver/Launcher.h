//===- Launcher.h - Lower, then compile -------------------------------------------------------===//
//
//   decoro --launch g++ -MD -c src/a.cpp -o a.o
//
// lowers src/a.cpp to a scratch file, runs
//
//   g++ <the runtime's flags> -MD -c <the scratch file> -o a.o
//
// and then removes that file, and makes a.d name the original ones.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_LAUNCHER_H
#define DECORO_DRIVER_LAUNCHER_H

#include "driver/Command.h"
#include "source/Options.h"

namespace decoro {

/// Returns the compiler's exit status, or decoro's own if the compiler did not get to run.
int launch(const Words &words, const Options &options);

} // namespace decoro

#endif
