//===- Objects.cpp - Local objects that move into slots -------------------===//
//
//   std::string line(prompt);    becomes    ::new (f.line.storage()) std::string(prompt);
//                                           guard f.line;
//                                           auto &line = *f.line;
//
// The reference keeps the user's text working as it is. Where no other name gets in the way, it is
// bound once at the top of the body.
//
//===----------------------------------------------------------------------===//

#include "lower/statements/Objects.h"

#include "analysis/ByValue.h"
#include "analysis/Identity.h"
#include "lower/expressions/Members.h"
#include "lower/preserve/TypeAttributes.h"
#include "lower/statements/Object.h"
#include "lower/statements/References.h"

#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace decoro {
namespace {

Bind bindingOf(const Object &object, Context &context) {
  // The lambda that a type is taken from is out of scope by now.
  const Code type = object.init.empty() ? object.type : typeIn(named(*object.slot));
  const bool isConst =
      object.decl.getType().isConstQualified() && !hasTypeAttributes(object.decl, context);
  return {Code(isConst ? "const " : "") +
              referenceTo(object.decl, object.decl.getName().str(), type, context),
          objectIn(*object.slot)};
}

/// Whether the destructor of a temporary may throw once the variable has been built. Clang
/// does not destroy the variable then.
bool mayThrowAtEnd(const Stmt *init) {
  const auto *bound = dyn_cast_if_present<CXXBindTemporaryExpr>(init);
  if (bound &&
      !bound->getTemporary()->getDestructor()->getType()->castAs<FunctionProtoType>()->isNothrow())
    return true;
  return init && !isa<LambdaExpr>(init) && llvm::any_of(init->children(), mayThrowAtEnd);
}

} // namespace

/// A constant whose address may be kept has a slot, as it has natively. What needs a constant
/// expression names its twin.
void Objects::declareTwin(Object &object) {
  const Declarator &declarator = object.declarator;
  object.twin = context_.freshName(object.decl.getName().str() + "_constant");
  context_.twins[&object.decl] = object.twin;
  builder_.add(
      StepKind::Inert,
      "static constexpr " + declarator.type(object.twin) +
          (declarator.form == Declarator::Form::Copy ? " = " : "") + declarator.initializer + ";",
      "Each frame has its own copy of this constant, and constant expressions use this one.");
  if (!object.early) {
    object.type = "decltype(" + Code::name(object.twin) + ")";
    object.isSimpleType = true;
  }
}

