#include "driver/Identity.h"

#include "driver/Installation.h"
#include "driver/Probes.h"
#include "driver/System.h"
#include "source/RawTokens.h"

#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace decoro {
namespace {

/// The building compiler's definitions wait under names that start with this.
constexpr llvm::StringLiteral standInPrefix = "__decoro_real_";

/// The runtime's flags define the first for every compiler. The query is never about CUDA.
bool isAlikeInBothViews(StringRef name) {
  return name == "__cpp_impl_coroutine" || name.starts_with("__CUDA") ||
         name.starts_with(standInPrefix);
}

/// `BOOST` for `BOOST_GCC`, and `cpp` for `__cpp_lib_ranges`.
StringRef familyOf(StringRef name) { return name.ltrim('_').split('_').first; }

std::string withoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

} // namespace

class Identity::Switch : public PPCallbacks {
public:
  Switch(Identity &identity, Preprocessor &preprocessor)
      : identity_(identity), compiler_(identity.job_.compiler), pass_(identity.pass_),
        preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()) {}

  void FileChanged(SourceLocation location, FileChangeReason /*reason*/,
                   SrcMgr::CharacteristicKind kind, FileID /*previous*/) override {
    // The main file is entered once before the predefined macros are read.
    const FileID file = sources_.getFileID(location);
    if (!sources_.getFileEntryForID(file) || !standIn("__VERSION__"))
      return;
    if (!std::exchange(isReady_, true))
      findDifferences();
    const bool isInView = !SrcMgr::isSystem(kind) || isLibraryInView(file);
    if (std::exchange(pass_.isInView, isInView) != isInView)
      for (auto &[name, hidden] : hidden_)
        hidden = define(name, hidden, location);
  }

  void InclusionDirective(SourceLocation hash, const Token &, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    for (const std::string &corrected : identity_.corrected_) {
      const auto macro = identity_.library_->find(corrected);
      if (macro == identity_.library_->end() ||
          macro->second.header != llvm::sys::path::filename(name))
        continue;
      IdentifierInfo *identifier = preprocessor_.getIdentifierInfo(corrected);
      if (pass_.isInView)
        define(identifier, standIn(corrected), hash);
      else
        hidden_[identifier] = standIn(corrected);
    }
  }

  void MacroDefined(const Token &name, const MacroDirective *directive) override {
    if (isReady_ && sources_.isInSystemHeader(name.getLocation()))
      library_[name.getIdentifierInfo()] = directive->getMacroInfo();
  }

  void MacroUndefined(const Token &name, const MacroDefinition &, const MacroDirective *) override {
    if (sources_.isInSystemHeader(name.getLocation()))
      library_.erase(name.getIdentifierInfo());
  }

  void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange range,
                    const MacroArgs *arguments) override {
    if (!pass_.isInView)
      return;
    const StringRef word = name.getIdentifierInfo()->getName();
    if (probes_.contains(definition.getMacroInfo()))
      answerProbe(word, range, arguments, *definition.getMacroInfo(), compiler_, preprocessor_);
    else if (preprocessor_.isParsingIfOrElifDirective())
      pass_.tested[word.str()] = true;
  }

  void If(SourceLocation location, SourceRange, ConditionValueKind) override { note(location); }
  void Elif(SourceLocation location, SourceRange, ConditionValueKind value,
            SourceLocation) override {
    if (value != CVK_NotEvaluated)
      note(location);
  }
  void Ifdef(SourceLocation location, const Token &, const MacroDefinition &) override {
    note(location);
  }
  void Ifndef(SourceLocation location, const Token &, const MacroDefinition &) override {
    note(location);
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef; // For those that are not evaluated.
  void Elifdef(SourceLocation location, const Token &, const MacroDefinition &) override {
    note(location);
  }
  void Elifndef(SourceLocation location, const Token &, const MacroDefinition &) override {
    note(location);
  }

  void EndOfMainFile() override {
    llvm::StringSet<> families;
    for (const auto &[name, macro] : library_) {
      families.insert(familyOf(name->getName()));
      if (pass_.tested.contains(name->getName()))
        pass_.library.emplace(name->getName(), textOf(*macro));
    }
    std::erase_if(pass_.tested, [&](const auto &test) {
      return compiler_.macros.contains(test.first) || isAlikeInBothViews(test.first);
    });
    pass_.testedLibrary = llvm::any_of(
        pass_.tested, [&](const auto &test) { return families.contains(familyOf(test.first)); });
  }

private:
  MacroInfo *standIn(StringRef name) {
    return preprocessor_.getMacroInfo(
        preprocessor_.getIdentifierInfo((standInPrefix + name).str()));
  }

  /// Gives `name` the meaning `macro`, or none, and returns the one that it had.
  MacroInfo *define(IdentifierInfo *name, MacroInfo *macro, SourceLocation location) {
    MacroInfo *old = preprocessor_.getMacroInfo(name);
    if (macro)
      preprocessor_.appendDefMacroDirective(name, macro, location);
    else if (old)
      preprocessor_.appendMacroDirective(
          name,
          std::construct_at(
              preprocessor_.getPreprocessorAllocator().Allocate<UndefMacroDirective>(), location));
    return old;
  }

  void findDifferences() {
    std::set<StringRef> names;
    for (const auto &macro : preprocessor_.macros())
      names.insert(macro.first->getName());
    for (const std::string &name : llvm::make_first_range(compiler_.macros))
      names.insert(name);
    // The command line has the last word in both views.
    for (const auto &flag : preprocessor_.getPreprocessorOpts().Macros)
      names.erase(StringRef(flag.first).take_until([](char c) { return c == '=' || c == '('; }));
    // Each stays undefined until its header is included.
    for (const std::string &name : identity_.corrected_) {
      names.erase(name);
      hidden_.try_emplace(preprocessor_.getIdentifierInfo(name), nullptr);
    }

    for (const StringRef name : names) {
      IdentifierInfo *identifier = preprocessor_.getIdentifierInfo(name);
      const MacroInfo *ours = preprocessor_.getMacroInfo(identifier);
      MacroInfo *theirs = standIn(name);
      if (ours && ours->isBuiltinMacro()) {
        const bool isShared = !llvm::is_contained(Compiler::optionalBuiltins, name) ||
                              (!isProbe(name) && llvm::is_contained(compiler_.builtins, name));
        if (isShared)
          continue;
        probes_.insert(theirs);
      }
      if (!isAlikeInBothViews(name) &&
          !(ours && theirs && ours->isIdenticalTo(*theirs, preprocessor_, /*Syntactically=*/true)))
        hidden_.try_emplace(identifier, theirs);
    }
  }

  bool isLibraryInView(FileID file) {
    if (!identity_.coversLibraries_)
      return false;
    const auto [verdict, isNew] = libraries_.try_emplace(file);
    if (isNew)
      verdict->second = hasCoroutines(file);
    pass_.enteredLibrary |= verdict->second;
    return verdict->second;
  }

  bool hasCoroutines(FileID file) const {
    const StringRef text = sources_.getBufferData(file);
    return text.contains("co_") &&
           !sources_.getFileEntryRefForID(file)->getName().starts_with(runtime_) &&
           llvm::any_of(rawTokens(preprocessor_, {sources_.getLocForStartOfFile(file),
                                                  sources_.getLocForEndOfFile(file)}),
                        isCoroutineKeyword);
  }

  void note(SourceLocation test) {
    if (pass_.isInView)
      for (const StringRef name : namesTestedAt(preprocessor_, test))
        pass_.tested.try_emplace(name.str(), false);
  }

  /// What follows the name, as Compiler has it but for spaces.
  std::string textOf(const MacroInfo &macro) const {
    std::string text;
    for (const IdentifierInfo *parameter : macro.params())
      text += (text.empty() ? "" : ",") +
              (parameter->isStr("__VA_ARGS__") ? "..." : parameter->getName().str());
    if (macro.isFunctionLike())
      text = "(" + text + ")";
    for (const Token &token : macro.tokens())
      text += preprocessor_.getSpelling(token);
    return text;
  }

  const Identity &identity_;
  const Compiler &compiler_;
  Pass &pass_;
  Preprocessor &preprocessor_;
  const SourceManager &sources_;
  const std::string runtime_ = runtimeFolders().front() + "/";
  llvm::MapVector<IdentifierInfo *, MacroInfo *> hidden_; ///< The other view's; null for none.
  llvm::DenseSet<const MacroInfo *> probes_;
  llvm::DenseMap<FileID, bool> libraries_;
  llvm::DenseMap<const IdentifierInfo *, const MacroInfo *> library_;
  bool isReady_ = false;
};

