//===- References.cpp - References and structured bindings ----------------===//
//
// No jump may enter the scope of a reference. So it is declared again on each resume, from
// something that gives the same result every time:
//
//   const auto &name = load();    becomes    ::new (f.name.storage()) auto(load());   // once
//                                            const auto &name = f.name.get();         // each time
//
//===----------------------------------------------------------------------===//

#include "lower/statements/References.h"

#include "analysis/Bindings.h"
#include "analysis/Places.h"
#include "lower/preserve/TypeAttributes.h"

using namespace clang;

namespace decoro {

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
  request.crosses |= std::exchange(request.isReplayed, false);
  return keeper_.store(member, storage, context_.rangeOf(initializer.core), request);
}

/// Each resume converts `value` again as it binds the reference. Where that may read the object or
/// make a temporary, this keeps the result of the conversion.
Value References::convertOnce(const Value &value, const Declarator &declarator,
                              const Initializer &initializer, const SlotRequest &request) {
  const ArrayRef<Use> uses = initializer.core ? context_.facts.usesOf(initializer.core)
                                              : ArrayRef<Use>(initializer.known.uses);
  const bool isUnknown =
      uses.empty() && context_.options.header && !value.bare &&
      !context_.mentions(declarator.type(), [](StringRef name) { return name == "auto"; });
  if (!request.isReplayed || (!isUnknown && llvm::none_of(uses, [](const Use &use) {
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

void References::declareReference(const Variable &variable, const Declarator &declarator,
                                  const Initializer &initializer) {
  const VarDecl &decl = *variable.decl;
  const bool isDecomposed = isa<DecompositionDecl>(decl);
  SlotRequest request{"whole", Slot::Role::Variable, variable.crosses,
                      TokenRange{variable.life.begin, variable.scope.end}, decl.getName().str()};
  request.isReplayed = variable.inTheWay;
  Value value;
  bool declared = false;
  builder_.fullExpression(declarator.initializer, [&] {
    const bool isSimple = !variable.inTheWay &&
                          (!initializer.core || !needs_.of({initializer.core, {}}, nullptr).any);
    if (isSimple && !context_.facts.hasSteps(declarator.initializer)) {
      value.code = initializer.core ? Code(declarator.initializer) : initializer.synthetic;
      builder_.add(StepKind::Copied, declarator.with(value.code));
      declared = true;
    } else if (std::optional<Value> packed = bindToPacked(initializer, request)) {
      value = std::move(*packed);
    } else {
      value = convertOnce(initializer.evaluate(Demand::Everything, request, expressions_, keeper_),
                          declarator, initializer, request);
    }
    return Ending::Open;
  });
  if (declared)
    return;
  if (isDecomposed)
    return bindElements(variable, declarator, value);
  // `auto` would now be deduced from a slot, which has lost the attributes of a typedef.
  const std::optional<Code> spelled =
      decl.getType()->getContainedAutoType() && hasTypeAttributes(decl, context_)
          ? context_.speller.spell(decl.getType())
          : std::nullopt;
  builder_.add(Bind{spelled ? *spelled + decl.getName().str() : declarator.head, value.code},
               "The reference is bound again on each resume, to the same object.");
}

void References::bindElements(const Variable &variable, const Declarator &declarator,
                              const Value &whole) {
  const auto &decl = *cast<DecompositionDecl>(variable.decl);
  const Code type = decl.getType()->isReferenceType() ? declarator.type() : "auto &&";
  const char *note = "The names are bound again on each resume, to the same elements.";
  const ArrayRef<const VarDecl *> versions = context_.facts.versionsOf(decl);
  const bool alwaysCalls = !versions.empty() && llvm::all_of(versions, callsGet);
  const bool isSafe = versions.empty() ? !context_.options.header : bindsAgainSafely(versions);
  if (!variable.inTheWay || (isSafe && (context_.options.shortcuts || !alwaysCalls)))
    return builder_.add(Bind{type + declarator.name, whole.code}, note);

  const std::string name = context_.numberedName("tuple");
  const std::string forwarded = "(static_cast<decltype(" + name + ")>(" + name + "))";
  builder_.add(Bind{type + name, whole.code}, note);
  if (!alwaysCalls) {
    Value held;
    builder_.fullExpression({variable.scope.begin, variable.scope.begin}, [&] {
      held = keeper_.store({Helper::TupleElements + forwarded}, Storage(), declarator.name,
                           {"elements", Slot::Role::Variable, true, variable.life, {}});
      return Ending::Open;
    });
    return builder_.add(Bind{"auto &" + Code(declarator.name), held.lvalue()}, note);
  }
  for (const auto &[number, binding] : llvm::enumerate(decl.bindings())) {
    const std::string index = std::to_string(number);
    const std::string element = context_.standard("tuple_element_t<") + index + ", " +
                                context_.standard("remove_reference_t<decltype(") + name + ")>>";
    Value held;
    builder_.fullExpression({variable.scope.begin, variable.scope.begin}, [&] {
      held = keeper_.store(
          {Helper::TupleElement + "<" + index + ">" + forwarded}, Storage(), declarator.name,
          {{}, Slot::Role::Variable, true, variable.life, binding->getName().str()});
      return Ending::Open;
    });
    builder_.add(Bind{element + " &" + binding->getName().str(), held.lvalue()},
                 "The binding means what get() returned ([dcl.struct.bind]).");
    context_.declaredTypes[binding] = element;
  }
}

} // namespace decoro
