//===- Parameters.cpp - Who can see the frame's copy of a parameter -------===//

#include "analysis/Parameters.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace decoro {
namespace {

const CXXConstructExpr *promiseConstructionIn(const FunctionDecl &instance) {
  const Expr *init = coroutineBody(instance).getPromiseDecl()->getInit();
  return init ? dyn_cast<CXXConstructExpr>(init->IgnoreImplicit()) : nullptr;
}

} // namespace

bool isCopiedSilently(QualType type, const Body &body) {
  if (type->isReferenceType())
    return true;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  // A constructor template may be a better match for an xvalue than the copy constructor.
  return type.isTriviallyCopyableType(body.ast) && body.variables.certainty.ofType(type) &&
         (!record || record->isAggregate() || record->isLambda() || record->isInStdNamespace() ||
          llvm::none_of(record->decls(), [](const Decl *member) {
            return isa<FunctionTemplateDecl>(member) &&
                   isa<CXXConstructorDecl>(member->getAsFunction());
          }));
}

bool promiseTakesParameters(const Body &body) {
  const Coroutine &coroutine = body.coroutine;
  const auto mayGainConstructor = [&](const FunctionDecl *instance) {
    const CXXRecordDecl *promise =
        coroutineBody(*instance).getPromiseDecl()->getType()->getAsCXXRecordDecl();
    return !body.variables.certainty.holds(promise->getDefinition()->getLocation());
  };
  if (!body.options.shortcuts || llvm::any_of(coroutine.instances, mayGainConstructor))
    return true;
  if (coroutine.instances.empty() || isLambdaCallOperator(coroutine.pattern)) {
    // Clang does not offer the closure, so it may not have found the constructor that takes one.
    return coroutine.instances.empty() ||
           llvm::any_of(coroutine.instances, [](const FunctionDecl *instance) {
             const CXXRecordDecl *promise =
                 coroutineBody(*instance).getPromiseDecl()->getType()->getAsCXXRecordDecl();
             return promise->hasInheritedConstructor() ||
                    llvm::any_of(promise->decls(), [](const Decl *member) {
                      const auto *constructor =
                          dyn_cast_if_present<CXXConstructorDecl>(member->getAsFunction());
                      return constructor && constructor->getNumParams() != 0 &&
                             !constructor->isCopyOrMoveConstructor();
                    });
           });
  }
  return llvm::any_of(coroutine.instances, [](const FunctionDecl *instance) {
    const CXXConstructExpr *construction = promiseConstructionIn(*instance);
    return construction && construction->getNumArgs() != 0;
  });
}

} // namespace decoro
