// Generators that no compiler can see into. Each is lowered in a translation unit of its own.
#ifndef DECORO_BENCH_HIDDEN_H
#define DECORO_BENCH_HIDDEN_H

#include "generator.h"

namespace hidden {

extern Generator<int> (*const count)(int);
extern Generator<int> (*const without_thirds)(Generator<int>);
extern Generator<int> (*const squared)(Generator<int>);

} // namespace hidden

#endif
