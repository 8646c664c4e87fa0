//===- Sinks.cpp - What a callee does with a by-value parameter -----------===//

#include "analysis/Sinks.h"

#include "analysis/Moves.h"
#include "analysis/Syntax.h"
#include "compat/Ast.h"
#include "compat/Containers.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace decoro {
namespace {

/// How many calls deep a reference to the parameter is followed.
constexpr unsigned deepestCall = 8;

/// What some code does with the parameter.
struct Fate {
  /// It has a use that is not known to be harmless.
  bool escapes = false;
  /// On every way through, it is moved from.
  bool spent = false;
  bool changed = false;
  /// The code may return, or jump, before its end.
  bool leaves = false;

  void thenMaybe(Fate next) {
    next.spent = false;
    then(next);
  }
  void then(const Fate &next) {
    spent |= next.spent && !leaves;
    escapes |= next.escapes;
    changed |= next.changed;
    leaves |= next.leaves;
  }
};

constexpr Fate unknown{.escapes = true}, moved{.spent = true, .changed = true};

const FunctionDecl *definitionOf(const Invocation &invocation) {
  const auto *method = dyn_cast_if_present<CXXMethodDecl>(invocation.callee);
  if (!invocation.callee || (method && method->isVirtual() && !method->hasAttr<FinalAttr>() &&
                             !method->getParent()->isEffectivelyFinal()))
    return nullptr;
  const FunctionDecl *definition = invocation.callee;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition);
      constructor && constructor->isInheritingConstructor())
    definition = constructor->getInheritedConstructor().getConstructor();
  definition = definition->getDefinition();
  return definition && definition->getBody() && !definition->isWeak() ? definition : nullptr;
}

bool isText(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && isStandard(*record) &&
         (record->getName() == "basic_string" || record->getName() == "path");
}

/// Whether a result of this type points into none of the arguments that it was made from.
bool ownsItsValue(QualType type) {
  return type->isVoidType() || type->isArithmeticType() || isText(type);
}

/// Whether the standard has the callee read or copy a text that it takes by a constant reference,
/// and keep no pointer into it.
bool onlyReadsText(const Invocation &invocation, unsigned position) {
  const FunctionDecl *callee = invocation.callee;
  if (!callee || !isStandard(*callee) || position >= callee->getNumParams())
    return false;
  const QualType parameter = callee->getParamDecl(position)->getType().getNonReferenceType();
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  const QualType owner = method ? typeOfTag(*method->getParent()) : QualType();
  // A template may hand it on to a constructor of the user's.
  return parameter.isConstQualified() && isText(parameter) &&
         (method ? !method->getPrimaryTemplate() && (isContainer(owner) || isText(owner))
                 : callee->isOverloadedOperator() || callee->getReturnType()->isArithmeticType());
}

Fate fateIn(const Invocation &invocation, unsigned position, Evidence &read, unsigned depth);

class Tracer {
public:
  Tracer(const ParmVarDecl &parameter, Evidence &read, unsigned depth)
      : parameter_(parameter), read_(read), depth_(depth) {}

  Fate trace(const Stmt *statement) {
    if (!statement || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement))
      return {};
    if (const auto *expr = dyn_cast<Expr>(statement)) {
      if (partAt(expr) != Part::None)
        return unknown;
      if (const auto *cast = dyn_cast<CastExpr>(expr);
          cast && llvm::is_contained({CK_LValueToRValue, CK_ToVoid}, cast->getCastKind()) &&
          partAt(cast->getSubExpr()) != Part::None)
        return {};
      if (const auto invocation = invocationOf(expr))
        return trace(*invocation);
    }
    Fate fate;
    if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
      for (const Expr *capture : lambda->capture_inits())
        fate.then(trace(capture));
      return fate;
    }
    if (const auto *branch = dyn_cast<IfStmt>(statement))
      return trace(*branch);
    // What else has parts that may be skipped, or be left by an exception that it catches?
    const auto *binary = dyn_cast<BinaryOperator>(statement);
    const bool runsAll = isa<CompoundStmt, DeclStmt, ReturnStmt>(statement) ||
                         (isa<Expr>(statement) && !isa<AbstractConditionalOperator>(statement) &&
                          !(binary && binary->isLogicalOp()));
    for (const Stmt *child : statement->children())
      runsAll ? fate.then(trace(child)) : fate.thenMaybe(trace(child));
    fate.leaves |= isa<ReturnStmt, GotoStmt, IndirectGotoStmt>(statement);
    return fate;
  }

