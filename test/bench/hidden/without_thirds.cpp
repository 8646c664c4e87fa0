#include "../hidden.h"
#include "../stages.h"

const decltype(hidden::without_thirds) hidden::without_thirds = ::without_thirds;
