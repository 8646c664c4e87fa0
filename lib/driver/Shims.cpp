#include "driver/Shims.h"

#include "driver/Compiler.h"
#include "driver/Installation.h"

namespace decoro {

bool useDraftName(Command &command) {
  bool changed = false;
  for (Argument &argument : command.arguments)
    if (argument.name == "-std=" && !argument.isInner && argument.value.ends_with("++20")) {
      argument.value.back() = 'a';
      argument.words = {argument.name + argument.value};
      changed = true;
    }
  return changed;
}

void addShims(Command &command) {
  const std::string folder = shimsFolder();
  command.prepend({"-isystem", folder, {"-isystem", folder}, /*affectsParse=*/true});
  // If the compiler does not answer, whoever asks next says so.
  const std::optional<Compiler> compiler = llvm::expectedToOptional(Compiler::query(command));
  if (compiler && compiler->isKnown() && !compiler->macros.contains("__clang__") &&
      !compiler->macros.contains("__cpp_concepts"))
    command.prepend({"-fconcepts", "", {"-fconcepts"}});
}

} // namespace decoro
