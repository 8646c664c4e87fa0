//===- CopiedText.h - Copied text that would now mean something else ----===//
#ifndef DECORO_LOWER_PRESERVE_COPIEDTEXT_H
#define DECORO_LOWER_PRESERVE_COPIEDTEXT_H

#include "lower/Context.h"
#include "machine/Machine.h"

namespace decoro {

/// The operand of a co_return as an xvalue, if it names a local that may be moved from.
std::optional<Code> implicitMove(const clang::Expr &operand, const Context &context);

/// Replaces the name of a local in each constant expression: see analysis/ConstantUses.cpp.
void standInForLocals(Context &context);

/// Adds the edits that keep `decltype(local)`, `throw local` and `__func__` as they were, now that
/// locals are references and the body is a lambda. Call it once every variable has been placed.
void adaptCopiedText(Context &context, Machine &machine);

} // namespace decoro

#endif
