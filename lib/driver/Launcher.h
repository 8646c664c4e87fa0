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
// It works in two phases. While it lowers, nothing is on the disk, and a signal simply ends it.
// From the first file that it writes to the last that it removes, signals go to the compiler.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_LAUNCHER_H
#define DECORO_DRIVER_LAUNCHER_H

#include "driver/Command.h"
#include "source/Options.h"

namespace decoro {

struct LaunchSettings {
  Options options;
  /// The word of the command that is the compiler. What comes before it wraps only the compilation.
  std::string compiler;
  /// Where lowered files are kept; empty to remove them.
  std::string keptIn;
  /// The sources to lower; empty for all.
  Words sources;
};

/// Returns the compiler's exit status, or decoro's own if the compiler did not get to run. If a
/// signal kills the compiler, decoro dies of it too.
int launch(const Words &words, const LaunchSettings &settings);

} // namespace decoro

#endif
