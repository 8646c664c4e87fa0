//===- Verify.h - Checks a machine before it is printed -------------------===//
//
// It works from the steps alone, and not from what the passes believed when they made them.
//
//   Slots     Each is built before it is read. None on the stack is read across a label, and none
//             after another in its union has been built.
//   Objects   Each is destroyed once on every path. Two that share storage are never both alive.
//   Routes    Each label is reached, by a way that passes no declaration and runs no statement.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_MACHINE_VERIFY_H
#define DECORO_MACHINE_VERIFY_H

#include "machine/Machine.h"

namespace decoro {

/// What is wrong with a complete machine and its elements, a sentence for each fault.
std::vector<std::string> verify(const Machine &coroutine);

} // namespace decoro

#endif
