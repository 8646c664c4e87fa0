//===- Objects.cpp - Local objects that move into slots -------------------===//
//
//   std::string line(prompt);    becomes    ::new (f.line.storage()) std::string(prompt);
//                                           decoro::guard line_guard{f.line, visit};
//                                           auto &line = *f.line;
//
// The reference keeps the user's text working as it is. Where no other name gets in the way, it is
// bound once at the top of the body, and a resume does not have to stop for it.
//
//===----------------------------------------------------------------------===//

#include "lower/Identity.h"
#include "lower/Locations.h"
#include "lower/Lowering.h"
#include "lower/TypeAttributes.h"

#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/Sequence.h"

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

bool mayBeUnevaluated(const Stmt *statement) {
  return !statement || (!isa<LambdaExpr, StmtExpr>(statement) &&
                        llvm::all_of(statement->children(), mayBeUnevaluated));
}

/// The typedef that names a vector type, such as `__m256`. A lambda could not return one: how a
/// vector is passed depends on the target of each function.
std::optional<std::string> vectorNameOf(QualType type, const Context &context) {
  const auto *alias = type->getAs<TypedefType>();
  if (!alias || !type->isVectorType() ||
      !alias->getDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return std::nullopt;
  const StringRef name = alias->getDecl()->getName();
  return (Twine(type.isConstQualified() ? "const " : "") +
          (context.speller.isShadowed(name) ? "::" : "") + name)
      .str();
}

} // namespace

struct Lowering::Object {
  const Variable &variable;
  const Declarator &declarator;
  const Initializer &initializer;
  const VarDecl &decl;
  ArrayRef<const VarDecl *> versions;

  /// Empty until the initialiser has been lowered, if that is where it comes from.
  Code type = {};
  /// The same type as a new-expression can name it, if `type` will not do.
  bool isSimpleType = false;
  bool early = false;
  /// The lambda that gives both the type and the value.
  std::string init = {};
  std::optional<SlotId> slot = {};
  bool isPlaced = false, isBound = false;
  /// Its name belongs to a real local, whether or not it has a slot too.
  bool isLocal = false;
  /// A header could give its class a constructor or a destructor.
  bool isUncertain = false;
  /// Its `auto` is spelled as a type that a header could change.
  bool checksDeduction = false;
  /// The static that has its value, if it is a constant.
  std::string twin = {};

  bool isDependent() const { return decl.getType()->isDependentType(); }
  bool isAssignable() const {
    return !isDependent() && decl.getType()->isScalarType() && !decl.getType().hasQualifiers();
  }
  bool needsDestruction() const {
    // The user's own jump could not pass a guard.
    return isDependent() || decl.getType().isDestructedType() || (isUncertain && !variable.skipped);
  }
  /// Its type depends on a parameter that is a reference in some instantiation, or may be.
  bool mayBeReference() const {
    return isDependent() && (versions.empty() || llvm::any_of(versions, [](const VarDecl *version) {
                               return version->getType()->isReferenceType();
                             }));
  }
  bool isArray() const {
    return decl.getType()->isArrayType() || llvm::any_of(versions, [](const VarDecl *version) {
             return isa<DecompositionDecl>(version) && version->getType()->isArrayType();
           });
  }
};

bool Lowering::isEarly(const Code &type) const {
  return !context_.variables.usesNamespace() && !StringRef(context_.text(type)).contains('{') &&
         !context_.mentions(type, [this](StringRef name) {
           return context_.variables.localNames().contains(name) || name == "auto" ||
                  name == "this" || name == "decltype" || name == "__attribute__" ||
                  name.ends_with("_class");
         });
}

