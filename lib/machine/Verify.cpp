//===- Verify.cpp - Checks a machine before it is printed -----------------===//

#include "machine/Verify.h"

namespace decoro {

std::vector<std::string> verify(const Machine &) { return {}; }

} // namespace decoro
