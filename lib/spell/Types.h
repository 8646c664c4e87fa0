//===- Types.h - Naming a type that the user did not write ----------------===//
//
// The frame struct comes before the body, so a field needs a type that can be named there, by any
// compiler and with any standard library. The speller gives up whenever that is in doubt, and the
// slot is then added late instead.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_SPELL_TYPES_H
#define DECORO_SPELL_TYPES_H

#include "machine/Terms.h"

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

class TypeSpeller {
public:
  /// `localNames` are declared somewhere in the body.
  TypeSpeller(const clang::FunctionDecl &coroutine, const llvm::StringSet<> &localNames)
      : coroutine_(coroutine), context_(coroutine.getASTContext()), localNames_(localNames) {}

  std::optional<Code> spell(clang::QualType type) const;
  /// The qualified name of a type, variable, function or enumerator.
  std::optional<Code> spell(const clang::NamedDecl &decl) const;

  /// What goes before its unqualified name: `std::`, `::`, or nothing.
  std::optional<Code> spellScope(const clang::NamedDecl &decl) const;
  /// The qualified name of its template.
  std::optional<Code> spellTemplateOf(const clang::NamedDecl &specialization) const;
  std::optional<Code> spell(const clang::TemplateArgument &argument) const;

  /// A speller for use inside the body of `instance`, where local classes have names, and so have
  /// the arguments of the templates if `useParameters` is set. It is for types that have to be
  /// written somehow, so it also takes names that another library may not have.
  TypeSpeller inside(clang::Sema &sema, const clang::FunctionDecl &instance, bool useParameters,
                     bool mayUseReserved = false) const;

  /// A type or a number that the template has a name for.
  struct Binding {
    std::string name;
    clang::TemplateArgument value;
  };
  std::vector<Binding> bindingsOf(clang::Sema &sema, const clang::FunctionDecl &instance) const;
  /// For each instance, a constant expression that is true in it. Two of them are the same, or are
  /// never both true. Empty if there are none.
  std::vector<Code> testsFor(clang::Sema &sema,
                             llvm::ArrayRef<const clang::FunctionDecl *> instances) const;

  bool isTemplateParameter(llvm::StringRef name) const;
  /// Whether `name` might not find the global entity of that name, from inside the coroutine.
  bool isShadowed(llvm::StringRef name, const clang::NamedDecl *meant = nullptr) const;

private:
  std::optional<Code> spellUnqualified(const clang::Type &type) const;
  std::optional<Code> spellPrefix(clang::QualType type) const;
  std::optional<Code> spellFunction(const clang::FunctionProtoType &function) const;
  std::optional<Code>
  spellArguments(const clang::ClassTemplateSpecializationDecl &specialization) const;
  bool appendArgument(const clang::TemplateArgument &argument, Code &list) const;
  std::string standard(llvm::StringRef name) const;
  bool isReachable(const clang::NamedDecl &decl) const;

  const clang::FunctionDecl &coroutine_;
  clang::ASTContext &context_;
  const llvm::StringSet<> &localNames_;
  bool inBody_ = false, mayUseReserved_ = false;
  std::vector<std::pair<clang::QualType, std::string>> aliases_;
};

/// A spelling after which a declarator's operators, or an initialiser, can simply follow.
Code asOneName(const Code &type);
/// Whether the spelling can stand before the brackets of a functional cast.
bool isOneWord(const Code &type);

/// How many of its template arguments come before those that have their defaults.
std::size_t countUndefaulted(const clang::ClassTemplateSpecializationDecl &specialization);

} // namespace decoro

#endif