private:
  enum class Part : std::uint8_t { None, Member, Whole };

  /// Whether `expr` refers to the parameter's object.
  Part partAt(const Expr *expr) const {
    expr = expr->IgnoreParens();
    if (const auto *name = dyn_cast<DeclRefExpr>(expr))
      return name->getDecl() == &parameter_ ? Part::Whole : Part::None;
    if (!expr->isGLValue())
      return Part::None;
    const auto inside = [this](const Expr *owner) { return std::min(partAt(owner), Part::Member); };
    if (const auto *cast = dyn_cast<CastExpr>(expr))
      return cast->getCastKind() == CK_NoOp ? partAt(cast->getSubExpr())
                                            : inside(cast->getSubExpr());
    if (const auto *member = dyn_cast<MemberExpr>(expr); member && !member->isArrow())
      return inside(member->getBase());
    const auto *call = dyn_cast<CallExpr>(expr);
    return call && call->getNumArgs() == 1 &&
                   llvm::is_contained<StringRef>({"move", "forward"}, standardFunctionOf(*call))
               ? partAt(call->getArg(0))
               : Part::None;
  }

  Fate trace(const IfStmt &branch) {
    Fate fate = trace(branch.getInit());
    fate.then(trace(branch.getConditionVariableDeclStmt()));
    fate.then(trace(branch.getCond()));
    if (const auto taken = branch.getNondiscardedCase(parameter_.getASTContext())) {
      fate.then(trace(*taken));
      return fate;
    }
    Fate arms = trace(branch.getThen());
    const Fate otherwise = trace(branch.getElse());
    arms.spent &= otherwise.spent;
    arms.thenMaybe(otherwise);
    fate.then(arms);
    return fate;
  }

  Fate trace(const Invocation &invocation) {
    Fate fate;
    if (invocation.object && partAt(invocation.object) != Part::None)
      fate = onlyLooks(invocation) ? Fate() : unknown;
    else if (const auto *call = dyn_cast<CallExpr>(invocation.call))
      fate = trace(isa<CXXOperatorCallExpr>(call) ? invocation.object : call->getCallee());
    for (const auto &[position, argument] : llvm::enumerate(invocation.arguments)) {
      const Part part = partAt(argument);
      if (isReadByLibrary(invocation, argument))
        continue;
      Fate passed = part == Part::None ? trace(argument) : pass(invocation, position);
      passed.spent &= part != Part::Member;
      fate.then(passed);
    }
    return fate;
  }

  /// For `puts(text.c_str())`: these functions of the C library keep no pointer.
  bool isReadByLibrary(const Invocation &invocation, const Expr *argument) const {
    const auto *call = dyn_cast<CXXMemberCallExpr>(argument->IgnoreParenImpCasts());
    return invocation.callee && invocation.callee->getIdentifier() &&
           llvm::is_contained<StringRef>(
               {"printf", "fprintf", "snprintf", "puts", "fputs", "strlen", "strcmp", "atoi"},
               invocation.callee->getName()) &&
           invocation.callee->isExternC() && call && call->getNumArgs() == 0 &&
           partAt(call->getImplicitObjectArgument()) != Part::None && isText(call->getObjectType());
  }

  /// A member of a standard class that gives a number, or what a smart pointer points to.
  static bool onlyLooks(const Invocation &invocation) {
    const auto *method = dyn_cast_if_present<CXXMethodDecl>(invocation.callee);
    if (!method || !method->isConst() || !isStandard(*method) ||
        method->getOverloadedOperator() == OO_Call)
      return false;
    const QualType object = invocation.object->IgnoreParenImpCasts()->getType();
    return ownsItsValue(method->getReturnType()) || isSharedOwner(object) ||
           object->getAsCXXRecordDecl()->getName() == "unique_ptr";
  }

  /// The parameter, or a part of it, is bound to a reference parameter.
  Fate pass(const Invocation &invocation, unsigned position) {
    const auto *method = dyn_cast_if_present<CXXMethodDecl>(invocation.callee);
    const auto *constructor = dyn_cast_if_present<CXXConstructorDecl>(method);
    if (constructor && constructor->isMoveConstructor())
      return moved;
    if (constructor && constructor->isCopyConstructor())
      return {};
    if (method && isStandard(*method) && method->isMoveAssignmentOperator())
      return moved;
    if (method && method->isCopyAssignmentOperator() &&
        (isStandard(*method) || method->isDefaulted()))
      return {};
    // It may swap, and so leave the target's old value behind.
    if (method && method->isDefaulted() && method->isMoveAssignmentOperator())
      return {.changed = true};
    if (onlyReadsText(invocation, position))
      return {};
    return depth_ == deepestCall ? unknown : fateIn(invocation, position, read_, depth_ + 1);
  }

  const ParmVarDecl &parameter_;
  Evidence &read_;
  unsigned depth_;
};

