//===- Shims.h - What --shims does to a compiler's command ------------------------------------===//
#ifndef DECORO_DRIVER_SHIMS_H
#define DECORO_DRIVER_SHIMS_H

#include "driver/Command.h"

namespace decoro {

/// Names C++20 as GCC 8 and 9 do, which every later compiler also takes. Returns whether it had to.
bool useDraftName(Command &command);

/// Puts the shims on the include path, and turns on the concepts of a GCC that has them off.
void addShims(Command &command);

} // namespace decoro

#endif
