//===- Verify.h - Checks a machine before it is printed -------------------===//
#ifndef DECORO_MACHINE_VERIFY_H
#define DECORO_MACHINE_VERIFY_H

#include "machine/Machine.h"

namespace decoro {

std::vector<std::string> verify(const Machine &machine);

} // namespace decoro

#endif
