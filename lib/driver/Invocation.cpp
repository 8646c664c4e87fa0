#include "driver/Invocation.h"

#include "compat/Frontend.h"
#include "driver/Installation.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

namespace decoro {
namespace {

Words leadingFlags(const Job &job) {
  Words flags{clangPath(), job.command.isNvcc() ? "-std=c++17" : "-std=c++20"};
  llvm::append_range(flags, runtimeFlags());
  llvm::append_range(flags, job.compiler.clangFlags());
  const llvm::StringRef bin =
      job.command.isNvcc() ? llvm::sys::path::parent_path(job.command.program.back()) : "";
  if (!bin.empty() && llvm::sys::fs::exists(bin + "/../include/cuda.h"))
    flags.push_back(("--cuda-path=" + llvm::sys::path::parent_path(bin)).str());
  return flags;
}

Words trailingFlags(const Job &job) {
  // For "native" processors Clang's driver runs a tool, which no flag may choose.
  const std::string tool = (llvm::sys::path::parent_path(clangPath()) + "/offload-arch").str();
  Words flags{"--amdgpu-arch-tool=" + tool, "--nvptx-arch-tool=" + tool, "-Xclang", "-fcoroutines",
              "-x"};
  // The host's pass sees the bodies of device functions as well.
  if (job.language.cuda)
    flags.insert(flags.end(), {"cuda", "--cuda-host-only", "-nocudalib"});
  else
    flags.emplace_back(job.language.header ? "c++-header" : "c++");
  flags.push_back(job.input);
  return flags;
}

/// Without it, the parse would read other code than the compiler does.
bool isEssential(const Argument &argument) {
  return llvm::is_contained({"-std=", "-stdlib=", "--target=", "-target", "-I-"}, argument.name);
}

std::unique_ptr<clang::CompilerInvocation> create(const Job &job, const Words &flags,
                                                  clang::DiagnosticConsumer *consumer) {
  Words words = leadingFlags(job);
  llvm::append_range(words, flags);
  llvm::append_range(words, trailingFlags(job));
  clang::DiagnosticOptions options;
  options.IgnoreWarnings = true;
  clang::CreateInvocationOptions how;
  how.Diags = createDiagnostics(options, consumer);
  std::unique_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(
      llvm::map_to_vector(words, [](const std::string &word) { return word.c_str(); }), how);
  if (!invocation)
    return nullptr;
  // A processor's name is checked only now.
  checkTarget(*how.Diags, invocation->getTargetOpts());
  return how.Diags->hasErrorOccurred() ? nullptr : std::move(invocation);
}

} // namespace

std::unique_ptr<clang::CompilerInvocation> invocationFor(const Job &job, Report report) {
  Words all;
  for (const Argument &argument : job.command.arguments)
    if (argument.affectsParse)
      llvm::append_range(all, argument.words);
  clang::IgnoringDiagConsumer silence;
  std::unique_ptr<clang::CompilerInvocation> invocation = create(job, all, &silence);
  if (!invocation) {
    Words accepted;
    for (const Argument &argument : job.command.arguments) {
      if (!argument.affectsParse)
        continue;
      Words longer = accepted;
      llvm::append_range(longer, argument.words);
      if ((isEssential(argument) && !job.command.isNvcc()) || create(job, longer, &silence))
        accepted = std::move(longer);
    }
    invocation = create(job, accepted, report == Report::Errors ? nullptr : &silence);
  }
  if (!invocation)
    return nullptr;
  invocation->getDependencyOutputOpts() = {};
  // Plugins are the building compiler's to load.
  invocation->getFrontendOpts().Plugins.clear();
  invocation->getFrontendOpts().AddPluginActions.clear();
  invocation->getCodeGenOpts().PassPlugins.clear();
  return invocation;
}

} // namespace decoro
