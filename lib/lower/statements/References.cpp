//===- References.cpp - References and structured bindings ----------------===//
//
// No jump may enter the scope of a reference. So what it refers to is kept, and machine/Names.h
// finds a way to each use of its name:
//
//   const auto &name = load();    becomes    ::new (f.name.storage()) auto(load());
//                                            const auto &name = f.name.get();
//
//===----------------------------------------------------------------------===//

#include "lower/statements/References.h"

#include "analysis/Bindings.h"
#include "analysis/Places.h"
#include "lower/preserve/TypeAttributes.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

/// How the type that a reference refers to differs from that of the value that is kept for it.
enum class Relation : std::uint8_t { Same, AddsConst, Cast, Other };

Relation relationOf(const VarDecl &decl, const Initializer &initializer, const Context &context) {
  const QualType written = decl.getTypeSourceInfo()->getType().getNonReferenceType();
  if (hasTypeAttributes(decl, context) || written.isVolatileQualified())
    return Relation::Other;
  const ArrayRef<Use> uses = initializer.core ? context.facts.usesOf(initializer.core)
                                              : ArrayRef<Use>(initializer.known.uses);
  const Relation relation = written.isConstQualified() ? Relation::AddsConst : Relation::Same;
  const bool fits = llvm::all_of(uses, [&](const Use &use) {
    const Plan plan = planFor(use, context.ast, Wanted::Value);
    const QualType kept = (!plan.later.empty() ? plan.later.back().type
                           : plan.core         ? plan.core->type
                                               : use.core->getType())
                              .getNonReferenceType();
    const QualType bound = use.outer()->getType();
    return !bound->isFunctionType() &&
           context.ast.hasSameType(bound, relation == Relation::Same ? kept : kept.withConst());
  });
  if (fits && (!uses.empty() || isa<AutoType>(written.getTypePtr())))
    return relation;
  return decl.getTypeSourceInfo()->getType()->isLValueReferenceType() &&
                 !written->getContainedDeducedType()
             ? Relation::Cast
             : Relation::Other;
}

} // namespace

/// GCC binds a reference to a copy of a packed member, and Clang to the member. Each gets its way.
std::optional<Value> References::bindToPacked(const Initializer &initializer, SlotRequest request) {
  const ArrayRef<Use> uses =
      initializer.core ? context_.facts.usesOf(initializer.core) : ArrayRef<Use>();
  const auto isConstPacked = [&](const Use &use) {
    const QualType bound = use.outer()->getType();
    return isPackedMember(use.core) && use.core->isLValue() && bound.isConstQualified() &&
           !bound->isArrayType() && !use.core->refersToBitField() &&
           context_.ast.hasSameUnqualifiedType(bound, use.core->getType()) &&
           context_.ast.hasSameType(bound, uses.front().outer()->getType());
  };
  if (uses.empty() || !llvm::all_of(uses, isConstPacked))
    return std::nullopt;
  const Value member = expressions_.unkept({initializer.core, {}}, /*split=*/false);
  Storage storage = storageFor({uses.front().outer()->getType()}, /*dependent=*/false, context_);
  storage.type = Helper::BoundToPacked + "<" +
                 (storage.early ? storage.type : "decltype(" + member.code + ")") + ">";
  storage.way = Storage::Way::Convert;
  request.crosses |= request.isInTheWay;
  return keeper_.store(member, storage, context_.rangeOf(initializer.core), request);
}

/// Each binding of the name converts `value` again. Where that may read the object or
/// make a temporary, this keeps the result of the conversion.
Value References::convertOnce(const Value &value, const Declarator &declarator,
                              const Initializer &initializer, const SlotRequest &request) {
  const ArrayRef<Use> uses = initializer.core ? context_.facts.usesOf(initializer.core)
                                              : ArrayRef<Use>(initializer.known.uses);
  const bool isUnknown =
      uses.empty() && context_.options.header && !value.bare &&
      !context_.mentions(declarator.type(), [](StringRef name) { return name == "auto"; });
  if (!request.isInTheWay || (!isUnknown && llvm::none_of(uses, [](const Use &use) {
        return llvm::any_of(use.wrappers, findsVirtualBase);
      })))
    return value;
  Storage storage;
  storage.prefix = Helper::Referred + "<" + declarator.type() + ", ";
  storage.suffix = ">";
  storage.needsDestruction = isUnknown;
  SlotRequest kept = request;
  kept.crosses = true;
  return keeper_.store(value, storage, declarator.name, kept);
}

Bind References::movable(Bind bind, const Variable &variable,
                         llvm::function_ref<Code(const ValueDecl &)> standIn) {
  SmallVector<const ValueDecl *> names{variable.decl};
  if (const auto *decomposed = dyn_cast<DecompositionDecl>(variable.decl))
    names.assign(decomposed->bindings().begin(), decomposed->bindings().end());
  if (!context_.uses.isPortable(bind.declared + bind.object, variable) ||
      llvm::any_of(names, std::mem_fn(&ValueDecl::isParameterPack)))
    return bind;
  for (const ValueDecl *decl : names) {
    Bind::Name &name = bind.names.emplace_back(context_.uses.of(variable, *decl));
    name.standIn = standIn(*decl);
    if (!name.standIn.empty())
      context_.standIns[decl] = name.standIn;
    else if (variable.isCondition)
      return {bind.declared, bind.object};
  }
  return bind;
}

