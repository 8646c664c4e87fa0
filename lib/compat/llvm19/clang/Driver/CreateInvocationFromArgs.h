//===- CreateInvocationFromArgs.h - Where LLVM 19 has createInvocation ------------------------===//
#ifndef DECORO_COMPAT_LLVM19_CREATEINVOCATIONFROMARGS_H
#define DECORO_COMPAT_LLVM19_CREATEINVOCATIONFROMARGS_H

#include "clang/Frontend/Utils.h"

#endif
