#include "../hidden.h"
#include "../relays.h"

const decltype(hidden::squared) hidden::squared = ::squared;
