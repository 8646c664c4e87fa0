//===- Metadata.h - What a frame struct tells a debugger --------------------------------------===//
#ifndef DECORO_EMIT_METADATA_H
#define DECORO_EMIT_METADATA_H

#include "machine/Machine.h"

#include <string>

namespace decoro {

/// The member declaration that <decoro/debug.h> describes.
std::string metadataOf(const Machine &machine);

} // namespace decoro

#endif