Fate fateIn(const Invocation &invocation, unsigned position, Evidence &read, unsigned depth) {
  const FunctionDecl *definition = definitionOf(invocation);
  if (!definition || position >= definition->getNumParams())
    return unknown;
  read.insert(definition);
  const ParmVarDecl &parameter = *definition->getParamDecl(position);
  // A coroutine moves the parameter into its frame. Only its operator new sees the original.
  if (const auto *coroutine = dyn_cast<CoroutineBodyStmt>(definition->getBody())) {
    if (parameter.getType()->isReferenceType())
      return unknown;
    Fate fate = Tracer(parameter, read, depth).trace(coroutine->getAllocate());
    fate.then(parameter.getType().isConstQualified() ? Fate() : moved);
    return fate;
  }
  Tracer tracer(parameter, read, depth);
  Fate fate;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      fate.then(tracer.trace(initializer->getInit()));
  fate.then(tracer.trace(definition->getBody()));
  fate.leaves = false;
  return fate;
}

} // namespace

SmallVector<unsigned> Invocation::byAddress() const {
  SmallVector<unsigned> positions;
  for (const auto &[position, parameter] : llvm::enumerate(type->param_types()))
    if (isPassedByAddress(parameter))
      positions.push_back(position);
  return positions;
}

std::optional<Invocation> invocationOf(const Expr *expr) {
  if (const auto *construct = dyn_cast<CXXConstructExpr>(expr))
    return Invocation{expr, construct->getConstructor(),
                      construct->getConstructor()->getType()->castAs<FunctionProtoType>(), nullptr,
                      ArrayRef(construct->getArgs(), construct->getNumArgs())};
  const auto *call = dyn_cast<CallExpr>(expr);
  if (!call || call->isTypeDependent())
    return std::nullopt;
  Invocation invocation{expr, call->getDirectCallee(), nullptr, nullptr,
                        ArrayRef(call->getArgs(), call->getNumArgs())};
  QualType function =
      invocation.callee ? invocation.callee->getType() : call->getCallee()->getType();
  if (function->isSpecificPlaceholderType(BuiltinType::BoundMember))
    function = Expr::findBoundMemberType(call->getCallee());
  else if (function->isPointerType())
    function = function->getPointeeType();
  invocation.type = function.isNull() ? nullptr : function->getAs<FunctionProtoType>();
  const auto *method = dyn_cast_if_present<CXXMethodDecl>(invocation.callee);
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(call))
    invocation.object = member->getImplicitObjectArgument();
  else if (isa<CXXOperatorCallExpr>(call) && method && !method->isExplicitObjectMemberFunction())
    invocation.object = takeFirst(invocation.arguments);
  if (!invocation.type || invocation.arguments.size() < invocation.type->getNumParams())
    return std::nullopt;
  return invocation;
}

SmallVector<Invocation, 1> invocationsOf(const Expr *core) {
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(core))
    core = rewritten->getDecomposedForm().InnerBinOp;
  else if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(core);
           cast &&
           (cast->isListInitialization() || cast->getCastKind() == CK_ConstructorConversion))
    core = cast->getSubExpr()->IgnoreImplicit();
  SmallVector<Invocation, 1> found;
  if (const auto *allocation = dyn_cast<CXXNewExpr>(core);
      allocation && allocation->getInitializer())
    core = operandAt(allocation->getInitializer()).core;
  if (const auto invocation = invocationOf(core))
    found.push_back(*invocation);
  return found;
}

bool diesUnseen(const Invocation &invocation, unsigned position, Evidence &read) {
  // Libraries differ in which arguments their constructors take by value, and each moves from them.
  if (isa_and_present<CXXConstructorDecl>(invocation.callee) && isStandard(*invocation.callee))
    return true;
  const QualType type = invocation.type->getParamType(position);
  const Fate fate = fateIn(invocation, position, read, 0);
  return !fate.escapes && (fate.spent ? isSpentByMove(type, read) : isPlainValue(type, read));
}

bool isOnlyCopied(const Invocation &invocation, unsigned position, Evidence &read) {
  const Fate fate = fateIn(invocation, position, read, 0);
  return !fate.escapes && !fate.changed;
}

} // namespace decoro
