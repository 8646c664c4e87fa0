//===- Runtime.cpp - The runtime's headers, named or embedded ---------------------------------===//
#include "assemble/Runtime.h"

#include "source/Bytes.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace decoro {

Runtime::Runtime(const Source &source, const Options &options)
    : sources_(source.preprocessor().getSourceManager()), folders_(options.embeddedRuntime) {}

std::string Runtime::include(StringRef name) {
  const OptionalFileEntryRef header = find(name);
  return header ? embed(*header) : ("#include <" + name + ">\n").str();
}

// The runtime is written to allow this: it includes none of its own headers under an `#if`.
std::string Runtime::embed(FileEntryRef header) {
  if (embedded_.contains(header))
    return "";
  StringRef rest = sources_.getMemoryBufferForFileOrFake(header).getBuffer();
  if (rest.contains("\n#ifndef DECORO_")) // It has a guard.
    embedded_.insert(header);
  const llvm::Regex includeNext("include_next");
  std::string text;
  while (!rest.empty()) {
    const StringRef line = takeLine(rest);
    const StringRef name = line.split('<').second.split('>').first;
    if (line.starts_with("#include <") && find(name))
      text += include(name);
    else if (!line.starts_with("#pragma GCC system_header"))
      text += includeNext.sub("include", line); // In a main file there is nothing to skip.
  }
  return text;
}

bool Runtime::embeds(FileEntryRef file) const {
  return llvm::any_of(folders_, [&](const std::string &folder) {
    return file.getName().starts_with(folder + "/");
  });
}

OptionalFileEntryRef Runtime::find(StringRef name) const {
  for (const std::string &folder : folders_)
    if (const OptionalFileEntryRef header =
            sources_.getFileManager().getOptionalFileRef(folder + "/" + name.str()))
      return header;
  return std::nullopt;
}

} // namespace decoro
