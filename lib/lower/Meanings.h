//===- Meanings.h - Text that would mean something else once lowered ------===//
#ifndef DECORO_LOWER_MEANINGS_H
#define DECORO_LOWER_MEANINGS_H

#include "lower/Context.h"
#include "lower/Machine.h"

namespace decoro {

/// The operand of a co_return as an xvalue, if it names a local that may be moved from.
std::optional<Code> implicitMove(const clang::Expr &operand, const Context &context);

/// Adds the edits that keep `decltype(local)`, `throw local` and `__func__` as they were, now that
/// locals are references and the body is a lambda. Call it once every variable has been placed.
void preserveMeanings(Context &context, Machine &machine);

} // namespace decoro

#endif
