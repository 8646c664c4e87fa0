//===- Machines.cpp - Each coroutine as its steps -------------------------===//

#include "dump/Machines.h"

#include "emit/Vocabulary.h"
#include "lower/Lower.h"
#include "machine/Print.h"

using namespace clang;

namespace decoro {

std::string printMachines(Sema &sema, const Source &source, const Options &options) {
  std::vector<Machine> machines =
      lower(findCoroutines(sema.getASTContext(), source, options), sema, source, options);
  if (sema.getDiagnostics().hasErrorOccurred())
    return {};
  nest(machines, options.nestLimit,
       [&](std::size_t number) { complete(machines[number], options.shortcuts); });
  std::string text;
  for (const Machine &machine : machines) {
    text += machine.title + "\n" +
            print(machine, [&](const Code &code) { return source.text(spelled(code, machine)); });
  }
  return text;
}

} // namespace decoro
