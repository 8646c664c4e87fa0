//===- Temporaries.cpp - A coroutine outlives a temporary that it refers to -------------------===//
//
//   auto task = greet(std::string("you"));      task<> greet(const std::string &name);
//
// Three things must all be seen: the coroutine outlives the full-expression, because its result is
// kept or it runs on detached; it is given a temporary by reference; and it uses that after a
// suspension which hands control back to its caller.
//
//===------------------------------------------------------------------------------------------===//
#include "warn/Reporter.h"

#include "find/Coroutines.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace decoro::warn {
namespace {

bool alwaysReturnsFalse(const FunctionDecl *function) {
  if (!function)
    return false;
  const auto *body = dyn_cast_if_present<CompoundStmt>(function->getBody());
  const auto *result =
      body && body->size() == 1 ? dyn_cast<ReturnStmt>(body->body_front()) : nullptr;
  bool value = true;
  return result && result->getRetValue() &&
         result->getRetValue()->EvaluateAsBooleanCondition(value, function->getASTContext()) &&
         !value;
}

/// The call of await_ready or await_suspend in one of a suspension's parts.
const FunctionDecl *calleeIn(const Expr *part, StringRef name) {
  const FunctionDecl *found = nullptr;
  forEachEvaluated(part, [&](const Stmt &each) {
    if (const FunctionDecl *callee = callAt(&each).callee;
        callee && callee->getIdentifier() && callee->getName() == name)
      found = callee;
  });
  return found;
}

/// Whether the coroutine stays suspended there for someone else to resume. It may not, if the
/// awaiter transfers to a task that ends at once, or ends the coroutine as std::expected's would.
bool parks(const CoroutineSuspendExpr &suspension) {
  const FunctionDecl *suspend = calleeIn(suspension.getSuspendExpr(), "await_suspend");
  if (!suspend || !suspend->getReturnType()->isVoidType() || suspend->getNumParams() == 0)
    return false;
  bool runsIt = false, handsItOn = !suspend->hasBody();
  llvm::DenseSet<const Expr *> names;
  forEachEvaluated(suspend->getBody(), [&](const Stmt &each) {
    const Call call = callAt(&each);
    if (const auto *name = dyn_cast<DeclRefExpr>(&each);
        name && name->getDecl() == suspend->getParamDecl(0))
      names.insert(name);
    if (!call.object)
      return;
    const std::string member = call.callee->getNameAsString();
    runsIt |= isStandard(call.callee, {"resume", "destroy"}) ||
              (member == "operator()" && names.contains(wholeObjectOf(call.object)));
    if (member == "promise")
      names.erase(wholeObjectOf(call.object));
  });
  handsItOn |= !names.empty();
  return !runsIt &&
         (handsItOn || alwaysReturnsFalse(calleeIn(suspension.getReadyExpr(), "await_ready")));
}

bool startsLater(const FunctionDecl &coroutine) {
  const auto *initial = dyn_cast<CoroutineSuspendExpr>(
      cast<Expr>(coroutineBody(coroutine).getInitSuspendStmt())->IgnoreImplicit());
  return initial && parks(*initial);
}

/// The first use that may come after the call of `coroutine` has returned.
const Stmt *lateUseIn(const FunctionDecl &coroutine, llvm::function_ref<bool(const Stmt &)> isUse) {
  const Stmt *found = nullptr;
  const auto note = [&](const Stmt &each) { found = !found && isUse(each) ? &each : found; };
  const auto parksAt = [](const Stmt &each) {
    return isa<CoroutineSuspendExpr>(each) && parks(cast<CoroutineSuspendExpr>(each));
  };
  bool isLate = startsLater(coroutine);
  forEachEvaluated(&writtenBody(coroutine), [&](const Stmt &each) {
    if (isLate)
      note(each);
    isLate = isLate || parksAt(each);
    const Stmt *repeated = isa<ForStmt>(each)           ? cast<ForStmt>(each).getBody()
                           : isa<WhileStmt>(each)       ? &each
                           : isa<CXXForRangeStmt>(each) ? &each
                                                        : nullptr;
    if (found || !isLate || !repeated)
      return;
    bool loopParks = false;
    forEachEvaluated(repeated, [&](const Stmt &inner) { loopParks = loopParks || parksAt(inner); });
    if (const auto *loop = dyn_cast<ForStmt>(&each); loop && loopParks)
      forEachEvaluated(loop->getCond(), note);
    if (loopParks)
      forEachEvaluated(repeated, note);
  });
  return found;
}

const MaterializeTemporaryExpr *temporaryBehind(const Expr *place) {
  const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(wholeObjectOf(place));
  const CXXRecordDecl *record = temporary ? temporary->getType()->getAsCXXRecordDecl() : nullptr;
  // An empty object has nothing to be read after its death.
  return temporary && temporary->getStorageDuration() == SD_FullExpression &&
                 !(record && record->isEmpty())
             ? temporary
             : nullptr;
}

class Checker : public ConstDynamicRecursiveASTVisitor {
public:
  Checker(const SourceManager &sources, Reporter &reporter)
      : sources_(sources), reporter_(reporter) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *decl) override {
    return !decl || sources_.isInSystemHeader(decl->getLocation()) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
  }

