#include "../counter.h"
#include "../hidden.h"

const decltype(hidden::count) hidden::count = ::count;
