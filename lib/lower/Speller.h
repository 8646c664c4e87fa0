//===- Speller.h - Naming a type that the user did not write --------------===//
//
// The frame struct comes before the body, so a field needs a type that can be named there, by any
// compiler and with any standard library. The speller gives up whenever that is in doubt, and the
// slot is then added late instead.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_SPELLER_H
#define DECORO_LOWER_SPELLER_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSet.h"

#include <optional>
#include <string>
#include <vector>

namespace clang {
class Sema;
} // namespace clang

namespace decoro {

class Speller {
public:
  /// `localNames` are declared somewhere in the body.
  Speller(const clang::FunctionDecl &coroutine, const llvm::StringSet<> &localNames)
      : coroutine_(coroutine), context_(coroutine.getASTContext()), localNames_(localNames) {}

  std::optional<std::string> spell(clang::QualType type) const;
  /// The qualified name of a type, variable, function or enumerator.
  std::optional<std::string> spell(const clang::NamedDecl &decl) const;

  /// A speller for use inside the body of `instance`, where local classes have names, and so have
  /// the arguments of the templates if `useParameters` is set.
  Speller inside(clang::Sema &sema, const clang::FunctionDecl &instance, bool useParameters) const;

  /// A constant expression that is true where the template's type arguments are those of
  /// `instance`.
  std::optional<std::string> testFor(clang::Sema &sema, const clang::FunctionDecl &instance) const;

  bool isTemplateParameter(llvm::StringRef name) const;
  /// Whether `name` might not find the global entity of that name, from inside the coroutine.
  bool isShadowed(llvm::StringRef name) const;

private:
  using Bindings = std::vector<std::pair<clang::QualType, std::string>>;
  Bindings typeParametersOf(clang::Sema &sema, const clang::FunctionDecl &instance) const;
  std::optional<std::string> spellUnqualified(const clang::Type &type) const;
  std::optional<std::string> spellPrefix(clang::QualType type) const;
  std::optional<std::string> spellFunction(const clang::FunctionProtoType &function) const;
  std::optional<std::string> spellScope(const clang::NamedDecl &decl) const;
  std::optional<std::string>
  spellArguments(const clang::ClassTemplateSpecializationDecl &specialization) const;
  bool appendArgument(const clang::TemplateArgument &argument, std::string &list) const;
  std::string standard(llvm::StringRef name) const;
  bool isReachable(const clang::NamedDecl &decl) const;

  const clang::FunctionDecl &coroutine_;
  clang::ASTContext &context_;
  const llvm::StringSet<> &localNames_;
  bool inBody_ = false;
  Bindings aliases_;
};

} // namespace decoro

#endif
