//===- Listing.cpp - The annotated output, in the user's format -------------------------------===//
#include "explain/Listing.h"

#include "emit/Marks.h"
#include "source/Bytes.h"

#include "clang/Format/Format.h"
#include "llvm/ADT/StringMap.h"

namespace decoro::explain {

llvm::Expected<std::string> formatListing(const Assembly &assembly,
                                          llvm::ArrayRef<Machine> machines, llvm::StringRef input) {
  llvm::Expected<clang::format::FormatStyle> style =
      clang::format::getStyle("file", input, "LLVM", assembly.text);
  if (!style)
    return style.takeError();
  style->StatementMacros.insert(style->StatementMacros.end(), {"DECORO_BEGIN", "DECORO_END"});

  llvm::StringMap<clang::tooling::Range> lines;
  llvm::StringRef rest = assembly.text;
  for (const LineOrigin &origin : assembly.lines) {
    const llvm::StringRef line = dropLineBreak(takeLine(rest));
    for (const std::string &key : origin.marks)
      lines[key] = clang::tooling::Range(line.data() - assembly.text.data(), line.size());
  }
  std::vector<clang::tooling::Range> bodies;
  for (const Machine &machine : machines) {
    const clang::tooling::Range first = lines.lookup(keyOf(machine, Mark::Begin));
    const clang::tooling::Range last = lines.lookup(keyOf(machine, Mark::End));
    if (last.getLength() != 0)
      bodies.emplace_back(first.getOffset(),
                          last.getOffset() + last.getLength() - first.getOffset());
  }
  return clang::tooling::applyAllReplacements(
      assembly.text, clang::format::reformat(*style, assembly.text, bodies, input));
}

} // namespace decoro::explain
