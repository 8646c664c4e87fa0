//===- CommonType.h - One spelling for a type in every instantiation ------===//
//
//   std::pair<int, int> where T is int, and std::pair<int, char> where T is char:
//   std::pair<int, T>
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_SPELL_COMMONTYPE_H
#define DECORO_SPELL_COMMONTYPE_H

#include "spell/Site.h"

namespace decoro {

struct TypeIn {
  clang::QualType type;
  const clang::FunctionDecl *instance;
};

/// One piece of code for each test that tells instances apart, in the order of their first coming.
struct CodeTable : std::vector<std::pair<Code, Code>> {
  /// Adds the row if its test is new. Returns false if that has other code already.
  bool agrees(const Code &test, const Code &code) {
    const auto row = llvm::find_if(*this, [&](const auto &each) { return each.first == test; });
    return (row == end() ? emplace_back(test, code) : *row).second == code;
  }
};

/// A spelling, valid inside the body, that gives each instance its type.
std::optional<Code> spellForAll(llvm::ArrayRef<TypeIn> all, const Site &site);

/// The same where nothing else will do. It may use the library's reserved names, or choose by the
/// template's arguments.
std::optional<Code> spellAtAnyCost(llvm::ArrayRef<TypeIn> all, const Site &site);

} // namespace decoro

#endif
