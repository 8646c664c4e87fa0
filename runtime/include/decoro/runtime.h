//===- decoro/runtime.h - Everything that lowered code needs --------------===//

#ifndef DECORO_RUNTIME_H
#define DECORO_RUNTIME_H

#include <decoro/attributes.h>
#include <decoro/config.h>

DECORO_WRAPPERS_BEGIN
#include <decoro/bindings.h>
#include <decoro/calls.h>
#include <decoro/direct.h>
#include <decoro/frame.h>
#include <decoro/in_place.h>
#include <decoro/late.h>
#include <decoro/locals.h>
#include <decoro/main_file.h>
#include <decoro/parameters.h>
#include <decoro/parts.h>
#include <decoro/pieces.h>
#include <decoro/protocol.h>
#include <decoro/quiet.h>
#include <decoro/slot.h>
#include <decoro/start.h>
#include <decoro/statics.h>
#include <decoro/unsettled.h>
DECORO_WRAPPERS_END

#include <cstdint>

#endif // DECORO_RUNTIME_H
