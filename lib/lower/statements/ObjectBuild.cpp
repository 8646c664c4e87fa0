//===- ObjectBuild.cpp - How a local object is built in its slot ----------===//

#include "lower/statements/Object.h"

#include "analysis/Identity.h"
#include "spell/Locations.h"

using namespace clang;

namespace decoro {
namespace {

bool fillsArrayFromString(const Expr *init) {
  if (const auto *full = dyn_cast_if_present<FullExpr>(init))
    init = full->getSubExpr();
  if (const auto *list = dyn_cast_if_present<InitListExpr>(init))
    return llvm::any_of(list->inits(), fillsArrayFromString);
  return init && isa<StringLiteral>(init->IgnoreParens()) && init->isPRValue();
}

/// Whether it is an array whose elements have destructors and are not aggregates. GCC's `new T[]`
/// mishandles those: version 8 elides no braces, and 12 destroys an inner array twice on a throw.
bool isRowOfObjects(const VarDecl *variable) {
  const ArrayType *array = variable->getType()->getAsArrayTypeUnsafe();
  return array && array->getElementType().isDestructedType() &&
         !array->getElementType()->isAggregateType();
}

/// A lambda that does what `T name(...)` or `T name{...}` does, whether or not T is a reference.
Code referenceOrObject(const Code &type, const Code &initializer, Context &context) {
  const std::string name = context.freshName("reference");
  return lambdaHead() + " -> " + type + " { if constexpr (" + context.standard("is_reference_v<") +
         type + ">) { " + type + " " + name + initializer + "; return static_cast<" + type + ">(" +
         name + "); } else { return " + type + initializer + "; } }";
}

} // namespace

std::optional<Build> buildOf(const Object &object, const Value &value, Context &context,
                             const Builder &builder) {
  using How = Build::How;
  using Form = Declarator::Form;
  const Form form = object.declarator.form;
  const std::string name = object.decl.getName().str();
  const Code slot = object.slot ? named(*object.slot) : Code();
  const Code declared = "<decltype(" + slot + ")>";
  const Code type = object.isSimpleType ? object.type : typeIn(slot);
  const auto build = [&](How how, Code built) {
    Build step{how, slot, std::move(built)};
    if (how == How::Assign)
      step.target = object.isBound ? name : objectIn(*object.slot);
    if (!object.isLocal)
      step.slot = object.slot->id;
    return step;
  };
  const auto all = [&](auto predicate) {
    return !object.isDependent() && llvm::all_of(object.versions, [&](const VarDecl *version) {
      return predicate(version->getInit() ? operandAt(version->getInit()) : Operand());
    });
  };
  const auto isVacuous = [](const Operand &operand) {
    const auto *construct = dyn_cast_if_present<CXXConstructExpr>(operand.core);
    return !operand.core || (construct && construct->getConstructor()->isTrivial());
  };
  const auto isElided = [](const Operand &operand) {
    return operand.core->isPRValue() &&
           llvm::all_of(operand.wrappers, llvm::IsaPred<FullExpr, CXXBindTemporaryExpr>);
  };
  // GCC 8 finds no way from a string to an array of characters in `new T{...}`, and no GCC
  // builds a vector so.
  const auto list = [&](const Code &built, const Code &elements) {
    const bool hasText = llvm::any_of(object.versions, [](const VarDecl *version) {
      return fillsArrayFromString(version->getInit());
    });
    return hasText || object.decl.getType()->isVectorType() ? built + "(" + built + elements + ")"
                                                            : built + elements;
  };

  // The runtime may not be compiled for the target that a vector is returned on.
  const bool isVector =
      !object.versions.empty() && llvm::all_of(object.versions, [](const VarDecl *version) {
        return version->getType()->isVectorType();
      });
  if (!object.init.empty() && isVector)
    return build(How::New, "auto(" + object.init + "())");
  if (form == Form::Copy && !value.bare && !value.slot && object.initializer.core &&
      !builder.hasPack(value.code) && !object.mayBeReference() &&
      (object.checksDeduction || !all(isElided) || !object.init.empty()) &&
      mustNotBeReturned(context.facts.usesOf(object.initializer.core), context))
    return build(How::NewChecked, "auto(" + value.code + ")");
  if (!object.init.empty())
    return build(How::Call, object.init);
  if (form == Form::None && all(isVacuous) && !object.isUncertain)
    return std::nullopt;
  if (object.checksDeduction && object.isAssignable())
    return build(How::Assign, Helper::AsAuto + "<" + object.type + ">(" + value.code + ")");
  if (object.checksDeduction)
    return build(How::CallAsAuto, returning(value.code));
  if (object.isArray() && isa<DecompositionDecl>(object.decl))
    return build(How::Call, returning("(" + value.code + ")", "decltype(auto)"));
  // GCC 8 destroys the first elements after a throw only in an array's own `new`.
  if (form != Form::None && !object.versions.empty() &&
      llvm::all_of(object.versions, isRowOfObjects))
    return build(How::New, Helper::ArrayElementIn + declared + "[" + Helper::LengthIn + declared +
                               "]" + value.code);
  if (object.isArray())
    return build(How::New, list(Helper::ArrayIn + declared,
                                form == Form::None ? Code() : "{" + value.code + "}"));
  if (object.isAssignable() && form == Form::Copy)
    return build(How::Assign, value.code);
  if (object.isLocal)
    return build(How::Assign, type + value.code);
  if (object.mayBeReference() && form != Form::None && form != Form::Copy)
    return build(How::Call, referenceOrObject(typeIn(slot), value.code, context));
  if (form == Form::None)
    return build(How::New, type + defaultsOfConstructor(object.decl, context));
  if (form != Form::Copy || (value.bare && !object.mayBeReference()))
    return build(How::New, list(type, value.code));
  if ((isVector && !object.mayBeReference()) ||
      (!value.slot && all(isElided) && !context.ast.getLangOpts().CUDA))
    return build(How::New, type + "(" + value.code + ")");
  return build(How::Call, returning(value.code, type));
}

} // namespace decoro
