//===- Locations.h - Code that asks where it is ---------------------------===//
//
// The body becomes a lambda, so there `__builtin_FUNCTION()` would say "operator()". It is asked
// outside the lambda instead, and each default argument that would ask is written out:
//
//   void trace(const char * = __builtin_FUNCTION());
//
//   before:  Task upload() { trace(); ... }
//   after:   static constexpr auto caller = __builtin_FUNCTION();
//            auto resume = [&](...) { trace(caller); ... };
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_PRESERVE_LOCATIONS_H
#define DECORO_LOWER_PRESERVE_LOCATIONS_H

#include "lower/Context.h"

namespace decoro {

/// Edits the calls that the lowering has copied as they are, and refuses any other that asks. Call
/// it last.
void preserveLocations(Context &context);

} // namespace decoro

#endif