  /// The instantiations of a generic lambda are no part of the expression.
  bool VisitLambdaExpr(const LambdaExpr *lambda) override {
    if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      for (const FunctionDecl *instance : generic->specializations())
        TraverseStmt(instance->getBody());
    return true;
  }

  bool VisitVarDecl(const VarDecl *variable) override {
    if (!isa<ParmVarDecl>(variable))
      kept(variable->getInit(), variable->isReferenced() ? Fate::Kept : Fate::Forgotten);
    return true;
  }
  bool VisitCXXForRangeStmt(const CXXForRangeStmt *loop) override {
    return kept(loop->getRangeInit());
  }
  bool VisitReturnStmt(const ReturnStmt *result) override { return kept(result->getRetValue()); }
  bool VisitCoreturnStmt(const CoreturnStmt *result) override { return kept(result->getOperand()); }
  bool VisitCXXConstructorDecl(const CXXConstructorDecl *constructor) override {
    for (const CXXCtorInitializer *initializer : constructor->inits())
      if (initializer->isAnyMemberInitializer())
        kept(initializer->getInit());
    return true;
  }
  bool VisitCompoundStmt(const CompoundStmt *block) override {
    for (const Stmt *statement : block->body())
      dropped(statement);
    return true;
  }
  bool VisitIfStmt(const IfStmt *branch) override {
    return dropped(branch->getThen()) && dropped(branch->getElse());
  }
  bool VisitForStmt(const ForStmt *loop) override { return dropped(loop->getBody()); }
  bool VisitWhileStmt(const WhileStmt *loop) override { return dropped(loop->getBody()); }

  bool VisitCallExpr(const CallExpr *written) override {
    const Call call = callAt(written);
    if (!call.callee)
      return true;
    const bool assigns = call.callee->getOverloadedOperator() == OO_Equal;
    const bool spawns = call.callee->getIdentifier() && call.callee->getName().contains("spawn") &&
                        written->getType()->isVoidType();
    if (assigns || spawns ||
        isStandard(call.callee, {"push", "push_back", "push_front", "emplace", "emplace_back",
                                 "emplace_front", "insert"}))
      for (const Expr *argument : call.arguments)
        kept(argument);
    return true;
  }

private:
  /// What becomes of the object that a coroutine returns.
  enum class Fate : std::uint8_t { Kept, Forgotten, Dropped };

  bool dropped(const Stmt *statement) {
    return kept(dyn_cast_if_present<Expr>(statement), Fate::Dropped);
  }