/// The declarator's suffix, with the bound that `name[] = {...}` leaves out.
Code Lowering::completeBound(const Object &object) const {
  const auto array = object.decl.getTypeSourceInfo()
                         ->getTypeLoc()
                         .getUnqualifiedLoc()
                         .getAs<IncompleteArrayTypeLoc>();
  if (!array)
    return object.declarator.after;
  Code bound = lengthOfList(object.initializer.core);
  if (bound.pieces().size() == 1 && !object.versions.empty())
    bound = std::to_string(
        context_.ast.getAsConstantArrayType(object.versions.front()->getType())->getZExtSize());
  // A macro may have another length for the next compiler, which then counts for itself.
  const TokenRange list = object.declarator.initializer;
  const auto hasToken = [list](auto test) {
    return llvm::any_of(llvm::seq(list.begin, list.end), test);
  };
  const auto isMacro = [this](TokenIndex token) {
    return context_.source.location(token).isMacroID();
  };
  const auto isDoubtful = [&](TokenIndex token) {
    return isMacro(token) && !context_.variables.certainty.holds(context_.source.location(token));
  };
  const Expr *core = object.initializer.core;
  const auto *braces = dyn_cast<InitListExpr>(core);
  if (const Expr *text = braces && braces->isStringLiteralInit() ? braces->getInit(0) : core;
      isa<StringLiteral>(text->IgnoreParenImpCasts()) && hasToken(isMacro)) {
    const Code literal = context_.rangeOf(text->IgnoreParenImpCasts());
    bound = "sizeof(" + literal + ") / sizeof(" + object.declarator.specifiers + ")";
  } else if (braces && hasToken(isDoubtful) && !hasSteps(list) && mayBeUnevaluated(braces)) {
    bound = context_.runtime("length_of<decltype(") + context_.runtime("type<") +
            object.declarator.type() + ">" + list + "), 64>";
  }
  const TokenIndex close = context_.indexOf(array.getRBracketLoc());
  return context_.splice(object.declarator.after.pieces().front().range, {{{close, close}, bound}});
}

void Lowering::chooseType(Object &object) {
  const VarDecl &decl = object.decl;
  const bool isDeduced = decl.getTypeSourceInfo()->getType()->getContainedDeducedType();
  Declarator written = object.declarator;
  if (!isDeduced) {
    written.after = completeBound(object);
    if (decl.isConstexpr() && written.before.empty() &&
        !decl.getTypeSourceInfo()->getType().isConstQualified())
      written.specifiers = "const " + written.specifiers;
    else if (decl.isConstexpr() && !written.before.empty())
      written.before += "const";
    object.type = written.type();
    object.isSimpleType =
        written.isSimple() && !StringRef(context_.text(object.type)).contains("__attribute");
    object.early =
        isEarly(object.type) && !(object.variable.inConstexprArm && object.isDependent());
  }
  const auto isSame = [&](const VarDecl *version) {
    return context_.ast.hasSameType(version->getType(), decl.getType());
  };
  const Certainty &certainty = context_.variables.certainty;
  // The next compiler counts the elements of such an array, which no spelling here could do.
  const bool isCounted = StringRef(context_.text(written.after)).contains('{');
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
        llvm::is_contained<StringRef>({"", "*"}, context_.text(written.before));
    std::optional<std::string> spelled = vectorNameOf(decl.getType(), context_);
    if (!spelled && (!isDoubtful || isCheckable))
      spelled = context_.speller.spell(decl.getType());
    if (spelled && !isDeduced && !context_.options.tracked)
      builder_.add(Kind::Inert,
                   "static_assert(" + context_.standard("is_same_v<") + object.type + ", " +
                       *spelled + ">, DECORO_OUTDATED);",
                   "The frame needs the type before its parts have names.");
    if (spelled) {
      object.type = *spelled;
      object.isSimpleType = !object.isArray();
      object.early = true;
      object.checksDeduction = isDoubtful && !decl.getType()->isVectorType();
    }
  }
  if (object.early && !object.isDependent() && decl.getType()->isScalarType() &&
      !certainty.ofType(decl.getType()) && !hasTypeAttributes(decl, context_)) {
    object.type = context_.runtime("scalar<") + object.type + ">";
    object.isSimpleType = true;
  }
}

/// A constant whose address may be kept has a slot, as it has natively. What needs a constant
/// expression names its twin.
void Lowering::declareTwin(Object &object) {
  const Declarator &declarator = object.declarator;
  object.twin = context_.freshName(object.decl.getName().str() + "_constant");
  twins_[&object.decl] = object.twin;
  builder_.add(
      Kind::Inert,
      "static constexpr " + declarator.type(object.twin) +
          (declarator.form == Declarator::Form::Copy ? " = " : "") + declarator.initializer + ";",
      "Each frame has its own copy of this constant, and constant expressions use this one.");
  if (!object.early) {
    object.type = "decltype(" + object.twin + ")";
    object.isSimpleType = true;
  }
}

