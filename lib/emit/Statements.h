//===- Statements.h - The steps that take one line ------------------------===//
#ifndef DECORO_EMIT_STATEMENTS_H
#define DECORO_EMIT_STATEMENTS_H

#include "emit/Vocabulary.h"

namespace decoro {

/// The step as C++, unless it is a scope, a suspension, a list of objects or the maker of a
/// machine.
std::optional<Code> lineOf(const Step &step, const Machine &machine, const Vocabulary &words);

} // namespace decoro

#endif
