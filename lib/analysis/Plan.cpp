//===- Plan.cpp - What must be kept of one operand, in one instantiation --===//

#include "analysis/Plan.h"

#include "analysis/Places.h"

using namespace clang;

namespace decoro {
namespace {

/// Follows the wrappers of an operand outwards.
class Planner {
public:
  Planner(const Operand &operand, const ASTContext &context)
      : operand_(operand), context_(context), value_(categoryOf(*operand.core, context)) {}

  void follow(const Expr &wrapper) {
    if (isa<CXXConstructExpr>(wrapper) && !defaultArgumentsOf(&wrapper).empty())
      plan.constructor = &wrapper;
    if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&wrapper))
      materialize(temporary->getType(), temporary->getExtendingDecl() != nullptr);
    else if (isa<CXXOperatorCallExpr>(wrapper))
      ++arrows_;
    else if (isa<CXXConstructExpr, CallExpr, ArrayInitLoopExpr>(wrapper))
      userConversion_ = true;
    else if (const auto *cast = dyn_cast<CastExpr>(&wrapper))
      standardConversion_ |= cast->isPRValue() && cast->getCastKind() != CK_NoOp;
  }

  void materialize(QualType type, bool extended) {
    Intermediate made{Intermediate::Kind::Convert, value_, type, true, extended, arrows_};
    if (arrows_ != 0)
      made.kind = Intermediate::Kind::Arrow;
    if (isUntouched() && arrows_ == 0 && !userConversion_ && !standardConversion_ &&
        context_.hasSameUnqualifiedType(type, value_)) {
      made.kind = Intermediate::Kind::Core;
      made.type = value_;
    }
    add(made);
  }

  void pin() {
    const Expr &outer = *operand_.outer();
    const bool byValue = outer.isPRValue() && outer.getType()->isRecordType();
    if (arrows_ != 0)
      add({Intermediate::Kind::Pointer, value_, outer.getType()});
    // A bit-field is promoted by its width, which its value would not remember.
    else if (userConversion_ ||
             (isUntouched() && outer.isPRValue() && operand_.core->getSourceBitField()))
      add({Intermediate::Kind::Convert, value_, categoryOf(outer, context_)});
    else if (!isUntouched())
      return;
    else if (byValue && operand_.core->isPRValue())
      add({Intermediate::Kind::Core, value_, value_.getUnqualifiedType()});
    else if (outer.isGLValue() || byValue || !isLoaded())
      add({Intermediate::Kind::Core, value_, value_});
    else
      add({Intermediate::Kind::Core, value_, value_.getNonReferenceType().getUnqualifiedType()});
  }

  Plan plan;

private:
  bool isUntouched() const { return !plan.core && plan.later.empty(); }
  bool isLoaded() const {
    return llvm::any_of(operand_.wrappers, [](const Expr *wrapper) {
      const auto *cast = dyn_cast<CastExpr>(wrapper);
      return cast && cast->getCastKind() == CK_LValueToRValue;
    });
  }

  void add(Intermediate made) {
    made.constructor = std::exchange(plan.constructor, nullptr);
    if (made.kind == Intermediate::Kind::Core)
      plan.core = made;
    else
      plan.later.push_back(made);
    value_ = made.type->isReferenceType() || made.type->isVoidType()
                 ? made.type
                 : context_.getRValueReferenceType(made.type);
    userConversion_ = standardConversion_ = false;
    arrows_ = 0;
  }

  const Operand &operand_;
  const ASTContext &context_;
  QualType value_;
  bool userConversion_ = false, standardConversion_ = false;
  unsigned arrows_ = 0;
};

} // namespace

bool Plan::any(bool Intermediate::*property) const {
  return (core && (*core).*property) ||
         llvm::any_of(later, [property](const Intermediate &made) { return made.*property; });
}

bool bindsPackedMember(const Operand &operand) {
  const Expr &outer = *operand.outer();
  return outer.isGLValue() && outer.getType().isConstQualified() &&
         !outer.getType()->isArrayType() && operand.wrappers.size() <= 1 &&
         isPackedMember(operand.core);
}

QualType categoryOf(const Expr &expr, const ASTContext &context) {
  return context.getReferenceQualifiedType(&expr);
}

Plan planFor(const Operand &operand, const ASTContext &context, Wanted wanted) {
  // Clang takes std::move and its like for built-in functions, which are no values.
  if (operand.core->getType()->isSpecificPlaceholderType(BuiltinType::BuiltinFn))
    return {};
  Planner planner(operand, context);
  for (const Expr *wrapper : operand.wrappers)
    planner.follow(*wrapper);
  const Expr &outer = *operand.outer();
  const bool isObject =
      outer.isPRValue() && (outer.getType()->isRecordType() || outer.getType()->isArrayType());
  if (wanted == Wanted::Effects) {
    if (isObject && outer.getType().isDestructedType())
      planner.materialize(outer.getType(), false);
    return planner.plan;
  }
  if (wanted == Wanted::Value)
    planner.pin();
  if (isObject)
    planner.plan.object = outer.getType();
  return planner.plan;
}

} // namespace decoro
