//===- Layout.h - The order of a frame's fields, and which share ----------===//
#ifndef DECORO_MACHINE_LAYOUT_H
#define DECORO_MACHINE_LAYOUT_H

#include "machine/Machine.h"

namespace decoro {

/// Fills in the layout. Unless `fieldsShare`, each field has storage of its own.
void layOut(Machine &machine, bool fieldsShare);

} // namespace decoro

#endif
