//===- Rewrite.cpp - From a parsed translation unit to its edits ----------===//

#include "driver/Rewrite.h"

#include "emit/Emit.h"
#include "find/Coroutines.h"

#include "lower/Lower.h"

#include "clang/Sema/Sema.h"

namespace decoro {

Rewrite rewrite(clang::Sema &sema, const Source &source, const Options &options) {
  Rewrite result;
  result.coroutines = findCoroutines(sema.getASTContext(), source, options);
  result.machines = lower(result.coroutines, sema, source, options);
  if (sema.getDiagnostics().hasErrorOccurred())
    return result;
  for (const TokenRange name : findAwaitOperators(source, options))
    result.edits.push_back({name, spellingOf(Helper::CoAwait).str()});
  nest(result.machines, options.nestLimit, [&](std::size_t number) {
    const CrashNote note(*result.coroutines[number].pattern);
    Machine &machine = result.machines[number];
    // Under -fpack-struct, GCC would pack a union whatever its members ask for.
    complete(machine, options.shortcuts && machine.packing != Packing::ByFlag);
  });
  for (auto [coroutine, machine] : llvm::zip(result.coroutines, result.machines)) {
    const CrashNote note(*coroutine.pattern);
    llvm::append_range(result.edits, emit(machine, options, result.runtimeHeaders));
  }
  llvm::DenseSet<TokenIndex> shared;
  llvm::erase_if(result.edits, [&](const Edit &edit) {
    return edit.isShared && !shared.insert(edit.range.begin).second;
  });
  return result;
}

} // namespace decoro