/// Whether it is certain, before its initialiser is lowered, that every use can take a stand-in.
bool References::mayStandIn(const Variable &variable, const Declarator &declarator,
                            const Initializer &initializer) const {
  const VarDecl &decl = *variable.decl;
  return !isa<DecompositionDecl>(decl) && context_.uses.of(variable, decl).fixed.empty() &&
         context_.uses.isPortable(declarator.head, variable) &&
         relationOf(decl, initializer, context_) != Relation::Other;
}

Code References::standInFor(const Variable &variable, const Declarator &declarator,
                            const Initializer &initializer, const Value &value) {
  const VarDecl &decl = *variable.decl;
  Relation relation = relationOf(decl, initializer, context_);
  if (relation == Relation::Other || value.bare)
    return {};
  if (relation == Relation::Cast)
    return "static_cast<" + declarator.type() + ">(" + value.code + ")";
  // A slot that was made for this reference may as well have its type.
  if (value.slot && relation == Relation::AddsConst && !decl.getType()->isDependentType() &&
      llvm::all_of(context_.facts.versionsOf(decl), [](const VarDecl *version) {
        return operandAt(version->getInit()).core->isLValue() &&
               !extendsTemporary(version->getInit());
      }))
    if (Slot &slot = builder_.slot(*value.slot);
        slot.variable == decl.getName() && slot.home != Slot::Home::Late && !slot.needsDestruction)
      if (const std::optional<Code> type = context_.speller.spell(decl.getType());
          type && decl.getType()->isLValueReferenceType()) {
        slot.type = *type;
        relation = Relation::Same;
      }
  return relation == Relation::Same
             ? (isOneToken(value.code) || value.slot ? value.lvalue()
                                                     : Helper::Lvalue + "(" + value.code + ")")
             : Helper::AsConst + "(" + value.lvalue() + ")";
}

/// The member, the element or the `std::get` that a name of a structured binding stands for.
Code References::elementOf(const BindingDecl &binding, const Variable &variable,
                           const Value &whole) const {
  const auto &decl = *cast<DecompositionDecl>(variable.decl);
  const std::size_t index = llvm::find(decl.bindings(), &binding) - decl.bindings().begin();
  const bool addsConst =
      decl.getType()->isReferenceType() &&
      decl.getTypeSourceInfo()->getType().getNonReferenceType().isConstQualified();
  const Code object = addsConst ? Helper::AsConst + "(" + whole.lvalue() + ")" : whole.lvalue();
  const auto spell = [&](const VarDecl *version) -> Code {
    const QualType type = version->getType().getNonReferenceType();
    const auto *member = dyn_cast_if_present<MemberExpr>(
        cast<DecompositionDecl>(version)->bindings()[index]->getBinding());
    const Code members = addsConst ? object + "." : whole.members();
    if (type.isVolatileQualified())
      return {};
    if (type->isArrayType())
      return "(" + object + ")[" + std::to_string(index) + "]";
    if (isStandardTuple(type, true))
      return type->getAsCXXRecordDecl()->getName() == "pair"
                 ? members + (index == 0 ? "first" : "second")
                 : context_.standard("get<") + std::to_string(index) + ">(" + object + ")";
    // A header may put the members in another order.
    return member && member->getMemberDecl()->getDeclContext() == type->getAsCXXRecordDecl() &&
                   context_.variables.certainty.holds(member->getMemberDecl()->getLocation())
               ? members + member->getMemberDecl()->getName().str()
               : Code();
  };
  const auto all = llvm::map_to_vector(context_.facts.versionsOf(decl), spell);
  return !all.empty() && llvm::all_equal(all) ? all.front() : Code();
}

