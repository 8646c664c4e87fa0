#include "driver/Pipeline.h"

#include "assemble/Reliance.h"
#include "compat/Frontend.h"
#include "driver/Branches.h"
#include "driver/Identity.h"
#include "driver/Inputs.h"
#include "driver/Invocation.h"
#include "driver/ParseAction.h"
#include "driver/Rewrite.h"
#include "driver/Unsupported.h"
#include "dump/Dump.h"
#include "explain/Describe.h"
#include "explain/Listing.h"
#include "explain/Measure.h"
#include "warn/Lifetimes.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <optional>

namespace decoro {
namespace {

/// The parser and the passes recurse over the input. Pages that are not used cost nothing.
constexpr unsigned stackSize = 256U << 20U;

/// Where the handler of a crash runs, should the thread's own stack be full.
class SignalStack {
public:
  SignalStack() { use({.ss_sp = bytes_.data(), .ss_flags = 0, .ss_size = bytes_.size()}); }
  SignalStack(const SignalStack &) = delete;
  SignalStack &operator=(const SignalStack &) = delete;
  ~SignalStack() { use({.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0}); }

private:
  static void use(const stack_t &stack) { sigaltstack(&stack, nullptr); }

  static constexpr std::size_t size = 256U << 10U;
  std::vector<char> bytes_ = std::vector<char>(size);
};

/// Clang's warnings are the building compiler's business, also those that are errors by default.
/// -Wno-everything would do, but then each `#pragma GCC diagnostic` copies a map of them all.
void ignoreWarnings(clang::DiagnosticsEngine &diagnostics) {
  diagnostics.setIgnoreAllWarnings(true);
  std::vector<clang::diag::kind> all;
  clang::DiagnosticIDs::getAllDiagnostics(clang::diag::Flavor::WarningOrError, all);
  const clang::DiagnosticIDs &ids = *diagnostics.getDiagnosticIDs();
  for (const clang::diag::kind id : all)
    if (isWarning(ids, id) && ids.isDefaultMappingAsError(id))
      diagnostics.setSeverity(id, clang::diag::Severity::Ignored, {});
}

/// Clang applies -w to its own warnings only. This applies it to decoro's, and to their notes.
/// It also says what to write in place of a suspension in a handler.
class MessagePrinter : public clang::TextDiagnosticPrinter {
public:
  MessagePrinter(llvm::raw_ostream &out, clang::DiagnosticOptions &options)
      : TextDiagnosticPrinter(out, forPrinter(options)), warns_(!options.IgnoreWarnings) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level != clang::DiagnosticsEngine::Note)
      shows_ = warns_ || level != clang::DiagnosticsEngine::Warning;
    if (shows_)
      TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    if (diagnostic.getID() == clang::diag::err_coroutine_within_handler)
      adviseOnHandler(diagnostic);
  }

private:
  static void adviseOnHandler(const clang::Diagnostic &error) {
    auto &diagnostics = const_cast<clang::DiagnosticsEngine &>(*error.getDiags());
    diagnostics.Report(error.getLocation(),
                       diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Note, "%0"))
        << "to fix this, only save the exception in the handler, as in 'failure = "
           "std::current_exception();', and suspend after the 'try' statement, under 'if "
           "(failure)'";
  }

  const bool warns_;
  bool shows_ = true;
};

class LowerAction : public ParseAction {
public:
  /// With `wanted`, it lowers only if the coroutines rely on no other branches than those.
  LowerAction(const Job &job, const Branches *wanted) : job_(job), wanted_(wanted) {}

  std::string messages;
  bool parsed = false;
  Branches branches;   ///< Those of a parse that failed.
  std::string strayed; ///< Where the first conditional is that did not go as wanted.
  Assembly assembly;
  explain::Report report;

private:
  void ExecuteAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    clang::DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    const Source source(compiler.getPreprocessor());
    ParseAction::ExecuteAction();
    if (const auto unsupported = findUnsupported(source, compiler.getSema(), job_.compiler))
      refuse(*unsupported, diagnostics);
    if (diagnostics.hasErrorOccurred()) {
      branches = Branches(source);
      return;
    }
    parsed = true;
    if (!job_.dump.empty()) {
      assembly.text = printDump(job_.dump, compiler.getSema(), source, job_.options);
      return;
    }
    const Rewrite result = rewrite(compiler.getSema(), source, job_.options);
    if (diagnostics.hasErrorOccurred())
      return;
    warnOfLifetimes(compiler.getASTContext(), result.coroutines, job_.options);
    const Outline outline = outlineOf(compiler.getASTContext(), source, result.coroutines);
    if (wanted_)
      if (const Conditional *other = wanted_->firstOther(
              source, relianceOf(source, result.edits, outline, job_.options).conditionals))
        strayed = other->tests.front().printToString(compiler.getSourceManager());
    const std::vector<std::string> headers(result.runtimeHeaders.begin(),
                                           result.runtimeHeaders.end());
    // What is explained is parsed again, in the input's place.
    const bool isInPlace = job_.view || job_.keepsIncludes;
    assembly = assemble(source, result.edits, outline, job_.options,
                        isInPlace ? job_.input : job_.output, headers);
    if (diagnostics.hasErrorOccurred())
      return;
    if (llvm::Error error = job_.view ? describe(result, outline, source) : format(result))
      diagnostics.Report(diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
          << toString(std::move(error));
  }

