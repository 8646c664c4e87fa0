#include "driver/Pipeline.h"

#include "assemble/Assemble.h"
#include "driver/Installation.h"
#include "driver/Messages.h"
#include "emit/Rewrite.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/thread.h"

#include <optional>

namespace decoro {
namespace {

/// The parser and the passes recurse over the input. Pages that are not used cost nothing.
constexpr unsigned stackSize = 256U << 20U;

class LowerAction : public clang::ASTFrontendAction {
public:
  explicit LowerAction(const Job &job) : job_(job) {}

  std::optional<Assembly> assembly;

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance & /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    const Source source(compiler.getPreprocessor());
    ASTFrontendAction::ExecuteAction();
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;
    const Rewrite result = rewrite(compiler.getSema(), source, job_.options);
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;
    assembly = assemble(source, result.edits, job_.options, job_.output);
  }

  const Job &job_;
};

std::shared_ptr<clang::CompilerInvocation> invocationFor(const Job &job) {
  std::vector<std::string> words{clangPath(), "-std=c++20"};
  llvm::append_range(words, job.flags);
  llvm::append_range(words, runtimeFlags());
  words.insert(words.end(), {"-Xclang", "-fcoroutines", "-Wno-everything", "-x",
                             job.options.header ? "c++-header" : "c++", job.input});
  return clang::createInvocation(
      llvm::map_to_vector(words, [](const std::string &word) { return word.c_str(); }));
}

} // namespace

Status run(const Job &job) {
  if (!job.directory.empty())
    if (const std::error_code error = llvm::sys::fs::set_current_path(job.directory))
      return fail(Failed, "cannot enter '" + job.directory + "': " + error.message());
  const auto invocation = invocationFor(job);
  if (!invocation)
    return WrongCall;
  clang::CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics();
  LowerAction action(job);
  bool parsed = false;
  llvm::thread(std::optional(stackSize), [&] { parsed = compiler.ExecuteAction(action); }).join();
  if (!parsed || !action.assembly)
    return Failed;
  if (llvm::Error error =
          llvm::writeToOutput(job.output.empty() ? "-" : job.output, [&](llvm::raw_ostream &out) {
            out << action.assembly->text;
            return llvm::Error::success();
          }))
    return fail(Failed, "cannot write " + toString(std::move(error)));
  return Done;
}

} // namespace decoro