void References::declareReference(const Variable &variable, const Declarator &declarator,
                                  const Initializer &initializer) {
  const VarDecl &decl = *variable.decl;
  const bool isDecomposed = isa<DecompositionDecl>(decl);
  SlotRequest request{"whole", Slot::Role::Variable, variable.crosses,
                      TokenRange{variable.life.begin, variable.scope.end}, decl.getName().str()};
  request.isInTheWay = variable.inTheWay;
  // If the Bind stays in the way, each resume reads the slot.
  request.crosses |= variable.inTheWay && !mayStandIn(variable, declarator, initializer);
  Value value;
  bool declared = false, isPacked = false;
  builder_.fullExpression(declarator.initializer, [&] {
    const bool isSimple = !variable.inTheWay &&
                          (!initializer.core || !needs_.of({initializer.core, {}}, nullptr).any);
    if (isSimple && !context_.facts.hasSteps(declarator.initializer)) {
      value.code = initializer.core ? Code(declarator.initializer) : initializer.synthetic;
      builder_.add(kindOf(decl, context_), declarator.with(value.code));
      declared = true;
    } else if (std::optional<Value> packed = bindToPacked(initializer, request)) {
      value = std::move(*packed);
      isPacked = true;
    } else {
      value = convertOnce(initializer.evaluate(Demand::Everything, request, expressions_, keeper_),
                          declarator, initializer, request);
    }
    return Ending::Open;
  });
  if (declared)
    return;
  if (value.slot && request.crosses && !variable.crosses && !isPacked)
    if (Slot &slot = builder_.slot(*value.slot);
        slot.home == Slot::Home::Field && slot.role == Slot::Role::Variable)
      slot.nameOnStack = context_.freshName(slot.name + "_slot");
  if (isDecomposed)
    return bindElements(variable, declarator, value);
  // `auto` would now be deduced from a slot, which has lost the attributes of a typedef.
  const std::optional<Code> spelled =
      decl.getType()->getContainedAutoType() && hasTypeAttributes(decl, context_)
          ? context_.speller.spell(decl.getType())
          : std::nullopt;
  const Bind bind{spelled ? *spelled + decl.getName().str() : declarator.head, value.code};
  builder_.add(movable(bind, variable,
                       [&](const ValueDecl &) {
                         return isPacked ? Code()
                                         : standInFor(variable, declarator, initializer, value);
                       }),
               "The name is bound to the object that was found for it.");
}

void References::bindElements(const Variable &variable, const Declarator &declarator,
                              const Value &whole) {
  const auto &decl = *cast<DecompositionDecl>(variable.decl);
  const Code type = decl.getType()->isReferenceType() ? declarator.type() : "auto &&";
  const char *note = "The names are bound to the elements of the object that was kept.";
  const ArrayRef<const VarDecl *> versions = context_.facts.versionsOf(decl);
  const bool alwaysCalls = !versions.empty() && llvm::all_of(versions, callsGet);
  const bool isSafe = versions.empty() ? !context_.options.header : bindsAgainSafely(versions);
  if (!variable.inTheWay || (isSafe && (context_.options.shortcuts || !alwaysCalls)))
    return builder_.add(movable({type + declarator.name, whole.code}, variable,
                                [&](const ValueDecl &name) {
                                  return elementOf(cast<BindingDecl>(name), variable, whole);
                                }),
                        note);

  const std::string name = context_.numberedName("tuple");
  const std::string alias = context_.freshName(name + "_type");
  const Code forwarded = "(static_cast<" + alias + ">(" + whole.code + "))";
  Code declared = type;
  if (decl.getType()->getContainedAutoType()) {
    const bool isConst =
        decl.getTypeSourceInfo()->getType().getNonReferenceType().isConstQualified() &&
        decl.getType()->isReferenceType();
    const Code object = (isConst ? "const " : "") +
                        context_.standard("remove_reference_t<decltype((") + whole.code + "))>";
    declared = context_.hasToken(declarator.before, tok::amp) ? object + " &"
               : isConst                                      ? object + " &&"
                                                              : "decltype((" + whole.code + ")) &&";
  }
  builder_.add(StepKind::Inert, "using " + alias + " = " + declared + ";",
               "get() is called on the object as this type ([dcl.struct.bind]).");
  if (!alwaysCalls) {
    Value held;
    builder_.fullExpression({variable.scope.begin, variable.scope.begin}, [&] {
      held = keeper_.store({Helper::TupleElements + forwarded}, Storage(), declarator.name,
                           {"elements", Slot::Role::Variable, true, variable.life, {}});
      return Ending::Open;
    });
    return builder_.add(movable({"auto &" + Code(declarator.name), held.lvalue()}, variable,
                                [](const ValueDecl &) { return Code(); }),
                        note);
  }
  for (const auto &[number, binding] : llvm::enumerate(decl.bindings())) {
    const std::string index = std::to_string(number);
    const std::string element = context_.standard("tuple_element_t<") + index + ", " +
                                context_.standard("remove_reference_t<") + alias + ">>";
    Value held;
    builder_.fullExpression({variable.scope.begin, variable.scope.begin}, [&] {
      held = keeper_.store(
          {Helper::TupleElement + "<" + index + ">" + forwarded}, Storage(), declarator.name,
          {{}, Slot::Role::Variable, true, variable.life, binding->getName().str()});
      return Ending::Open;
    });
    Bind bind{element + " &" + binding->getName().str(),
              held.lvalue(),
              {context_.uses.of(variable, *binding)}};
    bind.names[0].standIn = "static_cast<" + element + " &>(" + held.lvalue() + ")";
    builder_.add(std::move(bind), "The binding means what get() returned ([dcl.struct.bind]).");
    context_.declaredTypes[binding] = element;
  }
}

} // namespace decoro
