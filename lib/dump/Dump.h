//===- Dump.h - What one analysis says of each coroutine ------------------===//
//
//   $ decoro --dump=variables in.cpp
//   count
//     2:7 `total`: crosses
//
// A dump lowers nothing, so it also works on what decoro refuses.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_DUMP_DUMP_H
#define DECORO_DUMP_DUMP_H

#include "source/Options.h"
#include "source/Source.h"

#include <string>
#include <vector>

namespace clang {
class Sema;
} // namespace clang

namespace decoro {

/// What is said of one expression, or of the name of one variable.
struct Answer {
  TokenRange where;
  std::string text;
};

struct Dump {
  /// The coroutine's.
  std::string title;
  /// In source order, outer before inner.
  std::vector<Answer> answers;
};

std::vector<llvm::StringRef> dumpNames();

/// One for each coroutine. `name` is among dumpNames().
std::vector<Dump> dump(llvm::StringRef name, clang::Sema &sema, const Source &source,
                       const Options &options);
std::string printDump(llvm::StringRef name, clang::Sema &sema, const Source &source,
                      const Options &options);

} // namespace decoro

#endif
