#include "driver/Unsupported.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Regex.h"

namespace decoro {
namespace {

namespace tok = clang::tok;

/// The `module` or `import` that starts the first such declaration. Elsewhere they are only names.
std::optional<TokenIndex> firstModuleKeyword(const Source &source) {
  int depth = 0;
  tok::TokenKind previous = tok::semi;
  for (TokenIndex token = 0; token < source.size(); previous = source.kind(token++)) {
    depth += int{source.kind(token) == tok::l_brace} - int{source.kind(token) == tok::r_brace};
    if (depth == 0 && llvm::is_contained({tok::semi, tok::r_brace, tok::kw_export}, previous) &&
        (source.name(token) == "module" || source.name(token) == "import"))
      return token;
  }
  return std::nullopt;
}

bool hasKeyword(const Source &source) {
  return llvm::any_of(llvm::seq(source.size()), [&](TokenIndex token) {
    return llvm::is_contained({tok::kw_co_await, tok::kw_co_yield, tok::kw_co_return},
                              source.kind(token));
  });
}

/// Since version 13, GCC has types of its own for these names. Where Clang knows one at all, it is
/// the C library's alias of a standard type, which would choose other overloads.
bool hasExtendedFloats(const Compiler &compiler) {
  constexpr int firstVersion = 13;
  int version = 0;
  return !compiler.macros.contains("__clang__") &&
         !compiler.valueOf("__GNUC__").getAsInteger(0, version) && version >= firstVersion;
}

std::optional<Unsupported> findExtendedFloat(const Source &source, clang::Sema &sema,
                                             const Compiler &compiler) {
  static const llvm::Regex builtIn("^_Float(32|64|128)x?$");
  static const llvm::Regex standard("^(b?float16|float(32|64|128))_t$");
  const bool failed = sema.getDiagnostics().hasErrorOccurred();
  const bool differs = hasExtendedFloats(compiler) && hasKeyword(source);
  if (!failed && !differs)
    return std::nullopt;
  const auto lacks = [&](const clang::DeclContext *scope, llvm::StringRef name) {
    return !scope || scope->lookup(&sema.Context.Idents.get(name)).empty();
  };
  for (TokenIndex token = 2; token < source.size(); ++token) {
    if (source.kind(token) != tok::identifier)
      continue;
    const llvm::StringRef name = source.name(token);
    const bool isStandard = source.name(token - 2) == "std" && standard.match(name) &&
                            lacks(sema.getStdNamespace(), name);
    const bool isBuiltIn = name.starts_with("_Float") && builtIn.match(name) &&
                           (differs || lacks(sema.Context.getTranslationUnitDecl(), name));
    if ((isStandard || isBuiltIn) &&
        !sema.getSourceManager().isInSystemHeader(source.location(token)))
      return Unsupported{source.location(token),
                         (isStandard ? "'std::" : "'") + name.str() +
                             "' cannot be in a file with coroutines, because Clang lacks this "
                             "type; use a standard type or '__float128', or move this code to "
                             "another source"};
  }
  return std::nullopt;
}

} // namespace

std::optional<Unsupported> findUnsupported(const Source &source, clang::Sema &sema,
                                           const Compiler &compiler) {
  if (sema.getDiagnostics().hasErrorOccurred() || sema.getCurrentModule() != nullptr)
    if (const std::optional<TokenIndex> keyword = firstModuleKeyword(source))
      return Unsupported{source.location(*keyword),
                         "C++20 modules cannot be lowered; move the coroutines to a file that uses "
                         "only #include"};
  return findExtendedFloat(source, sema, compiler);
}

} // namespace decoro
