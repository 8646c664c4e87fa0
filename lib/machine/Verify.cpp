//===- Verify.cpp - Checks a machine before it is printed -----------------===//

#include "machine/Verify.h"

#include "machine/verify/Checks.h"

namespace decoro {

std::vector<std::string> verify(const Machine &coroutine) {
  Faults faults;
  const auto check = [&](const Machine &machine) {
    checkSlots(machine, faults);
    checkObjects(machine, coroutine.jumps, faults);
    checkRoutes(machine, faults);
  };
  check(coroutine);
  llvm::for_each(llvm::make_pointee_range(coroutine.elements), check);
  return faults.takeVector();
}

} // namespace decoro
