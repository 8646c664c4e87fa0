//===- Visitor.cpp - The walk behind LLVM 19's stand-in for the dynamic visitor ---------------===//
//
// Clang's static visitor calls the virtual functions, and each of those that is not overridden
// calls the static visitor's own.
//
//===------------------------------------------------------------------------------------------===//
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace clang {
namespace {

using Visitor = ConstDynamicRecursiveASTVisitor;

class Walk : public RecursiveASTVisitor<Walk> {
public:
  explicit Walk(Visitor *visitor) : visitor_(*visitor) {}

  RecursiveASTVisitor &plain() { return *this; }

  bool shouldVisitTemplateInstantiations() const {
    return visitor_.ShouldVisitTemplateInstantiations;
  }
  bool shouldWalkTypesOfTypeLocs() const { return visitor_.ShouldWalkTypesOfTypeLocs; }

  bool TraverseStmt(Stmt *statement) { return visitor_.TraverseStmt(statement); }
  bool TraverseDecl(Decl *decl) { return visitor_.TraverseDecl(decl); }
  bool TraverseTypeLoc(TypeLoc type) { return visitor_.TraverseTypeLoc(type); }
  bool TraverseAttr(Attr *attribute) { return visitor_.TraverseAttr(attribute); }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &argument) {
    return visitor_.TraverseTemplateArgumentLoc(argument);
  }
  bool TraverseLambdaCapture(LambdaExpr *lambda, const LambdaCapture *capture, Expr *init) {
    return visitor_.TraverseLambdaCapture(lambda, capture, init);
  }

#define ABSTRACT_STMT(ignored)
#define STMT(Class, Base)                                                                          \
  bool Traverse##Class(Class *node) { return visitor_.Traverse##Class(node); }
#include "clang/AST/StmtNodes.inc"
#define ABSTRACT_DECL(ignored)
#define DECL(Kind, Base)                                                                           \
  bool Traverse##Kind##Decl(Kind##Decl *node) { return visitor_.Traverse##Kind##Decl(node); }
#include "clang/AST/DeclNodes.inc"

#define STMT(Class, Base)                                                                          \
  bool Visit##Class(Class *node) { return visitor_.Visit##Class(node); }
#include "clang/AST/StmtNodes.inc"
#define DECL(Kind, Base)                                                                           \
  bool Visit##Kind##Decl(Kind##Decl *node) { return visitor_.Visit##Kind##Decl(node); }
#include "clang/AST/DeclNodes.inc"
#define TYPE(Kind, Base)                                                                           \
  bool Visit##Kind##TypeLoc(Kind##TypeLoc node) { return visitor_.Visit##Kind##TypeLoc(node); }
#include "clang/AST/TypeNodes.inc"

private:
  Visitor &visitor_;
};

} // namespace

bool Visitor::TraverseStmt(const Stmt *statement) {
  return Walk(this).plain().TraverseStmt(const_cast<Stmt *>(statement));
}
bool Visitor::TraverseDecl(const Decl *decl) {
  return Walk(this).plain().TraverseDecl(const_cast<Decl *>(decl));
}
bool Visitor::TraverseTypeLoc(TypeLoc type, bool /*withQualifier*/) {
  return Walk(this).plain().TraverseTypeLoc(type);
}
bool Visitor::TraverseAttr(const Attr *attribute) {
  return Walk(this).plain().TraverseAttr(const_cast<Attr *>(attribute));
}
bool Visitor::TraverseTemplateArgumentLoc(const TemplateArgumentLoc &argument) {
  return Walk(this).plain().TraverseTemplateArgumentLoc(argument);
}
bool Visitor::TraverseLambdaCapture(const LambdaExpr *lambda, const LambdaCapture *capture,
                                    const Expr *init) {
  return Walk(this).plain().TraverseLambdaCapture(const_cast<LambdaExpr *>(lambda), capture,
                                                  const_cast<Expr *>(init));
}

#define DECORO_TRAVERSE(Class)                                                                     \
  bool Visitor::Traverse##Class(const Class *node) {                                               \
    return Walk(this).plain().Traverse##Class(const_cast<Class *>(node));                          \
  }
#define ABSTRACT_STMT(ignored)
#define STMT(Class, Base) DECORO_TRAVERSE(Class)
#include "clang/AST/StmtNodes.inc"
#define ABSTRACT_DECL(ignored)
#define DECL(Kind, Base) DECORO_TRAVERSE(Kind##Decl)
#include "clang/AST/DeclNodes.inc"

} // namespace clang
