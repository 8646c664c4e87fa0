//===- CommonType.h - One spelling for a type in every instantiation ------===//
//
//   std::pair<int, int> where T is int, and std::pair<int, char> where T is char:
//   std::pair<int, T>
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_COMMONTYPE_H
#define DECORO_LOWER_COMMONTYPE_H

#include "lower/Context.h"

namespace decoro {

struct TypeIn {
  clang::QualType type;
  const clang::FunctionDecl *instance;
};

/// A spelling, valid inside the body, that gives each instance its type.
std::optional<std::string> spellForAll(llvm::ArrayRef<TypeIn> all, const Context &context);

/// The same where nothing else will do. It may use the library's reserved names, or choose by the
/// template's arguments.
std::optional<std::string> spellAtAnyCost(llvm::ArrayRef<TypeIn> all, const Context &context);

/// A spelling after which a declarator's operators, or an initialiser, can simply follow.
std::string asOneName(const std::string &type, const Context &context);

} // namespace decoro

#endif
