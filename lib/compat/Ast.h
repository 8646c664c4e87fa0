//===- Ast.h - Where the ASTs of Clang 19 and 22 differ ---------------------------------------===//
#ifndef DECORO_COMPAT_AST_H
#define DECORO_COMPAT_AST_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/Version.h"

namespace decoro {

inline bool isPointerOrReference(clang::QualType type) {
  return type->isPointerType() || type->isReferenceType();
}

#if CLANG_VERSION_MAJOR >= 22

inline clang::QualType typeOfTag(const clang::TagDecl &tag) {
  return tag.getASTContext().getCanonicalTagType(&tag);
}

/// The `Base` of `object.Base::member`.
inline const clang::CXXRecordDecl *qualifyingClass(const clang::MemberExpr &member) {
  return member.getQualifier().getAsRecordDecl();
}

inline const clang::TypedefNameDecl *aliasOf(clang::TypedefTypeLoc type) { return type.getDecl(); }

/// With each pack among them expanded.
inline auto bindingsOf(const clang::DecompositionDecl &decl) { return decl.flat_bindings(); }

/// Whether `type` is what `sizeof` gives, and knows that it is.
inline bool isTypeOfSize(const clang::Type &type) {
  const auto *predefined = llvm::dyn_cast<clang::PredefinedSugarType>(&type);
  return predefined && predefined->getKind() == clang::PredefinedSugarType::Kind::SizeT;
}

inline bool isSameArgument(const clang::ASTContext &ast, const clang::TemplateArgument &first,
                           const clang::TemplateArgument &second) {
  return ast.isSameTemplateArgument(first, second);
}

/// `[[clang::coro_await_elidable]]` and its companion for parameters, which Clang 19 drops.
inline bool isElidable(const clang::CXXRecordDecl &record) {
  return record.getMostRecentDecl()->hasAttr<clang::CoroAwaitElidableAttr>();
}
inline bool isElidable(const clang::ParmVarDecl &parameter) {
  return parameter.hasAttr<clang::CoroAwaitElidableArgumentAttr>();
}

#else

inline bool isElidable(const clang::Decl & /*decl*/) { return false; }

inline clang::QualType typeOfTag(const clang::TagDecl &tag) {
  return tag.getASTContext().getTagDeclType(&tag).getCanonicalType();
}

inline const clang::CXXRecordDecl *qualifyingClass(const clang::MemberExpr &member) {
  return member.getQualifier()->getAsRecordDecl();
}

inline const clang::TypedefNameDecl *aliasOf(clang::TypedefTypeLoc type) {
  return type.getTypedefNameDecl();
}

inline auto bindingsOf(const clang::DecompositionDecl &decl) { return decl.bindings(); }

inline bool isTypeOfSize(const clang::Type & /*type*/) { return false; }

inline bool isSameArgument(const clang::ASTContext &ast, const clang::TemplateArgument &first,
                           const clang::TemplateArgument &second) {
  return ast.getCanonicalTemplateArgument(first).structurallyEquals(
      ast.getCanonicalTemplateArgument(second));
}

#endif

} // namespace decoro

#if CLANG_VERSION_MAJOR < 22
template <> struct llvm::DenseMapInfo<clang::SourceRange> {
  using Ends = DenseMapInfo<clang::SourceLocation>;

  static clang::SourceRange getEmptyKey() { return Ends::getEmptyKey(); }
  static clang::SourceRange getTombstoneKey() { return Ends::getTombstoneKey(); }
  static unsigned getHashValue(clang::SourceRange range) {
    return hash_combine(range.getBegin().getHashValue(), range.getEnd().getHashValue());
  }
  static bool isEqual(clang::SourceRange first, clang::SourceRange second) {
    return first == second;
  }
};
#endif

#endif
