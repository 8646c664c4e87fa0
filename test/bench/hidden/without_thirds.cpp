#include "../hidden.h"
#include "../relays.h"

const decltype(hidden::without_thirds) hidden::without_thirds = ::without_thirds;