Slot Objects::slotFor(const Object &object) const {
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
bool Objects::placeAtTop(Object &object) {
  // A slot for a reference has no object yet.
  if (!object.variable.hoistable || !object.early || object.mayBeReference() ||
      builder_.machine().result)
    return false;
  Slot slot = slotFor(object);
  if (!context_.isEarly(slot.alignment))
    return false;
  const std::string name = slot.variable;
  const bool onStack = slot.home == Slot::Home::Stack;
  const bool isLocal = (onStack || object.variable.spills) && object.isAssignable() &&
                       object.isSimpleType && slot.alignment.empty() && !object.variable.escapes;
  const Form form{context_.flattened(slot.type), context_.flattened(slot.alignment), onStack,
                  isLocal, isLocal && object.declarator.form != Declarator::Form::None};
  const auto [found, isFirst] = hoisted_.try_emplace(name, Hoisted{form, std::nullopt});
  if (found->second.form != form || (found->second.slot && !builder_.mayReuse(*found->second.slot)))
    return false;
  std::optional<SlotRef> &shared = found->second.slot;
  if (shared) {
    Slot &earlier = builder_.slot(*shared);
    earlier.life.end = slot.life.end;
    earlier.stays.push_back({static_cast<unsigned>(builder_.machine().states.size()), slot.life});
  } else if (!onStack || !isLocal) {
    shared = builder_.addSlot(std::move(slot), /*early=*/true, Lifetime::Scope);
  }
  if (isFirst && isLocal)
    builder_.addAtTop(
        Statement{StepKind::Replayed, context_.detached(object.type) + " " + name +
                                          (form.hasInitializer ? ";" : "{};")},
        onStack ? "No suspension comes while `" + name + "` is needed, so it stays on the stack."
                : "A loop uses `" + name + "`, so it is a real local between suspensions.");
  else if (isFirst)
    builder_.addAtTop(
        Bind{referenceTo(object.decl, name, object.type, context_), objectIn(*shared)});
  if (isLocal && shared)
    builder_.spill(object.variable, *shared);
  object.slot = shared;
  object.isLocal = isLocal;
  object.isBound = object.isAtTop = true;
  if (shared && !isLocal)
    llvm::append_range(builder_.slot(*shared).uses, context_.uses.evaluationsOf(object.decl));
  return true;
}

void Objects::place(Object &object, Lifetime lifetime) {
  if (!placeAtTop(object)) {
    if (!object.early && object.init.empty() && object.lambda.empty() && !object.isSimpleType) {
      const std::string alias = context_.freshName(object.decl.getName().str() + "_type");
      builder_.add(StepKind::Inert, "using " + alias + " = " + object.type + ";",
                   "A new-expression needs a plain name for the type.");
      object.type = Code::name(alias);
      object.isSimpleType = !object.isArray();
    }
    Slot slot = slotFor(object);
    const bool early = object.early && context_.isEarly(slot.alignment);
    // No resume may pass what gives a slot on the stack its type.
    if (!early && object.variable.inTheWay && (!object.init.empty() || !object.lambda.empty()))
      slot.home = Slot::Home::Late;
    slot.uses = context_.uses.evaluationsOf(object.decl);
    object.slot = builder_.addSlot(std::move(slot), early, lifetime);
  }
  if (!object.isLocal)
    context_.declaredTypes.try_emplace(&object.decl, typeIn(named(*object.slot)));
  object.isPlaced = true;
}

/// Takes the type from a lambda that returns the initialiser.
void Objects::deduce(Object &object, const Value &initial) {
  const Code &value = initial.code;
  const VarDecl &decl = object.decl;
  const TypeLoc written = decl.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  const AutoType *placeholder = written.getType()->getContainedAutoType();
  Code returned = value, result;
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
  const Code lambda =
      returning(builder_.withPacks(returned, result.empty() ? "auto" : result), result);
  const auto isVector = [](const VarDecl *version) { return version->getType()->isVectorType(); };
  if (object.variable.inTheWay && !object.isArray() && !decl.getType().hasLocalQualifiers() &&
      !decl.hasAttrs() && !hasTypeAttributes(decl, context_) &&
      llvm::none_of(object.versions, isVector) && !(placeholder && placeholder->isDecltypeAuto()) &&
      !(object.initializer.core &&
        mustNotBeReturned(context_.facts.usesOf(object.initializer.core), context_))) {
    object.lambda = lambda;
    return;
  }
  object.init =
      context_.freshName((decl.getIdentifier() ? decl.getName().str() : "elements") + "_init");
  const Statement declaration{StepKind::Replayed, "auto " + object.init + " = " + lambda + ";"};
  const std::string note = "The lambda gives the type of `" +
                           context_.source.text(object.declarator.name) + "`, and later its value.";
  // Captured by name, a structured binding would be a reference, and `decltype(auto)` would say so.
  if (placeholder && placeholder->isDecltypeAuto() && isOneToken(returned))
    builder_.add(Step{declaration, builder_.origin, note});
  else
    builder_.add(declaration, note);
  object.type = "decltype(" + Code::name(object.init) + "())";
  if (object.isArray())
    object.type = context_.standard("remove_reference_t<") + object.type + ">";
  if (const std::string qualifiers = decl.getType().getLocalQualifiers().getAsString();
      !qualifiers.empty())
    object.type = qualifiers + " " + object.type;
}

void Objects::own(const Object &object) {
  Slot &slot = builder_.slot(*object.slot);
  // It has no destructor in any instance, so its storage may be given away before its scope ends.
  const bool endsEarly =
      slot.home != Slot::Home::Late && object.variable.life.end < object.variable.scope.end;
  const bool needsDestruction = object.needsDestruction() && !endsEarly;
  if (!needsDestruction &&
      (object.isUncertain || (object.isDependent() && !context_.options.tracked)))
    builder_.add(StepKind::Inert,
                 "static_assert(!" + Helper::HasDestructor + "<" + typeIn(named(*object.slot)) +
                     ">, " + Helper::Outdated + ");",
                 "Nothing will destroy `" + slot.variable + "`, so it must have no destructor.");
  if (llvm::any_of(object.versions,
                   [](const VarDecl *version) { return mayThrowAtEnd(version->getInit()); }))
    slot.hasBuild = false;
  builder_.own(*object.slot, Lifetime::Beyond, needsDestruction);
}

/// Builds an aggregate or the value of a statement expression straight into the variable.
bool Objects::buildInSlot(Object &object) {
  const Expr *core = object.initializer.core;
  if (!core || !needs_.isBuiltInSlot(core, /*split=*/false) || !initializesDirectly(core, context_))
    return false;
  core = unparenthesized(core);
  const Variable &variable = object.variable;
  if (const auto *block = dyn_cast<StmtExpr>(core)) {
    const Value result = expressions_.flattenBlock(
        *block, {{},
                 Slot::Role::Variable,
                 true,
                 TokenRange{variable.life.begin, variable.scope.end},
                 object.decl.getIdentifier() ? object.decl.getName().str() : "elements"});
    object.slot = result.slot;
    object.type = {};
    object.isBound = false;
    context_.declaredTypes[&object.decl] = typeIn(named(*result.slot));
    return true;
  }
  if (object.type.empty())
    object.type = writtenTypeOf(core, context_);
  if (!std::exchange(object.isPlaced, true))
    place(object, Lifetime::Beyond);
  builder_.slot(*object.slot).hasBuild = false;
  Members(*this).buildMemberwise(core, named(*object.slot));
  own(object);
  return true;
}

void Objects::bindName(const Object &object) {
  if (object.isBound)
    return;

  if (isa<DecompositionDecl>(object.decl))
    References(*this).bindElements(object.variable, object.declarator, Value::in(*object.slot));
  else if (object.variable.skipped)
    context_.replacements[&object.decl] = "(" + objectIn(*object.slot) + ")";
  else
    builder_.add(References(*this).movable(bindingOf(object, context_), object.variable,
                                           [&](const ValueDecl &) -> Code {
                                             if (hasTypeAttributes(object.decl, context_))
                                               return {};
                                             return object.decl.getType().isConstQualified() &&
                                                            object.type.empty()
                                                        ? Helper::AsConst + "(" +
                                                              objectIn(*object.slot) + ")"
                                                        : objectIn(*object.slot);
                                           }),
                 "From here on, the name means the object in the slot.");
}

void Objects::declareObject(const Variable &variable, const Declarator &declarator,
                            const Initializer &initializer) {
  Object object{variable, declarator, initializer, *variable.decl,
                context_.facts.versionsOf(*variable.decl)};
  object.isUncertain = context_.variables.isUncertainObject(object.decl);
  chooseType(object, context_, builder_);
  if (variable.constant && variable.inTheWay) {
    declareTwin(object);
    builder_.fullExpression(declarator.name, [&] {
      place(object, Lifetime::Beyond);
      builder_.add(Build{Build::How::Copy, named(*object.slot), object.twin, object.slot->id});
      // A constant's destructor has run at compile time ([expr.const]).
      builder_.own(*object.slot, Lifetime::Beyond, false);
      return Ending::Open;
    });
    return bindName(object);
  }
  // A variable is in scope in its own initialiser.
  if (!object.type.empty() && initializer.core &&
      context_.variables.mentions(object.decl.getName(), declarator.initializer)) {
    object.isPlaced = true;
    place(object, Lifetime::Scope);
    bindName(object);
    object.isBound = true;
  }

  bool stays = false;
  builder_.fullExpression(declarator.initializer, [&] {
    if (buildInSlot(object))
      return Ending::Open;
    Value value = initializer.evaluate(Demand::Extended, {}, expressions_, keeper_);
    if (initializer.core)
      value.code = context_.splice(declarator.initializer,
                                   {{context_.rangeOf(initializer.core), value.code}});
    builder_.origin = variable.name;
    stays = !variable.inTheWay && !object.isPlaced && !builder_.hasCleanups() &&
            !builder_.hasPack(value.code);
    if (stays) {
      builder_.add(kindOf(object.decl, context_), declarator.with(value.code),
                   "No suspension comes while `" + context_.source.text(declarator.name) +
                       "` is needed, so it stays on the stack.");
      return Ending::Open;
    }
    const std::size_t before = builder_.size();
    if (object.type.empty())
      deduce(object, value);
    if (!object.isPlaced)
      place(object, Lifetime::Beyond);
    if (std::optional<Build> build = buildOf(object, value, context_, builder_))
      builder_.add(std::move(*build), object.isLocal
                                          ? "`" + context_.source.text(declarator.name) +
                                                "` is a real local, and gets its initial value."
                                          : "");
    else if (object.slot)
      builder_.slot(*object.slot).hasBuild = false;
    if (!object.init.empty() && builder_.slot(*object.slot).home == Slot::Home::Late)
      builder_.encloseAfter(before);
    if (object.slot)
      own(object);
    return Ending::Open;
  });
  if (!stays)
    bindName(object);
}

} // namespace decoro