Slot Lowering::slotFor(const Object &object) const {
  const Variable &variable = object.variable;
  Slot slot;
  slot.variable = object.decl.getIdentifier() ? object.decl.getName().str() : "elements";
  slot.name = slot.variable;
  slot.role = Slot::Role::Variable;
  slot.type = object.type;
  slot.life = variable.life;
  // An assignment stores last, so the slot may be one that the initialiser has finished reading.
  if (object.isAssignable() && object.declarator.form == Declarator::Form::Copy && !object.isPlaced)
    slot.life.begin = variable.scope.begin - 1;
  slot.origin = object.declarator.name;
  SmallVector<QualType> types;
  for (const VarDecl *version : object.versions) {
    types.push_back(version->getType());
    slot.align = std::max<std::uint64_t>(
        slot.align, context_.ast.toCharUnitsFromBits(version->getMaxAlignment()).getQuantity());
  }
  measure(slot, types, context_.ast);
  slot.alignment = alignmentOf(object.decl, object.type, context_);

  const std::string name = "`" + context_.source.text(slot.origin) + "`";
  const TokenRange live{object.isPlaced ? variable.name : variable.scope.begin,
                        variable.needed.end};
  if (context_.facts.suspensionsIn(live) == 0) {
    slot.home = Slot::Home::Stack;
    slot.reason = name + " is not needed after any suspension";
  } else if (const std::string at = context_.describeSuspension(live);
             object.decl.getType().isDestructedType() && !object.isDependent()) {
    slot.reason = name + " has a destructor, and is in scope at " + at;
  } else if (context_.variables.mentions(slot.variable,
                                         {context_.facts.firstSuspensionIn(live), live.end}) ||
             !variable.escapes) {
    slot.reason = name + " is used after " + at;
  } else {
    slot.reason = "the address of " + name + " may be used after " + at;
  }
  return slot;
}

/// Binds the name at the top of the body, if it may be.
bool Lowering::placeAtTop(Object &object) {
  // A slot for a reference has no object yet.
  if (!object.variable.hoistable || !object.early || object.mayBeReference() || machine_.result)
    return false;
  Slot slot = slotFor(object);
  if (!isEarly(slot.alignment))
    return false;
  const std::string name = slot.variable;
  const bool onStack = slot.home == Slot::Home::Stack;
  const bool isLocal = (onStack || object.variable.spills) && object.isAssignable() &&
                       object.isSimpleType && slot.alignment.empty() && !object.variable.escapes;
  const std::string kind = context_.text(slotType(machine_, slot)) + (onStack ? " stack" : "") +
                           (isLocal ? " local" : "");
  const auto [found, isFirst] = hoisted_.try_emplace(name, Hoisted{kind, std::nullopt});
  if (found->second.type != kind)
    return false;
  std::optional<SlotId> &shared = found->second.slot;
  if (shared) {
    Slot &earlier = builder_.slot(*shared);
    earlier.life.end = slot.life.end;
    earlier.stays.push_back({static_cast<unsigned>(machine_.states.size()), slot.life});
  } else if (!onStack || !isLocal) {
    shared = builder_.addSlot(std::move(slot), true, Extent::Scope);
  }
  if (isFirst && isLocal)
    machine_.bindings.push_back(
        Code::note(onStack ? "No suspension comes while this is needed, so it stays on the stack."
                           : "A loop uses this, so it is a real local between suspensions.") +
        context_.detached(object.type) + " " + name + "{};");
  else if (isFirst)
    machine_.bindings.push_back(
        Code::note("The name means the object in its slot.") +
        referenceTo("*" + builder_.access(*shared), object.decl, name, object.type, context_));
  if (isLocal && shared)
    builder_.spill(object.variable, *shared);
  object.slot = shared;
  object.isLocal = isLocal;
  object.isBound = true;
  return true;
}

void Lowering::place(Object &object, Extent extent) {
  if (!placeAtTop(object)) {
    if (!object.early && object.init.empty() && !object.isSimpleType) {
      const std::string alias = context_.freshName(object.decl.getName().str() + "_type");
      builder_.add(Kind::Inert, "using " + alias + " = " + object.type + ";",
                   "A new-expression needs a plain name for the type.");
      object.type = alias;
      object.isSimpleType = !object.isArray();
    }
    Slot slot = slotFor(object);
    const bool early = object.early && isEarly(slot.alignment);
    object.slot = builder_.addSlot(std::move(slot), early, extent, object.variable.skipped);
  }
  if (!object.isLocal)
    context_.declaredTypes.try_emplace(&object.decl, context_.runtime("declared<decltype(") +
                                                         builder_.access(*object.slot) + ")>");
  object.isPlaced = true;
}

