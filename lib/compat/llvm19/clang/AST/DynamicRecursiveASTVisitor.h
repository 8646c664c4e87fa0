//===- DynamicRecursiveASTVisitor.h - A visitor with virtual functions, for LLVM 19 -----------===//
//
// The part of the later class that decoro overrides. Visitor.cpp does the walking.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_COMPAT_LLVM19_DYNAMICRECURSIVEASTVISITOR_H
#define DECORO_COMPAT_LLVM19_DYNAMICRECURSIVEASTVISITOR_H

#include "clang/AST/RecursiveASTVisitor.h"

namespace clang {

class ConstDynamicRecursiveASTVisitor {
public:
  bool ShouldVisitTemplateInstantiations = false;
  bool ShouldWalkTypesOfTypeLocs = true;

  virtual ~ConstDynamicRecursiveASTVisitor() = default;

  bool TraverseAST(const ASTContext &ast) { return TraverseDecl(ast.getTranslationUnitDecl()); }
  virtual bool TraverseStmt(const Stmt *statement);
  virtual bool TraverseDecl(const Decl *decl);
  virtual bool TraverseTypeLoc(TypeLoc type, bool withQualifier = true);
  virtual bool TraverseAttr(const Attr *attribute);
  virtual bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &argument);
  virtual bool TraverseLambdaCapture(const LambdaExpr *lambda, const LambdaCapture *capture,
                                     const Expr *init);

#define ABSTRACT_STMT(ignored)
#define STMT(Class, Base) virtual bool Traverse##Class(const Class *node);
#include "clang/AST/StmtNodes.inc"
#define ABSTRACT_DECL(ignored)
#define DECL(Kind, Base) virtual bool Traverse##Kind##Decl(const Kind##Decl *node);
#include "clang/AST/DeclNodes.inc"

#define STMT(Class, Base)                                                                          \
  virtual bool Visit##Class(const Class *) { return true; }
#include "clang/AST/StmtNodes.inc"
#define DECL(Kind, Base)                                                                           \
  virtual bool Visit##Kind##Decl(const Kind##Decl *) { return true; }
#include "clang/AST/DeclNodes.inc"
#define TYPE(Kind, Base)                                                                           \
  virtual bool Visit##Kind##TypeLoc(Kind##TypeLoc) { return true; }
#include "clang/AST/TypeNodes.inc"
};

} // namespace clang

#endif
