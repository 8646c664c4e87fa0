//===- Frame.h - The frame struct -----------------------------------------===//
#ifndef DECORO_EMIT_FRAME_H
#define DECORO_EMIT_FRAME_H

#include "emit/Vocabulary.h"
#include "source/Options.h"

namespace decoro {

/// The struct, and the declarations that go before it. Its name ends in `suffix`, which an alias
/// then drops.
Code emitFrame(const Machine &machine, const std::string &suffix, Packing packing,
               const Options &options, const Vocabulary &words);

} // namespace decoro

#endif
