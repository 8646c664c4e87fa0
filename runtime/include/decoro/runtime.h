//===- decoro/runtime.h - Everything that lowered code needs --------------===//

#ifndef DECORO_RUNTIME_H
#define DECORO_RUNTIME_H

#include <decoro/calls.h>
#include <decoro/config.h>
#include <decoro/direct.h>
#include <decoro/frame.h>
#include <decoro/in_place.h>
#include <decoro/late.h>
#include <decoro/main_file.h>
#include <decoro/parameters.h>
#include <decoro/parts.h>
#include <decoro/pieces.h>
#include <decoro/protocol.h>
#include <decoro/quiet.h>
#include <decoro/slot.h>
#include <decoro/start.h>

#include <cstdint>

#endif // DECORO_RUNTIME_H