  bool kept(const Expr *value, Fate fate = Fate::Kept) {
    if (!value || value->isInstantiationDependent())
      return true;
    value = value->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit();
    const Call call = callAt(value);
    const auto *constructor = dyn_cast_if_present<CXXConstructorDecl>(call.callee);
    if (const auto *conversion = dyn_cast<ExplicitCastExpr>(value)) {
      kept(conversion->getSubExpr(), fate);
    } else if (const auto *choice = dyn_cast<ConditionalOperator>(value)) {
      kept(choice->getTrueExpr(), fate);
      kept(choice->getFalseExpr(), fate);
    } else if (const auto *list = dyn_cast<InitListExpr>(value)) {
      for (const Expr *element : list->inits())
        kept(element, fate);
    } else if ((constructor && constructor->isCopyOrMoveConstructor()) ||
               (isStandard(call.callee, {"move"}) && call.arguments.size() == 1)) {
      kept(call.arguments[0], fate);
    } else if (call.callee && isa_and_present<CoroutineBodyStmt>(call.callee->getBody()) &&
               runsOn(*call.callee, fate)) {
      check(call, *value);
    }
    return true;
  }

  /// A destructor may cancel the coroutine or wait for it, and nobody starts a forgotten one.
  static bool runsOn(const FunctionDecl &coroutine, Fate fate) {
    const QualType result = coroutine.getReturnType();
    if (fate == Fate::Kept)
      return result->isRecordType();
    return !startsLater(coroutine) && (fate == Fate::Forgotten || !result.isDestructedType());
  }

  void checkObject(const FunctionDecl &callee, const Expr &temporary) {
    const bool isLambda = isLambdaCallOperator(&callee);
    const Stmt *use = lateUseIn(callee, [&](const Stmt &each) {
      const auto *name = dyn_cast<DeclRefExpr>(&each);
      return isa<CXXThisExpr>(each) ||
             (isLambda && name && name->refersToEnclosingVariableOrCapture() &&
              !name->isNonOdrUse());
    });
    if (use && isLambda)
      reporter_.report(Warning::TemporaryClosure, temporary,
                       "this closure dies at the end of the full-expression, before the coroutine "
                       "that uses its captures",
                       *use, "a capture is used here, after a suspension",
                       "pass the captures as parameters, or keep the lambda in a variable");
    else if (use)
      reporter_.report(
          Warning::TemporaryObject, temporary,
          "this object dies at the end of the full-expression, before its coroutine '" +
              titleOf(callee) + "'",
          *use, "the object is used here, after a suspension",
          "keep the object in a variable that outlives the coroutine");
  }

  void check(const Call &call, const Expr &written) {
    if (const Expr *temporary = call.object ? temporaryBehind(call.object) : nullptr)
      checkObject(*call.callee, *temporary);
    for (const auto &[argument, parameter] : llvm::zip(call.arguments, call.callee->parameters())) {
      const Expr *temporary = temporaryBehind(argument);
      if (!temporary || !parameter->getType()->isReferenceType())
        continue;
      const Decl *wanted = parameter;
      const Stmt *use = lateUseIn(*call.callee, [wanted](const Stmt &each) {
        return isa<DeclRefExpr>(each) && cast<DeclRefExpr>(each).getDecl() == wanted;
      });
      const std::string name = "'" + parameter->getNameAsString() + "'";
      if (use)
        reporter_.report(
            Warning::TemporaryArgument, argument->isDefaultArgument() ? written : *temporary,
            "this temporary dies at the end of the full-expression, before the "
            "coroutine '" +
                titleOf(*call.callee) + "' that refers to it",
            *use, name + " is used here, after a suspension",
            "take " + name + " by value, or pass a variable that outlives the coroutine");
    }
  }

  const SourceManager &sources_;
  Reporter &reporter_;
};

} // namespace

void checkTemporaries(ASTContext &ast, Reporter &reporter) {
  Checker(ast.getSourceManager(), reporter).TraverseAST(ast);
}

} // namespace decoro::warn
