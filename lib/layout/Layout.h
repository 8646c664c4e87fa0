//===- Layout.h - The order of a frame's fields, and which share ----------===//
#ifndef DECORO_LAYOUT_LAYOUT_H
#define DECORO_LAYOUT_LAYOUT_H

#include "lower/Machine.h"

namespace decoro {

/// Fills in the layout of the machine, and of the machines nested in it. Unless
/// `fieldsShare`, each field has storage of its own.
void layOut(Machine &machine, bool fieldsShare);

} // namespace decoro

#endif
