//===- Places.h - Expressions that may be written again -------------------===//
#ifndef DECORO_ANALYSIS_PLACES_H
#define DECORO_ANALYSIS_PLACES_H

namespace clang {
class Expr;
} // namespace clang

namespace decoro {

class Body;

/// Whether it only names an object or a function: it has no effects, and makes no temporary.
bool isName(const clang::Expr *expr);

/// Whether it is a name that gives the same object whenever and on whichever thread it is
/// evaluated, and reads no memory to find it. Conversions round `expr` are not looked at.
bool isPlace(const clang::Expr *expr, const Body &body);

/// Whether the cast is one to a virtual base, which reads the object to find it.
bool findsVirtualBase(const clang::Expr *cast);

/// Whether it is a packed member, to which GCC binds a reference only through a temporary.
bool isPackedMember(const clang::Expr *expr);

} // namespace decoro

#endif
