//===- Unsettled.h - Calls that no instantiation has resolved -------------===//
#ifndef DECORO_ANALYSIS_UNSETTLED_H
#define DECORO_ANALYSIS_UNSETTLED_H

#include "analysis/Body.h"

namespace decoro {

/// Whether it may call something that only the users of a header will choose.
bool isUnsettled(const clang::Expr *core, const Body &body);
void refuseUnsettled(const Body &body, TokenRange where);

/// The name of the member that would overload it, or nothing if no overload could convert.
std::string overloadOf(const clang::Expr *core);
bool isArrow(const clang::Expr *core);
bool isConstruction(const clang::Expr *core);

} // namespace decoro

#endif
