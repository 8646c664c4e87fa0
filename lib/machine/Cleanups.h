//===- Cleanups.h - Where objects are destroyed ---------------------------===//
//
// The lowering gives each object a guard in its scope. A guard that a resume would have to pass
// cannot stay. Its object gets a bit in the frame, and is destroyed by a step wherever its scope
// ends:
//
//   while (more()) {                 while (more()) {
//     build line;  guard line;         build line;
//     suspend;                         suspend;
//     if (line.empty()) break;         if (line.empty()) break;
//   }                                  destroy line;
//                                    }
//                                    destroy line, if it is alive;
//
// Objects on the stack are always newer than those with a bit, and must die first. So braces close
// before a Destroy, and a jump has its objects destroyed where it lands.
//
// Afterwards no guard has a label in its scope, and braces that declare nothing are gone.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_MACHINE_CLEANUPS_H
#define DECORO_MACHINE_CLEANUPS_H

#include "machine/Machine.h"

#include "llvm/ADT/ArrayRef.h"

namespace decoro {

void placeCleanups(Machine &machine, llvm::ArrayRef<Jump> jumps);

} // namespace decoro

#endif
