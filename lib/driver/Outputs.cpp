#include "driver/Outputs.h"

#include "driver/System.h"

#include "llvm/Support/Path.h"

namespace decoro {
namespace {

namespace path = llvm::sys::path;

std::string withExtension(llvm::StringRef file, llvm::StringRef extension) {
  llvm::SmallString<256> result(file);
  path::replace_extension(result, extension);
  return result.str().str();
}

/// The file that the compiler makes from `source`.
std::string objectOf(const Command &command, llvm::StringRef source) {
  if (const Argument *output = command.find("-o"))
    return output->value;
  if (makesHeader(command))
    return source.str() + ".gch";
  const bool isText = command.find("-S") != nullptr;
  return withExtension(path::filename(source),
                       command.find("-emit-llvm") ? (isText ? "ll" : "bc") : (isText ? "s" : "o"));
}

/// The last map that fits wins, as in GCC.
std::string mappedPath(const Command &command, llvm::StringRef flag, llvm::StringRef path) {
  for (const Argument &argument : llvm::reverse(command.arguments))
    if (argument.name == flag || argument.name == "-ffile-prefix-map=")
      if (const auto [from, to] = llvm::StringRef(argument.value).rsplit('=');
          path.consume_front(from))
        return (to + path).str();
  return path.str();
}

} // namespace

bool makesHeader(const Command &command) {
  return llvm::any_of(command.arguments, [](const Argument &argument) {
    return argument.source && argument.source->header;
  });
}

bool onlyPreprocesses(const Command &command) {
  return llvm::any_of(command.arguments, [](const Argument &argument) {
    return !argument.isInner && llvm::is_contained({"-E", "-M", "-MM"}, argument.name);
  });
}

bool isOneToOne(const Command &command) {
  const bool namesByOtherRules = llvm::any_of(command.arguments, [](const Argument &argument) {
    return llvm::StringRef(argument.name).ltrim('-').starts_with("dump") ||
           argument.name.starts_with("-save-temps") || argument.name == "-fsyntax-only";
  });
  return llvm::count_if(command.arguments, std::mem_fn(&Argument::isFile)) == 1 &&
         !namesByOtherRules && (command.find("-c") || command.find("-S") || makesHeader(command));
}

Command withOutputs(Command command) {
  if (!isOneToOne(command))
    return command;
  const std::string object = objectOf(command, command.find("")->value);
  const auto spellOut = [&](const char *name, const std::string &file) {
    if (!command.find(name))
      command.prepend({name, file, {name, file}});
  };
  spellOut("-o", object);
  if (llvm::any_of(command.arguments, [](const Argument &argument) {
        return !argument.isInner && (argument.name == "-MD" || argument.name == "-MMD");
      }))
    spellOut("-MF", withExtension(object, "d"));
  return command;
}

std::string uniqueOutputOf(const Command &command) {
  const Argument *output = command.find("-o");
  return !output || output->value == "-" || isSpecialFile(output->value) ? "" : output->value;
}

std::string debugPath(const Command &command, llvm::StringRef path) {
  return mappedPath(command, "-fdebug-prefix-map=", path);
}

Words disguise(const Command &command, const std::string &lowered, llvm::StringRef original) {
  Words flags{"-fdebug-prefix-map=" + lowered + "=" + debugPath(command, original)};
  // For __BASE_FILE__. A compiler that is given neither of these flags may know neither.
  if (command.find("-ffile-prefix-map=") || command.find("-fmacro-prefix-map="))
    flags.push_back("-fmacro-prefix-map=" + lowered + "=" +
                    mappedPath(command, "-fmacro-prefix-map=", original));
  return flags;
}

} // namespace decoro