class Identity::Files : public llvm::vfs::ProxyFileSystem {
public:
  Files(const Identity &identity, std::string clangsHeaders)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), identity_(identity),
        clangsHeaders_(std::move(clangsHeaders)) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &path) override {
    if (hides(path.str()))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &path) override {
    if (hides(path.str()))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  bool hides(StringRef path) const {
    const Pass &pass = identity_.pass_;
    return pass.isInView && pass.preprocessor->isParsingIfOrElifDirective() &&
           path.consume_front(clangsHeaders_) && llvm::sys::path::has_extension(path) &&
           llvm::none_of(identity_.job_.compiler.systemFolders, [&](const std::string &folder) {
             return llvm::sys::fs::exists(folder + "/" + path);
           });
  }

  const Identity &identity_;
  std::string clangsHeaders_;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
Identity::fileSystem(const CompilerInvocation &invocation) {
  pass_ = {};
  return llvm::makeIntrusiveRefCnt<Files>(*this, invocation.getHeaderSearchOpts().ResourceDir +
                                                     "/include/");
}

void Identity::attachTo(Preprocessor &preprocessor) {
  pass_.preprocessor = &preprocessor;
  std::string definitions;
  const auto standIn = [&](StringRef name, StringRef definition) {
    definitions += ("#define " + standInPrefix + name + definition + "\n").str();
  };
  for (const auto &[name, definition] : job_.compiler.macros)
    standIn(name, definition);
  for (const std::string &name : job_.compiler.builtins)
    if (isProbe(name) && !job_.compiler.macros.contains(name))
      standIn(name, probeStandIn);
  for (const std::string &name : corrected_)
    if (const auto macro = library_->find(name); macro != library_->end())
      standIn(name, macro->second.definition);
  // They go after Clang's own definitions, and before the command line's.
  std::string predefines = preprocessor.getPredefines();
  predefines.insert(predefines.find("# 1 \"<command line>\""), definitions);
  preprocessor.setPredefines(std::move(predefines));
  preprocessor.addPPCallbacks(std::make_unique<Switch>(*this, preprocessor));
}

bool Identity::learnLibraryMacros() {
  if (!library_) {
    // If the compiler cannot preprocess the input, the build will say so.
    library_ = llvm::expectedToOptional(job_.compiler.libraryMacros(
        job_.command, job_.text.value_or(includeLine(absolutePath(job_.input)))));
    if (!library_)
      return false;
  }
  const std::size_t known = corrected_.size();
  for (const auto &[name, textMatters] : pass_.tested) {
    const auto ours = pass_.library.find(name);
    const auto theirs = library_->find(name);
    const bool weHave = ours != pass_.library.end();
    if (weHave != (theirs != library_->end()) ||
        (weHave && textMatters &&
         withoutSpaces(ours->second) != withoutSpaces(theirs->second.definition)))
      corrected_.insert(name);
  }
  return corrected_.size() > known;
}

bool Identity::revise(bool parsed) {
  if ((pass_.testedLibrary || !parsed) && !job_.language.cuda && learnLibraryMacros())
    return true;
  // A library's headers may not bear two views at once. The output checks its branches anyway.
  if (parsed || !pass_.enteredLibrary)
    return false;
  coversLibraries_ = false;
  corrected_.clear();
  return true;
}

} // namespace decoro
