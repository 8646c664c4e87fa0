//===- Coroutines.h - The coroutines of a translation unit ----------------===//
#ifndef DECORO_FIND_COROUTINES_H
#define DECORO_FIND_COROUTINES_H

#include "source/Code.h"
#include "source/Options.h"
#include "source/Source.h"

#include "llvm/Support/PrettyStackTrace.h"

#include <optional>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CoroutineBodyStmt;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace decoro {

/// One coroutine as it is written, which is what gets rewritten.
struct Coroutine {
  const clang::FunctionDecl *pattern = nullptr;
  /// The versions of it in which every type is known: itself, or a template's instantiations.
  std::vector<const clang::FunctionDecl *> instances;
  /// The braces, or the function-try-block.
  TokenRange body;
  /// The coroutine whose body this one is written in, as an index into the same list.
  std::optional<std::size_t> parent;
  unsigned depth = 0;
};

const clang::CoroutineBodyStmt &coroutineBody(const clang::FunctionDecl &function);
/// The compound statement or try block that the user wrote.
const clang::Stmt &writtenBody(const clang::FunctionDecl &function);

/// The qualified name, for people: `Counter::next`, and `Counter::next::lambda` for a lambda in it.
std::string titleOf(const clang::FunctionDecl &function, bool withTemplateArguments = false);

/// While it lives, the message of a crash names `function` and its line.
class CrashNote : public llvm::PrettyStackTraceEntry {
public:
  explicit CrashNote(const clang::FunctionDecl &function) : function_(function) {}
  void print(llvm::raw_ostream &out) const override { describe(function_, out); }
  static void describe(const clang::FunctionDecl &function, llvm::raw_ostream &out);

private:
  const clang::FunctionDecl &function_;
};

/// The coroutines in the files that `options` selects, in source order.
std::vector<Coroutine> findCoroutines(clang::ASTContext &context, const Source &source,
                                      const Options &options);

/// Each `operator co_await` in those files.
std::vector<TokenRange> findAwaitOperators(const Source &source, const Options &options);

} // namespace decoro

#endif
