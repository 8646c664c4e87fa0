//===- decoro/core.h - What every lowered file includes -------------------===//
//
// Read core/ in this order: slot.h, frame.h, sentinel.h, start.h, resume.h, allocate.h.
// docs/runtime.md has a map of the rest.
//
//===----------------------------------------------------------------------===//

// Each lowered file says which format it is in, and one translation unit may hold several.
#if defined(DECORO_FORMAT) && DECORO_FORMAT != 2
#error "decoro: this file was lowered by another release; lower it again"
#endif
#undef DECORO_FORMAT

#ifndef DECORO_CORE_H
#define DECORO_CORE_H

#include <decoro/main_file.h>
#include <decoro/quiet.h>

DECORO_WRAPPERS_BEGIN
#include <decoro/core/start.h>
DECORO_WRAPPERS_END

#endif // DECORO_CORE_H
