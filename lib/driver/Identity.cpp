#include "driver/Identity.h"

#include "clang/Lex/Preprocessor.h"

namespace decoro {
namespace {

constexpr std::array<llvm::StringLiteral, 11> identityMacros{"__GNUC__",
                                                             "__GNUC_MINOR__",
                                                             "__GNUC_PATCHLEVEL__",
                                                             "__GNUG__",
                                                             "__VERSION__",
                                                             "__llvm__",
                                                             "__clang__",
                                                             "__clang_major__",
                                                             "__clang_minor__",
                                                             "__clang_patchlevel__",
                                                             "__clang_version__"};

/// The building compiler's definitions wait under these names.
std::string standIn(llvm::StringRef name) { return ("__decoro_real" + name).str(); }

class IdentitySwitch : public clang::PPCallbacks {
public:
  explicit IdentitySwitch(clang::Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void FileChanged(clang::SourceLocation location, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    // The main file is entered once before the predefined macros are read.
    if (definition(standIn("__VERSION__")) == nullptr)
      return;
    if (hidden_.empty())
      for (const llvm::StringRef name : identityMacros)
        hidden_.push_back(definition(standIn(name)));
    const bool inUserCode = !clang::SrcMgr::isSystem(kind);
    if (std::exchange(inUserCode_, inUserCode) != inUserCode)
      swapDefinitions(location);
  }

private:
  clang::MacroInfo *definition(llvm::StringRef name) {
    return preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
  }

  void swapDefinitions(clang::SourceLocation location) {
    for (auto [name, hidden] : llvm::zip(identityMacros, hidden_)) {
      clang::IdentifierInfo *identifier = preprocessor_.getIdentifierInfo(name);
      if (clang::MacroInfo *shown = std::exchange(hidden, definition(name)))
        preprocessor_.appendDefMacroDirective(identifier, shown, location);
      else if (hidden != nullptr)
        preprocessor_.appendMacroDirective(
            identifier,
            std::construct_at(
                preprocessor_.getPreprocessorAllocator().Allocate<clang::UndefMacroDirective>(),
                location));
    }
  }

  clang::Preprocessor &preprocessor_;
  std::vector<clang::MacroInfo *> hidden_; ///< The other compiler's; null where it has none.
  bool inUserCode_ = false;
};

} // namespace

void assumeIdentity(clang::Preprocessor &preprocessor, const Compiler &compiler) {
  std::string definitions;
  for (const llvm::StringRef name : identityMacros)
    if (const auto macro = compiler.macros.find(name); macro != compiler.macros.end())
      definitions += "#define " + standIn(name) + " " + macro->second + "\n";
  // They go after Clang's own definitions, and before the command line's.
  std::string predefines = preprocessor.getPredefines();
  predefines.insert(predefines.find("# 1 \"<command line>\""), definitions);
  preprocessor.setPredefines(std::move(predefines));
  preprocessor.addPPCallbacks(std::make_unique<IdentitySwitch>(preprocessor));
}

} // namespace decoro
