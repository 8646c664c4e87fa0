//===- ObjectType.cpp - The type of the slot of a local object ------------===//

#include "lower/statements/Object.h"

#include "lower/preserve/TypeAttributes.h"
#include "spell/CommonType.h"
#include "spell/Lists.h"

#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace decoro {
namespace {

bool mayBeUnevaluated(const Stmt *statement) {
  return !statement || (!isa<LambdaExpr, StmtExpr>(statement) &&
                        llvm::all_of(statement->children(), mayBeUnevaluated));
}

/// The typedef that names a vector type, such as `__m256`. A lambda could not return one: how a
/// vector is passed depends on the target of each function.
std::optional<Code> vectorNameOf(QualType type, const Context &context) {
  const auto *alias = type->getAs<TypedefType>();
  if (!alias || !type->isVectorType() ||
      !alias->getDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return std::nullopt;
  const StringRef name = alias->getDecl()->getName();
  return (type.isConstQualified() ? "const " : "") +
         (context.speller.isShadowed(name) ? Code("::" + name.str()) : Code::name(name.str()));
}

/// The declarator's suffix, with the bound that `name[] = {...}` leaves out.
Code completeBound(const Object &object, const Context &context) {
  const auto array = object.decl.getTypeSourceInfo()
                         ->getTypeLoc()
                         .getUnqualifiedLoc()
                         .getAs<IncompleteArrayTypeLoc>();
  if (!array)
    return object.declarator.after;
  Code bound = lengthOfList(object.initializer.core, context);
  if (!object.versions.empty() &&
      llvm::none_of(context.syntax.operandsOf(object.initializer.core), isExpansion))
    bound = std::to_string(
        context.ast.getAsConstantArrayType(object.versions.front()->getType())->getZExtSize());
  // A macro may have another length for the next compiler, which then counts for itself.
  const TokenRange list = object.declarator.initializer;
  const auto hasToken = [list](auto test) {
    return llvm::any_of(llvm::seq(list.begin, list.end), test);
  };
  const auto isMacro = [&](TokenIndex token) { return context.source.location(token).isMacroID(); };
  const auto isDoubtful = [&](TokenIndex token) {
    return isMacro(token) && !context.variables.certainty.holds(context.source.location(token));
  };
  const Expr *core = object.initializer.core;
  const auto *braces = dyn_cast<InitListExpr>(core);
  if (const Expr *text = braces && braces->isStringLiteralInit() ? braces->getInit(0) : core;
      isa<StringLiteral>(text->IgnoreParenImpCasts()) && hasToken(isMacro)) {
    const Code literal = context.rangeOf(text->IgnoreParenImpCasts());
    bound = "sizeof(" + literal + ") / sizeof(" + object.declarator.specifiers + ")";
  } else if (braces && hasToken(isDoubtful) && !context.facts.hasSteps(list) &&
             mayBeUnevaluated(braces)) {
    bound = Helper::LengthOf + "<decltype(" + Helper::TypeAlias + "<" + object.declarator.type() +
            ">" + list + "), 64>";
  }
  const TokenIndex close = context.indexOf(array.getRBracketLoc());
  return context.splice(object.declarator.after.pieces().front().range, {{{close, close}, bound}});
}

/// The type of an `auto` in a template, if one spelling before the body serves every instance.
std::optional<Code> deducedField(const Object &object, const Context &context) {
  const QualType written = object.decl.getTypeSourceInfo()->getType();
  const auto *placeholder = dyn_cast<AutoType>(written.getTypePtr());
  const Expr *core = object.initializer.core;
  if (!placeholder || placeholder->isDecltypeAuto() || written.isVolatileQualified() ||
      object.isArray() || (core && isBareList(core)) || object.variable.constant ||
      hasTypeAttributes(object.decl, context))
    return std::nullopt;
  SmallVector<TypeIn> types;
  for (const VarDecl *version : object.versions)
    types.push_back(
        {version->getType().getUnqualifiedType(), cast<FunctionDecl>(version->getDeclContext())});
  if (llvm::any_of(types, [](const TypeIn &each) { return each.type->isVectorType(); }))
    return std::nullopt;
  std::optional<Code> type = object.initializer.deduced.empty() ? spellForField(types, context)
                                                                : object.initializer.deduced;
  if (!type || !written.isConstQualified())
    return type;
  return llvm::any_of(types,
                      [](const TypeIn &each) {
                        return each.type->isScalarType() && !each.type->isArithmeticType();
                      })
             ? *type + " const"
             : "const " + *type;
}

} // namespace

void chooseType(Object &object, Context &context, Builder &builder) {
  const VarDecl &decl = object.decl;
  const bool isDeduced = decl.getTypeSourceInfo()->getType()->getContainedDeducedType();
  Declarator written = object.declarator;
  if (!isDeduced) {
    written.after = completeBound(object, context);
    if (decl.isConstexpr() && written.before.empty() &&
        !decl.getTypeSourceInfo()->getType().isConstQualified())
      written.specifiers = "const " + written.specifiers;
    else if (decl.isConstexpr() && !written.before.empty())
      written.before += "const";
    object.type = written.type();
    object.isSimpleType = written.isSimple() && !context.hasToken(object.type, tok::kw___attribute);
    object.early =
        context.isEarly(object.type) && !(object.variable.inConstexprArm && object.isDependent());
  }
  const auto isSame = [&](const VarDecl *version) {
    return context.ast.hasSameType(version->getType(), decl.getType());
  };
  const Certainty &certainty = context.variables.certainty;
  // The next compiler counts the elements of such an array, which no spelling here could do.
  const bool isCounted = context.hasToken(written.after, tok::l_brace);
  if (!object.early && !isCounted && llvm::all_of(object.versions, isSame)) {
    const AutoType *placeholder = decl.getTypeSourceInfo()->getType()->getContainedAutoType();
    const bool isDoubtful = isDeduced && !object.variable.constant &&
                            !llvm::all_of(object.versions, [&](const VarDecl *version) {
                              return certainty.ofExpression(version->getInit());
                            });
    const Expr *core = object.initializer.core;
    const bool isCheckable =
        placeholder && !placeholder->isDecltypeAuto() && !object.isArray() &&
        !(core && isBareList(core)) &&
        (written.before.empty() ||
         (isOneToken(written.before) && context.hasToken(written.before, tok::star)));
    std::optional<Code> spelled = vectorNameOf(decl.getType(), context);
    if (!spelled && (!isDoubtful || isCheckable))
      spelled = context.speller.spell(decl.getType());
    if (spelled && !isDeduced && !context.options.tracked)
      builder.add(StepKind::Inert,
                  "static_assert(" + context.standard("is_same_v<") + object.type + ", " +
                      *spelled + ">, " + Helper::Outdated + ");",
                  "The frame needs the type before its parts have names.");
    if (spelled) {
      object.type = *spelled;
      object.isSimpleType = !object.isArray();
      object.early = true;
      object.checksDeduction = isDoubtful && !decl.getType()->isVectorType();
    }
  }
  if (const std::optional<Code> type =
          isDeduced && object.isDependent() ? deducedField(object, context) : std::nullopt) {
    object.type = *type;
    object.isSimpleType = object.early = true;
    object.checksDeduction = object.initializer.deduced.empty();
  }
  if (object.early && !object.isDependent() && decl.getType()->isScalarType() &&
      !certainty.ofType(decl.getType()) && !hasTypeAttributes(decl, context)) {
    object.type = Helper::Scalar + "<" + object.type + ">";
    object.isSimpleType = true;
  }
}

} // namespace decoro