  llvm::Error format(const Rewrite &result) {
    if (!job_.options.annotate)
      return llvm::Error::success();
    return explain::formatListing(assembly, result.machines, job_.input).moveInto(assembly.text);
  }

  llvm::Error describe(const Rewrite &result, const Outline &outline, const Source &source) {
    Options plain = job_.options;
    plain.lineDirectives = false;
    clang::DiagnosticsEngine &diagnostics = getCompilerInstance().getDiagnostics();
    diagnostics.setSuppressAllDiagnostics(true); // The first assembly has given them.
    const Assembly shown = assemble(source, result.edits, outline, plain, job_.input, {});
    diagnostics.setSuppressAllDiagnostics(false);
    return explain::describe(result.coroutines, result.machines, source, job_.picked, shown,
                             assembly)
        .moveInto(report);
  }

  void refuse(const Unsupported &unsupported, clang::DiagnosticsEngine &diagnostics) {
    messages.clear();
    diagnostics.Reset(/*soft=*/true);
    diagnostics.getClient()->clear();
    diagnostics.Report(unsupported.location,
                       diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
        << unsupported.message;
  }

  const Job &job_;
  const Branches *wanted_;
};

class MeasureAction : public ParseAction {
public:
  explicit MeasureAction(explain::Report &report) : report_(report) {}

private:
  void ExecuteAction() override {
    ParseAction::ExecuteAction();
    if (!getCompilerInstance().getDiagnostics().hasErrorOccurred())
      explain::measure(report_, getCompilerInstance().getASTContext());
  }

  explain::Report &report_;
};

class ScanAction : public clang::PreprocessorFrontendAction {
public:
  explicit ScanAction(const Job &job) : job_(job) {}

  Keyword keyword = Keyword::Absent;

private:
  void ExecuteAction() override {
    clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    const clang::SourceManager &sources = preprocessor.getSourceManager();
    preprocessor.IgnorePragmas();
    preprocessor.EnterMainSourceFile();
    clang::Token token{};
    while (token.isNot(clang::tok::eof) && keyword == Keyword::Absent) {
      preprocessor.Lex(token);
      if (token.isOneOf(clang::tok::kw_co_await, clang::tok::kw_co_yield,
                        clang::tok::kw_co_return) &&
          (!job_.keepsIncludes ||
           sources.isWrittenInMainFile(sources.getExpansionLoc(token.getLocation()))))
        keyword = Keyword::Present;
    }
  }

  const Job &job_;
};

/// Lists the files that are read, and takes on the identity before the first of them.
class Observer : public clang::DependencyCollector {
public:
  Observer(const Job &job, Identity *identity) : job_(job), identity_(identity) {}

private:
  bool needSystemDependencies() override {
    // As the compiler's own rules have them.
    const bool isAskedByVariable = job_.depfile.empty() && !job_.command.find("-MD") &&
                                   llvm::sys::Process::GetEnv("DEPENDENCIES_OUTPUT");
    return !job_.command.find("-MMD") && !isAskedByVariable;
  }

  void attachToPreprocessor(clang::Preprocessor &preprocessor) override {
    DependencyCollector::attachToPreprocessor(preprocessor);
    if (job_.command.asksForConcepts())
      enableConcepts(preprocessor);
    if (identity_)
      identity_->attachTo(preprocessor);
  }

