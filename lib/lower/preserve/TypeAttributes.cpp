//===- TypeAttributes.cpp - What a type loses as a template's argument ----===//

#include "lower/preserve/TypeAttributes.h"

#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace decoro {
namespace {

/// Whether the type or its elements are a typedef with one of the attributes.
template <class... Attributes> bool isTypedefWith(QualType type) {
  if (const auto *alias = type->getAs<TypedefType>())
    return (alias->getDecl()->hasAttr<Attributes>() || ...) ||
           isTypedefWith<Attributes...>(alias->desugar());
  const ArrayType *array = type->getAsArrayTypeUnsafe();
  return array && isTypedefWith<Attributes...>(array->getElementType());
}

bool reachesAttributes(QualType type) {
  if (isTypedefWith<AlignedAttr, MayAliasAttr>(type))
    return true;
  const QualType target = type->getBaseElementTypeUnsafe()->getPointeeType();
  return !target.isNull() && reachesAttributes(target);
}

bool inAnyVersion(const VarDecl &decl, const Context &context, bool (*test)(QualType)) {
  return test(decl.getType()) ||
         llvm::any_of(context.facts.versionsOf(decl),
                      [test](const VarDecl *version) { return test(version->getType()); });
}

Code valueOf(const AlignedAttr &aligned, const Context &context) {
  const Expr *value = aligned.isAlignmentExpr() ? aligned.getAlignmentExpr() : nullptr;
  if (aligned.isAlignmentExpr() && !value)
    return "__BIGGEST_ALIGNMENT__";
  if (!value)
    return "alignof(" +
           Code(context.source.rangeOf(aligned.getAlignmentType()->getTypeLoc().getSourceRange())) +
           ")";
  // Another compiler may give another value to anything but a number.
  const TokenRange written = context.rangeOf(operandAt(value).core);
  return isa<IntegerLiteral>(value->IgnoreImplicit()) && !value->getBeginLoc().isMacroID()
             ? context.source.text(written)
             : "(" + Code(written) + ")";
}

} // namespace

bool hasTypeAttributes(const VarDecl &decl, const Context &context) {
  return inAnyVersion(decl, context, reachesAttributes);
}

Code alignmentOf(const VarDecl &decl, const Code &type, const Context &context) {
  Code alignment;
  const auto raise = [&](const Code &value) {
    alignment = alignment.empty() ? value : Helper::Larger + "(" + alignment + ", " + value + ")";
  };
  if (inAnyVersion(decl, context, isTypedefWith<AlignedAttr>))
    raise("__alignof__(" + type + ")");
  for (const AlignedAttr *aligned : decl.specific_attrs<AlignedAttr>())
    raise(valueOf(*aligned, context));
  return alignment;
}

Code referenceTo(const VarDecl &decl, const std::string &name, const Code &type, Context &context) {
  if (!hasTypeAttributes(decl, context))
    return "auto &" + name;
  const std::string alias = context.freshName(name + "_type");
  context.declaredTypes[&decl] = alias;
  return "using " + alias + " = " + type + "; " + alias + " &" + name;
}

} // namespace decoro
