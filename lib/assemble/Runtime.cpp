//===- Runtime.cpp - The runtime's headers, named or embedded ---------------------------------===//
#include "assemble/Runtime.h"

#include "source/Bytes.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace decoro {

ArrayRef<StringRef> extraRuntimeHeaders() {
  static constexpr StringRef headers[] = {
      "decoro/lowering/awaits.h",   "decoro/lowering/bindings.h",  "decoro/lowering/calls.h",
      "decoro/lowering/cleanups.h", "decoro/lowering/closure.h",   "decoro/lowering/expansion.h",
      "decoro/lowering/in_place.h", "decoro/lowering/late.h",      "decoro/lowering/layout.h",
      "decoro/lowering/locals.h",   "decoro/lowering/members.h",   "decoro/lowering/one_copy.h",
      "decoro/lowering/operands.h", "decoro/lowering/pack.h",      "decoro/lowering/ranges.h",
      "decoro/lowering/statics.h",  "decoro/lowering/unsettled.h",
  };
  return headers;
}

Runtime::Runtime(const Source &source, const Options &options)
    : sources_(source.preprocessor().getSourceManager()), folders_(options.embeddedRuntime) {}

std::string Runtime::include(StringRef name) {
  const OptionalFileEntryRef header = find(name);
  return header ? embed(*header) : ("#include <" + name + ">\n").str();
}

// The runtime is written to allow this: no directive is indented, and only a guard tests a macro
// that ends in `_H` or `_COROUTINE`. What is embedded under an `#if` counts only within its branch.
std::string Runtime::embed(FileEntryRef header) {
  if (embedded_.contains(header))
    return "";
  StringRef rest = sources_.getMemoryBufferForFileOrFake(header).getBuffer();
  const llvm::Regex guard("^#ifndef DECORO_[A-Z_]*(_H|_COROUTINE)[[:space:]]*$");
  const llvm::Regex includeNext("include_next");
  SmallVector<std::size_t> branches; // How many were embedded as each opened.
  std::string text;
  while (!rest.empty()) {
    const StringRef line = takeLine(rest);
    if (guard.match(line)) {
      embedded_.insert(header);
    } else if (line.starts_with("#if")) {
      branches.push_back(embedded_.size());
    } else if (!branches.empty() && (line.starts_with("#el") || line.starts_with("#endif"))) {
      while (embedded_.size() > branches.back())
        embedded_.pop_back();
      if (line.starts_with("#endif"))
        branches.pop_back();
    }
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
