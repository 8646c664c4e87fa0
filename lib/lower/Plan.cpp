//===- Plan.cpp - What must be kept of one operand, in one instantiation --===//

#include "lower/Plan.h"

#include "lower/Places.h"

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
    Stage stage{Stage::Kind::Convert, value_, type, true, extended, arrows_};
    if (arrows_ != 0)
      stage.kind = Stage::Kind::Arrow;
    if (isUntouched() && arrows_ == 0 && !userConversion_ && !standardConversion_ &&
        context_.hasSameUnqualifiedType(type, value_)) {
      stage.kind = Stage::Kind::Core;
      stage.type = value_;
    }
    add(stage);
  }

  void pin() {
    const Expr &outer = *operand_.outer();
    const bool byValue = outer.isPRValue() && outer.getType()->isRecordType();
    if (arrows_ != 0)
      add({Stage::Kind::Pointer, value_, outer.getType()});
    // A bit-field is promoted by its width, which its value would not remember.
    else if (userConversion_ ||
             (isUntouched() && outer.isPRValue() && operand_.core->getSourceBitField()))
      add({Stage::Kind::Convert, value_, categoryOf(outer, context_)});
    else if (!isUntouched())
      return;
    else if (byValue && operand_.core->isPRValue())
      add({Stage::Kind::Core, value_, value_.getUnqualifiedType()});
    else if (outer.isGLValue() || byValue || !isLoaded())
      add({Stage::Kind::Core, value_, value_});
    else
      add({Stage::Kind::Core, value_, value_.getNonReferenceType().getUnqualifiedType()});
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

  void add(Stage stage) {
    stage.constructor = std::exchange(plan.constructor, nullptr);
    if (stage.kind == Stage::Kind::Core)
      plan.core = stage;
    else
      plan.later.push_back(stage);
    value_ = stage.type->isReferenceType() || stage.type->isVoidType()
                 ? stage.type
                 : context_.getRValueReferenceType(stage.type);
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

bool Plan::any(bool Stage::*property) const {
  return (core && (*core).*property) ||
         llvm::any_of(later, [property](const Stage &stage) { return stage.*property; });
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

Plan planFor(const Operand &operand, const ASTContext &context, bool pin, bool discarded) {
  // Clang takes std::move and its like for built-in functions, which are no values.
  if (operand.core->getType()->isSpecificPlaceholderType(BuiltinType::BuiltinFn))
    return {};
  Planner planner(operand, context);
  for (const Expr *wrapper : operand.wrappers)
    planner.follow(*wrapper);
  const Expr &outer = *operand.outer();
  const bool isObject =
      outer.isPRValue() && (outer.getType()->isRecordType() || outer.getType()->isArrayType());
  if (discarded) {
    if (isObject && outer.getType().isDestructedType())
      planner.materialize(outer.getType(), false);
    return planner.plan;
  }
  if (pin)
    planner.pin();
  if (isObject)
    planner.plan.object = outer.getType();
  return planner.plan;
}

} // namespace decoro