/// Takes the type from a lambda that returns the initialiser.
void Lowering::deduce(Object &object, const Code &value) {
  const VarDecl &decl = object.decl;
  const TypeLoc written = decl.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  const AutoType *placeholder = written.getType()->getContainedAutoType();
  Code returned = value, result = "auto";
  if (!placeholder) {
    const bool needsBrackets = object.declarator.form == Declarator::Form::Copy &&
                               !(object.initializer.core && isBareList(object.initializer.core));
    returned = context_.source.rangeOf(written.getSourceRange()) +
               (needsBrackets ? "(" + value + ")" : value);
  } else if (object.isArray()) {
    returned = "(" + value + ")";
    result = "decltype(auto)";
  } else if (placeholder->isDecltypeAuto() || !object.declarator.isSimple()) {
    result = object.declarator.type();
  }
  const Code lambda = (context_.text(result) == "auto" ? "[&]" : "[&]() -> " + result) +
                      " { return " + consume(returned, result) + "; }";
  object.init =
      context_.freshName((decl.getIdentifier() ? decl.getName().str() : "elements") + "_init");
  builder_.add(Kind::Replayed, "auto " + object.init + " = " + lambda + ";",
               "The lambda gives the variable's type, and later its value.");
  object.type = "decltype(" + object.init + "())";
  if (object.isArray())
    object.type = context_.standard("remove_reference_t<") + object.type + ">";
  if (const std::string qualifiers = decl.getType().getLocalQualifiers().getAsString();
      !qualifiers.empty())
    object.type = qualifiers + " " + object.type;
}

/// A lambda that does what `T name(...)` or `T name{...}` does, whether or not T is a reference.
Code Lowering::referenceOrObject(const std::string &type, const Code &initializer) {
  const std::string name = context_.freshName("reference");
  return "[&]() -> " + type + " { if constexpr (" + context_.standard("is_reference_v<") + type +
         ">) { " + type + " " + name + initializer + "; return static_cast<" + type + ">(" + name +
         "); } else { return " + type + initializer + "; } }";
}

void Lowering::initialize(const Object &object, const Value &value) {
  using Form = Declarator::Form;
  const Form form = object.declarator.form;
  const std::string name = object.decl.getName().str();
  const std::string slot = object.slot ? builder_.access(*object.slot) : "";
  const std::string at = "::new (" + slot + ".storage()) ";
  const std::string declared = "<decltype(" + slot + ")>";
  const Code type = object.isSimpleType ? object.type : context_.runtime("declared") + declared;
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

  Code code;
  // The runtime may not be compiled for the target that a vector is returned on.
  const bool isVector =
      !object.versions.empty() && llvm::all_of(object.versions, [](const VarDecl *version) {
        return version->getType()->isVectorType();
      });
  if (!object.init.empty() && isVector)
    code = at + "auto(" + object.init + "())";
  else if (form == Form::Copy && !value.bare && value.slot.empty() && object.initializer.core &&
           !hasKeptPack(value.code) && !object.mayBeReference() &&
           (object.checksDeduction || !all(isElided) || !object.init.empty()) &&
           mustNotBeReturned(context_.facts.usesOf(object.initializer.core), context_))
    code = slot + ".holds(" + at + "auto(" + value.code + "))";
  else if (!object.init.empty())
    code = slot + ".build(" + object.init + ")";
  else if (form == Form::None && all(isVacuous) && !object.isUncertain)
    return;
  else if (object.checksDeduction && object.isAssignable())
    code = (object.isBound ? name : "*" + slot) + " = " + context_.runtime("as_auto<") +
           object.type + ">(" + value.code + ")";
  else if (object.checksDeduction)
    code = slot + ".build_as_auto([&] { return " + value.code + "; })";
  else if (object.isArray() && isa<DecompositionDecl>(object.decl))
    code = slot + ".build([&]() -> decltype(auto) { return (" + value.code + "); })";
  // GCC 8 destroys the first elements after a throw only in an array's own `new`.
  else if (form != Form::None && !object.versions.empty() &&
           llvm::all_of(object.versions, isRowOfObjects))
    code = at + context_.runtime("element_in") + declared + "[" + context_.runtime("length_in") +
           declared + "]" + value.code;
  else if (object.isArray())
    code = at + list(context_.runtime("array_in") + declared,
                     form == Form::None ? Code() : "{" + value.code + "}");
  else if (object.isAssignable() && form == Form::Copy)
    code = (object.isBound ? name : "*" + slot) + " = " + value.code;
  else if (object.isLocal)
    code = name + " = " + type + value.code;
  else if (object.mayBeReference() && form != Form::None && form != Form::Copy)
    code = slot + ".build(" +
           referenceOrObject(context_.runtime("declared") + declared, value.code) + ")";
  else if (form == Form::None)
    code = at + type + defaultsOfConstructor(object.decl, context_);
  else if (form != Form::Copy || (value.bare && !object.mayBeReference()))
    code = at + list(type, value.code);
  else if ((isVector && !object.mayBeReference()) ||
           (value.slot.empty() && all(isElided) && !context_.ast.getLangOpts().CUDA))
    code = at + type + "(" + value.code + ")";
  else
    code = slot + ".build([&]() -> " + type + " { return " + value.code + "; })";
  builder_.add(Kind::Build, (object.init.empty() ? consume(code) : code) + ";",
               "The variable is built in place, and is never moved.");
}

