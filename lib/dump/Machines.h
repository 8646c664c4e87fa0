//===- Machines.h - Each coroutine as its steps ---------------------------===//
#ifndef DECORO_DUMP_MACHINES_H
#define DECORO_DUMP_MACHINES_H

#include "source/Options.h"
#include "source/Source.h"

#include "clang/Sema/Sema.h"

#include <string>

namespace decoro {

constexpr llvm::StringLiteral machineDump = "machine";

/// Unlike the other dumps, this lowers.
std::string printMachines(clang::Sema &sema, const Source &source, const Options &options);

} // namespace decoro

#endif
