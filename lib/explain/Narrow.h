//===- Narrow.h - From what a template may do to what each instance does ----------------------===//
#ifndef DECORO_EXPLAIN_NARROW_H
#define DECORO_EXPLAIN_NARROW_H

#include "explain/Report.h"

namespace decoro::explain {

/// Gives each measured instance its states. Drops from the entry what turns out to take no room, or
/// to need no destructor, in any of them.
void narrow(Entry &entry);

} // namespace decoro::explain

#endif
