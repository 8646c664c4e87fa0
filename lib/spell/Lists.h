//===- Lists.h - The type, the length and the members of a list -----------===//
#ifndef DECORO_SPELL_LISTS_H
#define DECORO_SPELL_LISTS_H

#include "spell/Site.h"

namespace decoro {

llvm::SmallVector<clang::UnexpandedParameterPack> packsIn(const clang::Expr &pattern,
                                                          clang::Sema &sema);
/// How many elements a pattern expands to.
Code lengthOf(const clang::Expr &pattern, const Site &site);
Code lengthOfList(const clang::Expr *core, const Site &site);
/// The type of an expression such as `T{...}`, or of the object that a bare list initialises.
Code writtenTypeOf(const clang::Expr *core, const Site &site);

/// One member of an aggregate: how to reach it and what it is in, and what initialises it.
struct Member {
  Code path, owner;
  clang::QualType type;
  /// Null for a base, and for the element of an array.
  const clang::FieldDecl *field;
  bool isElement;
  /// Empty if the list has an element for it.
  Code byDefault;

  bool operator==(const Member &other) const {
    return path == other.path && byDefault == other.byDefault;
  }
};

/// Those of the aggregate at `path`. Nothing if one of them cannot be built by itself.
std::optional<std::vector<Member>> membersOf(const Use &list, const Code &path, Site &site);
/// The array whose elements they are, if each has an initialiser. Otherwise empty.
Code arrayOf(llvm::ArrayRef<Member> members);

} // namespace decoro

#endif
