//===- Options.h - Where LLVM 19 has the table of Clang's options -----------------------------===//
#ifndef DECORO_COMPAT_LLVM19_OPTIONS_H
#define DECORO_COMPAT_LLVM19_OPTIONS_H

#include "clang/Driver/Options.h"

namespace clang {
namespace options = driver::options;
using driver::getDriverOptTable;
} // namespace clang

#endif
