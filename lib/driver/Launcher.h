//===- Launcher.h - Lower, then compile -------------------------------------------------------===//
//
//   decoro --launch g++ -MD -c src/a.cpp -o a.o
//
// lowers src/a.cpp to a.o.decoro/0/a.cpp, runs
//
//   g++ <the runtime's flags> -MD -c a.o.decoro/0/a.cpp -o a.o
//
// and then removes that folder, and makes a.d name the original files. The lowered file keeps its
// name because the compiler derives other names from it, and its path is the same on every run so
// that ccache finds it again.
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
