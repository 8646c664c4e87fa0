//===- Parameters.cpp - The address of a by-value parameter is kept across a suspension -------===//
//
//   suspend_always yield_value(std::string line) { current = &line; return {}; }
//
// [expr.call] lets a parameter die when its call returns, and lowered code can do nothing else. GCC
// and Clang keep it to the end of the full-expression, so natively such code seems to work.
//
//===------------------------------------------------------------------------------------------===//
#include "warn/Reporter.h"

#include "find/Coroutines.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace decoro::warn {
namespace {

/// How many constructors an address is followed through.
constexpr unsigned depthLimit = 4;

bool isStandardView(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->isInStdNamespace() && record->getIdentifier() &&
         llvm::is_contained({"basic_string_view", "span", "reference_wrapper"}, record->getName());
}

/// Follows an address through one function. A reference parameter stands for its object, and a
/// pointer or a view may be one that already holds the address.
class Tracker {
public:
  Tracker(const ParmVarDecl &parameter, bool holdsAddress, unsigned depth)
      : parameter_(parameter), holdsAddress_(holdsAddress), depth_(depth) {}

  /// Where `function` puts the address in its result, in a member or in a global.
  const Stmt *escapeIn(const FunctionDecl &function) const {
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        if (initializes(initializer->getInit()))
          return initializer->getInit();

    const Stmt *returned = nullptr;
    // Only the last assignment counts: the function may take the address back before it returns.
    llvm::MapVector<const Decl *, const Stmt *> assigned;
    forEachEvaluated(function.getBody(), [&](const Stmt &each) {
      const Call call = callAt(&each);
      if (const auto *result = dyn_cast<ReturnStmt>(&each); result && holds(result->getRetValue()))
        returned = result;
      else if (const auto *binary = dyn_cast<BinaryOperator>(&each);
               binary && binary->getOpcode() == BO_Assign)
        assigned[targetOf(binary->getLHS())] = holds(binary->getRHS()) ? &each : nullptr;
      else if (call.object && call.callee->getOverloadedOperator() == OO_Equal)
        assigned[targetOf(call.object)] = holds(call.arguments[0]) ? &each : nullptr;
    });
    for (const auto &[target, assignment] : assigned)
      if (target && assignment)
        return assignment;
    return returned;
  }

private:
  /// Null for what dies with the call.
  static const Decl *targetOf(const Expr *place) {
    const auto *name = dyn_cast<DeclRefExpr>(wholeObjectOf(place));
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType())
      return nullptr;
    const auto *member = dyn_cast<MemberExpr>(place->IgnoreParens());
    return member ? member->getMemberDecl() : static_cast<const Decl *>(variable);
  }

  bool names(const Expr *place) const {
    const auto *name = dyn_cast<DeclRefExpr>(wholeObjectOf(place));
    return name && name->getDecl() == &parameter_;
  }
  bool isObject(const Expr *place) const { return !holdsAddress_ && names(place); }

  /// An initialiser is a glvalue only if it binds a reference.
  bool initializes(const Expr *init) const {
    return init && (init->isGLValue() ? isObject(init) : holds(init));
  }

  bool holds(const Expr *value) const {
    if (!value || value->getType()->isArithmeticType())
      return false;
    if (const auto *conversion = dyn_cast<CastExpr>(value);
        conversion && conversion->getCastKind() == CK_ArrayToPointerDecay)
      return isObject(conversion->getSubExpr());
    if (const Expr *inner = value->IgnoreParenCasts()->IgnoreImplicit(); inner != value)
      return holds(inner);
    if (const auto *unary = dyn_cast<UnaryOperator>(value))
      return unary->getOpcode() == UO_AddrOf && isObject(unary->getSubExpr());
    if (const auto *list = dyn_cast<InitListExpr>(value))
      return llvm::any_of(list->inits(), [this](const Expr *init) { return initializes(init); });
    if (const auto *list = dyn_cast<CXXParenListInitExpr>(value))
      return llvm::any_of(list->getInitExprs(), [this](const Expr *e) { return initializes(e); });
    const Call call = callAt(value);
    return call.callee ? resultHolds(call, value->getType())
                       : holdsAddress_ && isa<DeclRefExpr>(value) && names(value);
  }

  bool resultHolds(const Call &call, QualType type) const {
    // Of a view, these give what it looks at.
    if (call.object)
      return names(call.object) && isStandardView(call.object->getType()) == holdsAddress_ &&
             (isStandard(call.callee, {"data", "c_str"}) ||
              (isa<CXXConversionDecl>(call.callee) && isStandardView(type)));
    if (isStandard(call.callee, {"addressof", "ref", "cref"}))
      return isObject(call.arguments[0]);
    const auto *constructor = dyn_cast<CXXConstructorDecl>(call.callee);
    if (constructor && constructor->isCopyOrMoveConstructor())
      return constructor->isTrivial() && holds(call.arguments[0]);
    if (!constructor || depth_ == depthLimit)
      return false;
    return llvm::any_of(llvm::zip(call.arguments, constructor->parameters()), [&](auto pair) {
      const auto [argument, parameter] = pair;
      const bool byReference = parameter->getType()->isReferenceType();
      return (byReference ? isObject(argument) : holds(argument)) &&
             Tracker(*parameter, !byReference, depth_ + 1).escapeIn(*constructor);
    });
  }

  const ParmVarDecl &parameter_;
  bool holdsAddress_;
  unsigned depth_;
};

void checkCall(const Expr &written, Reporter &reporter) {
  const Call call = callAt(&written);
  // A coroutine has copies of its own.
  if (!call.callee || isa_and_present<CoroutineBodyStmt>(call.callee->getBody()))
    return;
  for (const auto &[argument, parameter] : llvm::zip(call.arguments, call.callee->parameters())) {
    const Stmt *escape = parameter->getType()->isReferenceType()
                             ? nullptr
                             : Tracker(*parameter, false, 0).escapeIn(*call.callee);
    const std::string name = "'" + parameter->getNameAsString() + "'";
    if (escape)
      reporter.report(Warning::ParameterAddress,
                      argument->getBeginLoc().isValid() ? *argument : written,
                      "the parameter " + name + " dies when '" + titleOf(*call.callee) +
                          "' returns, but its address is kept across the suspension",
                      *escape, "the address is kept here",
                      "take " + name + " by reference, or move it into the awaiter");
  }
}

} // namespace

void checkParameters(const FunctionDecl &coroutine, Reporter &reporter) {
  forEachEvaluated(&writtenBody(coroutine), [&](const Stmt &statement) {
    const auto *suspension = dyn_cast<CoroutineSuspendExpr>(&statement);
    forEachEvaluated(suspension ? suspension->getCommonExpr() : nullptr, [&](const Stmt &each) {
      if (isa<CallExpr, CXXConstructExpr>(each))
        checkCall(cast<Expr>(each), reporter);
    });
  });
}

} // namespace decoro::warn