/// Builds an aggregate or the value of a statement expression straight into the variable.
bool Lowering::buildInSlot(Object &object) {
  const Expr *core = object.initializer.core;
  if (!core || !isBuiltInSlot(core, false) || !initializesDirectly(core))
    return false;
  core = unparenthesized(core);
  const Variable &variable = object.variable;
  if (const auto *block = dyn_cast<StmtExpr>(core)) {
    const Value result = flattenBlock(
        *block, {{},
                 Slot::Role::Variable,
                 true,
                 TokenRange{variable.life.begin, variable.scope.end},
                 object.decl.getIdentifier() ? object.decl.getName().str() : "elements"});
    object.slot = builder_.slotAt(result.slot);
    object.isBound = false;
    context_.declaredTypes[&object.decl] =
        context_.runtime("declared<decltype(") + result.slot + ")>";
    return true;
  }
  if (object.type.empty())
    object.type = writtenTypeOf(core);
  if (!std::exchange(object.isPlaced, true))
    place(object, Extent::Beyond);
  buildPiecewise(core, builder_.access(*object.slot), false);
  builder_.own(*object.slot, Extent::Beyond, object.needsDestruction());
  return true;
}

void Lowering::bindName(const Object &object) {
  if (object.isBound)
    return;
  const std::string slot = builder_.access(*object.slot);
  if (isa<DecompositionDecl>(object.decl))
    bindElements(object.variable, object.declarator, {slot + ".get()", slot, true});
  else if (object.variable.skipped)
    context_.replacements[&object.decl] = "(*" + slot + ")";
  else
    builder_.add(
        Kind::Replayed,
        Code(object.decl.getType().isConstQualified() && !hasTypeAttributes(object.decl, context_)
                 ? "const "
                 : "") +
            referenceTo("*" + slot, object.decl, object.decl.getName().str(), object.type,
                        context_),
        "From here on, the name means the object in the slot.");
}

void Lowering::declareObject(const Variable &variable, const Declarator &declarator,
                             const Initializer &initializer) {
  Object object{variable, declarator, initializer, *variable.decl,
                context_.facts.versionsOf(*variable.decl)};
  object.isUncertain = context_.variables.isUncertainObject(object.decl);
  chooseType(object);
  if (variable.constant && variable.inTheWay) {
    declareTwin(object);
    builder_.fullExpression(declarator.name, [&] {
      place(object, Extent::Beyond);
      builder_.add(Kind::Build, builder_.access(*object.slot) + ".copy(" + object.twin + ");");
      // A constant's destructor has run at compile time ([expr.const]).
      builder_.own(*object.slot, Extent::Beyond, false);
      return Ending::Open;
    });
    return bindName(object);
  }
  // A variable is in scope in its own initialiser.
  if (!object.type.empty() && initializer.core &&
      context_.variables.mentions(object.decl.getName(), declarator.initializer)) {
    object.isPlaced = true;
    place(object, Extent::Scope);
    bindName(object);
    object.isBound = true;
  }

  bool stays = false;
  builder_.fullExpression(declarator.initializer, [&] {
    if (buildInSlot(object))
      return Ending::Open;
    Value value = evaluate(initializer, Demand::Extended, {});
    if (initializer.core)
      value.code = context_.splice(declarator.initializer,
                                   {{context_.rangeOf(initializer.core), value.code}});
    builder_.origin = variable.name;
    stays = !variable.inTheWay && !object.isPlaced && !builder_.hasCleanups() &&
            !hasKeptPack(value.code);
    if (stays) {
      builder_.add(Kind::Plain, declarator.with(value.code),
                   "No suspension comes while this variable is needed, so it stays on the stack.");
      return Ending::Open;
    }
    if (object.type.empty())
      deduce(object, value.code);
    if (!object.isPlaced)
      place(object, Extent::Beyond);
    initialize(object, value);
    if (object.isUncertain && !object.needsDestruction())
      builder_.add(Kind::Inert,
                   "static_assert(!" + context_.runtime("detail::has_destructor<") +
                       context_.runtime("declared<decltype(") + builder_.access(*object.slot) +
                       ")>>, DECORO_OUTDATED);",
                   "A jump passes this declaration, so it can have no guard.");
    if (object.slot)
      builder_.own(*object.slot, Extent::Beyond, object.needsDestruction());
    return Ending::Open;
  });
  if (!stays)
    bindName(object);
}

} // namespace decoro
