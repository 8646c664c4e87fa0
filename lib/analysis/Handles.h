//===- Handles.h - What a class's own constructors and destructor do ------===//
#ifndef DECORO_ANALYSIS_HANDLES_H
#define DECORO_ANALYSIS_HANDLES_H

#include "analysis/Evidence.h"

#include "clang/AST/DeclCXX.h"

namespace decoro {

/// Recognises a class like a task or a file: its move constructor only hands each member over, and
/// leaves values in the source for which the destructor does nothing. Either may be implicit.
bool isHandle(const clang::CXXRecordDecl &record, Evidence &read);

/// Whether the class's constructors use `this` only to read and write the values of members. The
/// move constructor is not looked at.
bool ignoresOwnAddress(const clang::CXXRecordDecl &record, Evidence &read);

} // namespace decoro

#endif
