//===- Frontend.h - Where Clang 19 and 22 are set up differently ------------------------------===//
#ifndef DECORO_COMPAT_FRONTEND_H
#define DECORO_COMPAT_FRONTEND_H

#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace decoro {

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

#if CLANG_VERSION_MAJOR >= 22

inline std::unique_ptr<clang::CompilerInstance>
createCompiler(const clang::CompilerInvocation &invocation) {
  return std::make_unique<clang::CompilerInstance>(
      std::make_shared<clang::CompilerInvocation>(invocation));
}

/// `consumer` stays the caller's.
inline void connect(clang::CompilerInstance &compiler, FileSystem files,
                    clang::DiagnosticConsumer &consumer) {
  compiler.createVirtualFileSystem(std::move(files));
  compiler.createDiagnostics(&consumer, /*ShouldOwnClient=*/false);
}

/// The options as a diagnostic printer's constructor takes them.
inline clang::DiagnosticOptions &forPrinter(clang::DiagnosticOptions &options) { return options; }

/// With no `consumer`, it prints. `options` must outlive it.
inline auto createDiagnostics(clang::DiagnosticOptions &options,
                              clang::DiagnosticConsumer *consumer) {
  return clang::CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), options,
                                                    consumer, consumer == nullptr);
}

inline bool isWarning(const clang::DiagnosticIDs &ids, unsigned id) {
  return ids.isWarningOrExtension(id);
}

/// Reports what is wrong with `options`.
inline void checkTarget(clang::DiagnosticsEngine &diagnostics, clang::TargetOptions options) {
  const llvm::IntrusiveRefCntPtr target(clang::TargetInfo::CreateTargetInfo(diagnostics, options));
}

#else

inline std::unique_ptr<clang::CompilerInstance>
createCompiler(const clang::CompilerInvocation &invocation) {
  auto compiler = std::make_unique<clang::CompilerInstance>();
  compiler->setInvocation(std::make_shared<clang::CompilerInvocation>(invocation));
  return compiler;
}

inline void connect(clang::CompilerInstance &compiler, FileSystem files,
                    clang::DiagnosticConsumer &consumer) {
  compiler.createDiagnostics(&consumer, /*ShouldOwnClient=*/false);
  compiler.createFileManager(clang::createVFSFromCompilerInvocation(
      compiler.getInvocation(), compiler.getDiagnostics(), std::move(files)));
}

inline clang::DiagnosticOptions *forPrinter(clang::DiagnosticOptions &options) { return &options; }

inline auto createDiagnostics(clang::DiagnosticOptions &options,
                              clang::DiagnosticConsumer *consumer) {
  const auto counted = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>(options);
  return clang::CompilerInstance::createDiagnostics(counted.get(), consumer, consumer == nullptr);
}

inline bool isWarning(const clang::DiagnosticIDs & /*ids*/, unsigned id) {
  return clang::DiagnosticIDs::isBuiltinWarningOrExtension(id);
}

inline void checkTarget(clang::DiagnosticsEngine &diagnostics, clang::TargetOptions options) {
  const llvm::IntrusiveRefCntPtr target(clang::TargetInfo::CreateTargetInfo(
      diagnostics, std::make_shared<clang::TargetOptions>(std::move(options))));
}

#endif

} // namespace decoro

#endif
