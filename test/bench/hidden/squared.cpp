#include "../hidden.h"
#include "../stages.h"

const decltype(hidden::squared) hidden::squared = ::squared;