  const Job &job_;
  Identity *identity_;
};

struct Pass {
  bool succeeded = false;
  Words files;
};

/// With no `identity`, all files see Clang.
Pass runPass(const Job &job, const clang::CompilerInvocation &invocation, Identity *identity,
             clang::FrontendAction &action, llvm::raw_ostream &messages) {
  Pass pass;
  const auto owned = createCompiler(invocation);
  clang::CompilerInstance &compiler = *owned;
  messages.enable_colors(compiler.getDiagnosticOpts().ShowColors);
  MessagePrinter printer(messages, compiler.getDiagnosticOpts());
  connect(
      compiler,
      inputsOf(job, identity ? identity->fileSystem(invocation) : llvm::vfs::getRealFileSystem()),
      printer);
  ignoreWarnings(compiler.getDiagnostics());
  compiler.setVerboseOutputStream(messages);
  const auto observer = std::make_shared<Observer>(job, identity);
  compiler.addDependencyCollector(observer);
  llvm::thread(std::optional(stackSize), [&] {
    const SignalStack forOverflows;
    pass.succeeded = compiler.ExecuteAction(action);
  }).join();
  pass.files = observer->getDependencies();
  std::erase(pass.files, standardInput);
  return pass;
}

/// Parses the lowered text for the layout of its frames, and puts the explanation in its place.
bool explainAs(const Job &job, clang::CompilerInvocation invocation, Identity *identity,
               LowerAction &lowered) {
  clang::PreprocessorOptions &options = invocation.getPreprocessorOpts();
  for (const std::string &header : std::exchange(lowered.assembly.absorbedIncludes, {}))
    std::erase(options.Includes, header);
  const auto text = llvm::MemoryBuffer::getMemBuffer(lowered.assembly.text, job.input);
  options.addRemappedFile(job.input, text.get());
  options.RetainRemappedFileBuffers = true;
  MeasureAction action(lowered.report);
  if (!lowered.report.coroutines.empty() &&
      !runPass(job, invocation, identity, action, llvm::errs()).succeeded) {
    fail(Failed, "Clang does not accept the lowered text, so its frames cannot be measured");
    return false;
  }
  lowered.report.trace = job.trace;
  lowered.assembly.text = explain::render(lowered.report, *job.view);
  return true;
}

struct Attempt {
  std::unique_ptr<LowerAction> action;
  Pass pass;
};

Attempt attempt(const Job &job, const clang::CompilerInvocation &invocation, Identity *identity,
                const Branches *wanted = nullptr) {
  auto action = std::make_unique<LowerAction>(job, wanted);
  llvm::raw_string_ostream messages(action->messages);
  Pass pass = runPass(job, invocation, identity, *action, messages);
  return {std::move(action), std::move(pass)};
}

Outcome refuseBranch(const Job &job, const std::string &errors, const std::string &conditional) {
  const llvm::StringRef name = llvm::sys::path::filename(job.command.program.back());
  llvm::errs() << errors;
  llvm::WithColor::note(llvm::errs(), conditional)
      << "Clang cannot parse the file as '" << name
      << "' sees it, and a coroutine relies on this conditional, on which the two disagree\n";
  llvm::WithColor::note(llvm::errs(), conditional)
      << "to fix this, move what only '" << name
      << "' accepts to a source with no coroutines, or to a header in an -isystem folder\n";
  return {Failed};
}

Outcome lowerWith(const Job &job, const clang::CompilerInvocation &invocation, Identity *identity) {
  Attempt last = attempt(job, invocation, identity);
  while (identity && identity->revise(last.action->parsed))
    last = attempt(job, invocation, identity);
  // What is written for GCC alone may be beyond Clang, which the code then has another branch for.
  // That will do if no coroutine can tell the difference.
  if (identity && !last.action->parsed)
    if (Attempt asClang = attempt(job, invocation, nullptr, &last.action->branches);
        asClang.action->parsed) {
      if (!asClang.action->strayed.empty())
        return refuseBranch(job, last.action->messages, asClang.action->strayed);
      last = std::move(asClang);
      identity = nullptr;
    }
  LowerAction &action = *last.action;
  llvm::errs() << action.messages;
  if (!action.parsed && job.command.find("-fpermissive"))
    llvm::WithColor::note(llvm::errs(), "decoro")
        << "-fpermissive does not reach a file with coroutines, which Clang must accept; to fix "
           "this, mend the code or move it to a source with no coroutines\n";
  const bool succeeded =
      last.pass.succeeded && (!job.view || explainAs(job, invocation, identity, action));
  return {succeeded ? Done : Failed, std::move(action.assembly), std::move(last.pass.files)};
}

std::unique_ptr<Identity> identityFor(const Job &job) {
  return job.compiler.isKnown() ? std::make_unique<Identity>(job) : nullptr;
}

} // namespace

Outcome lower(Job job) {
  job.options.knowsCompiler = job.compiler.isKnown();
  if (llvm::Error error = checkCharset(job.command))
    return {fail(WrongCall, std::move(error))};
  const auto invocation = invocationFor(job, Report::Errors);
  if (!invocation)
    return {WrongCall};
  if (!invocation->getLangOpts().CPlusPlus17 && scan(job).keyword == Keyword::Present)
    return {fail(Failed, "'" + job.input + "' has coroutines, which need -std=c++17 or later")};
  Outcome outcome = lowerWith(job, *invocation, identityFor(job).get());
  std::string &text = outcome.assembly.text;
  if (outcome.status == Done && !job.view)
    outcome.status = fail(Failed, inInputCharset(job.command, text).moveInto(text));
  return outcome;
}

Scan scan(const Job &job) {
  const auto invocation = invocationFor(job, Report::Nothing);
  if (!invocation)
    return {};
  ScanAction action(job);
  Pass pass = runPass(job, *invocation, identityFor(job).get(), action, llvm::nulls());
  const bool isSure = pass.succeeded || action.keyword == Keyword::Present;
  return {isSure ? action.keyword : Keyword::Unknown, std::move(pass.files)};
}

} // namespace decoro
