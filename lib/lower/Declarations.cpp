//===- Declarations.cpp - Local variables that a resume has to pass -------===//
//
// No jump may enter the scope of an initialised variable. A constant or a reference is therefore
// declared again on each resume, from something that gives the same result every time:
//
//   const auto &name = load();    becomes    ::new (f.name.storage()) auto(load());   // once
//                                            const auto &name = f.name.get();         // each time
//
// Objects.cpp deals with the other variables.
//
//===----------------------------------------------------------------------===//

#include "lower/Bindings.h"
#include "lower/Lowering.h"
#include "lower/TypeAttributes.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

bool isAlwaysReference(const VarDecl &decl, const Facts &facts) {
  const ArrayRef<const VarDecl *> versions = facts.versionsOf(decl);
  return decl.getType()->isReferenceType() ||
         (!versions.empty() && !decl.getType()->getContainedDeducedType() &&
          llvm::all_of(versions, [](const VarDecl *version) {
            return version->getType()->isReferenceType();
          }));
}

} // namespace

void Lowering::defineClassFirst(std::vector<Declarator> &declarators,
                                ArrayRef<const VarDecl *> variables) {
  const std::string alias = context_.freshName(variables.front()->getName().str() + "_class");
  builder_.add(Kind::Inert, "typedef " + declarators.front().specifiers + " " + alias + ";",
               "The variables are declared one by one, and share this type.");
  for (const auto &[declarator, variable] : llvm::zip(declarators, variables)) {
    declarator.specifiers = alias;
    declarator.head =
        (variable->isConstexpr() ? "constexpr " : "") + declarator.type(variable->getName().str());
  }
}

void Lowering::declareAnonymousUnion(const Variable &variable, TokenRange statement) {
  const std::string alias = context_.freshName("anonymous_class");
  const TokenRange definition{statement.begin, statement.end - 1};
  builder_.add(Kind::Inert, "typedef " + Code(definition) + " " + alias + ";",
               "The union needs a name to have a slot.");
  Storage storage = storageFor({variable.decl->getType()}, false);
  storage.type = alias;
  storage.build = Storage::Build::Convert;
  Value whole;
  builder_.fullExpression({statement.end, statement.end}, [&] {
    whole = store({"{}"}, storage, definition,
                  {"anonymous", Slot::Role::Variable, true, variable.life, {}});
    return Ending::Open;
  });
  for (const Decl *member : variable.decl->getType()->getAsRecordDecl()->decls())
    if (const auto *field = dyn_cast<ValueDecl>(member); field && field->getIdentifier())
      builder_.add(
          Kind::Replayed,
          ("auto &" + field->getName() + " = " + whole.slot + "->" + field->getName() + ";").str(),
          "A member of an anonymous union is a name in the block ([class.union.anon]).");
}

/// `range` is empty for the declaration in a condition, which has no semicolon.
void Lowering::declaration(const DeclStmt &written, TokenRange range) {
  SmallVector<const VarDecl *> variables;
  bool inTheWay = false;
  for (const Decl *decl : written.decls())
    if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage()) {
      variables.push_back(variable);
      inTheWay |= context_.variables.of(*variable).inTheWay;
    }
  if (!range.empty() && !inTheWay && context_.facts.suspensionsIn(range) == 0 &&
      !context_.facts.returnsIn(range))
    return builder_.add(Kind::Plain, range);

  if (variables.front()->isImplicit())
    return declareAnonymousUnion(context_.variables.of(*variables.front()), range);
  std::vector<Declarator> declarators = declaratorsOf(variables, range.begin, context_);
  if (llvm::any_of(written.decls(), llvm::IsaPred<TagDecl>))
    defineClassFirst(declarators, variables);
  for (const auto &[declarator, variable] : llvm::zip(declarators, variables)) {
    const Initializer initializer = initializerOf(*variable, declarator);
    declare(context_.variables.of(*variable), declarator, initializer);
  }
}

Lowering::Initializer Lowering::initializerOf(const VarDecl &decl, Declarator &declarator) const {
  Initializer initializer;
  if (declarator.form == Declarator::Form::None)
    return initializer;
  initializer.core = operandAt(decl.getInit()).core;
  // For `auto` and for references, `(x)` and `{x}` mean what `= x` does.
  const bool deduces =
      decl.getType()->getContainedAutoType() && declarator.form != Declarator::Form::Copy;
  if (!deduces && !isAlwaysReference(decl, context_.facts))
    return initializer;
  if (isBareList(initializer.core)) {
    const Operands elements = context_.syntax.operandsOf(initializer.core);
    const bool buildsObject = llvm::any_of(context_.facts.usesOf(initializer.core),
                                           [](const Use &use) { return use.core->isPRValue(); });
    if (elements.size() == 1 && (deduces || !buildsObject))
      initializer.core = elements.front().core;
  }
  declarator.form = Declarator::Form::Copy;
  declarator.initializer = context_.rangeOf(initializer.core);
  return initializer;
}

Value Lowering::evaluate(const Initializer &initializer, Demand demand, const Purpose &purpose) {
  if (initializer.core)
    return operandValue({initializer.core, {}}, demand, purpose);
  if (initializer.synthetic.empty())
    return {};
  return keep({initializer.synthetic}, initializer.subject, demand, purpose);
}

void Lowering::declare(const Variable &variable, const Declarator &declarator,
                       const Initializer &initializer) {
  const VarDecl &decl = *variable.decl;
  builder_.origin = variable.name;
  if (variable.inTheWay && decl.getType()->isVariablyModifiedType())
    return context_.refuse(declarator.name,
                           "a variable-length array cannot be in scope at a suspension",
                           "use std::vector, or close its block before the suspension");
  if (variable.inTheWay && decl.hasAttr<CleanupAttr>())
    return context_.refuse(
        declarator.name,
        "a variable with the 'cleanup' attribute cannot be in scope at a suspension",
        "use an object with a destructor");
  if (initializer.synthetic.empty() && declareInPlace(variable, declarator))
    return;
  if (initializer.core && decl.getTypeSourceInfo() &&
      decl.getTypeSourceInfo()->getType()->getContainedAutoType())
    noteDeducedFrom(initializer.core);
  const llvm::SaveAndRestore extending(extending_, &variable);
  if (isAlwaysReference(decl, context_.facts))
    declareReference(variable, declarator, initializer);
  else
    declareObject(variable, declarator, initializer);
}

/// Whether the declaration can move to the top of the body. If so, its name is taken there.
bool Lowering::mayRebuild(const Variable &variable, const Declarator &declarator) {
  const auto isOtherLocal = [&](StringRef name) {
    return context_.variables.localNames().contains(name) &&
           llvm::none_of(variable.sources, [name](const Variable *source) {
             return source->decl->getName() == name;
           });
  };
  return !variable.sources.empty() && !promiseTakesParameters() && !machine_.result &&
         isEarly(declarator.type()) && !context_.mentions(declarator.initializer, isOtherLocal) &&
         hoisted_.try_emplace(variable.decl->getName(), Hoisted{}).second;
}

/// Keeps the user's own declaration, if a resume can pass it or repeat it.
bool Lowering::declareInPlace(const Variable &variable, const Declarator &declarator) {
  const VarDecl &decl = *variable.decl;
  if (context_.facts.suspensionsIn(declarator.initializer) != 0 ||
      context_.facts.returnsIn(declarator.initializer))
    return false;
  const bool isCaptured = context_.variables.isCaptured(decl);
  const bool isTable = llvm::any_of(context_.facts.versionsOf(decl), [](const VarDecl *version) {
    return version->getType()->isAggregateType();
  });
  if (!variable.inTheWay) {
    builder_.add(Kind::Plain, declarator.with(declarator.initializer));
  } else if (variable.constant &&
             (decl.getType()->isReferenceType() ||
              (!variable.escapes && (isCaptured || !isTable || decl.hasAttr<AlignedAttr>())))) {
    builder_.add(Kind::Replayed, declarator.with(declarator.initializer),
                 "A constant is not saved: each resume declares it again.");
    checkConstant(decl);
  } else if (variable.constant && !variable.escapes) {
    builder_.add(Kind::Inert,
                 Code(decl.isConstexpr() ? "static constexpr " : "static ") +
                     declarator.type(decl.getName().str()) +
                     (declarator.form == Declarator::Form::Copy ? " = " : "") +
                     declarator.initializer + ";",
                 "This table never changes, so one copy serves every frame.");
  } else if (mayRebuild(variable, declarator)) {
    machine_.bindings.push_back(
        Code::note("This is larger than the parameters in it, so each resume builds it again.") +
        declarator.with(declarator.initializer));
  } else if (declarator.form == Declarator::Form::None && !variable.crosses &&
             !decl.getType()->isDependentType() && decl.getType().isTrivialType(context_.ast) &&
             context_.variables.certainty.ofType(decl.getType())) {
    builder_.add(Kind::Inert, declarator.with({}));
  } else {
    return false;
  }
  return true;
}

/// A `const` is declared again only because its initialiser is a constant, so that has to stay one.
void Lowering::checkConstant(const VarDecl &decl) {
  const ArrayRef<const VarDecl *> versions = context_.facts.versionsOf(decl);
  if (decl.isConstexpr() || decl.getType()->isReferenceType() ||
      !decl.getType()->getBaseElementTypeUnsafe()->isScalarType() || decl.getType()->isArrayType())
    return;
  const bool isGuess = decl.getInit()->isValueDependent() && context_.coroutine.instances.empty();
  if (isGuess || !llvm::all_of(versions, [this](const VarDecl *version) {
        return context_.variables.certainty.ofExpression(version->getInit());
      }))
    builder_.add(Kind::Inert, "static_assert(__builtin_constant_p(" + decl.getName().str() + "), " +
                                  (isGuess ? "DECORO_NOT_CONSTANT);" : "DECORO_OUTDATED);"));
}

/// See ConstantUses.cpp.
void Lowering::standInForLocals() {
  for (const auto &[decl, tokens] : context_.variables.constantUses()) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (variable && !context_.variables.has(*variable))
      continue;
    const auto declared = context_.declaredTypes.find(decl);
    const bool isReference = !variable || (variable->getType()->isReferenceType() &&
                                           !context_.variables.of(*variable).constant);
    Code code = twins_.lookup(variable);
    if (code.empty() && (isReference || declared != context_.declaredTypes.end()))
      code = context_.runtime("stand_in<") +
             (declared == context_.declaredTypes.end() || decl->isParameterPack()
                  ? "decltype(" + decl->getName().str() + ")"
                  : declared->second) +
             ">()";
    if (!code.empty())
      for (const TokenIndex token : tokens)
        context_.edits.push_back({{token, token + 1}, code});
  }
}

/// GCC binds a reference to a copy of a packed member, and Clang to the member. Each gets its way.
std::optional<Value> Lowering::bindToPacked(const Initializer &initializer, Purpose purpose) {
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
  const Value member = unkept({initializer.core, {}}, false);
  Storage storage = storageFor({uses.front().outer()->getType()}, false);
  storage.type = context_.runtime("bound_to_packed<") +
                 (storage.early ? storage.type : "decltype(" + member.code + ")") + ">";
  storage.build = Storage::Build::Convert;
  purpose.crosses |= std::exchange(purpose.isReplayed, false);
  return store(member, storage, context_.rangeOf(initializer.core), purpose);
}

/// Each resume converts `value` again as it binds the reference. Where that may read the object or
/// make a temporary, this keeps the result of the conversion.
Value Lowering::convertOnce(const Value &value, const Declarator &declarator,
                            const Initializer &initializer, const Purpose &purpose) {
  const ArrayRef<Use> uses = initializer.core ? context_.facts.usesOf(initializer.core)
                                              : ArrayRef<Use>(initializer.subject.uses);
  const bool isUnknown =
      uses.empty() && context_.options.header && !value.bare &&
      !context_.mentions(declarator.type(), [](StringRef name) { return name == "auto"; });
  if (!purpose.isReplayed || (!isUnknown && llvm::none_of(uses, [](const Use &use) {
        return llvm::any_of(use.wrappers, findsVirtualBase);
      })))
    return value;
  Storage storage;
  storage.prefix = context_.runtime("referred<") + declarator.type() + ", ";
  storage.suffix = ">";
  storage.needsDestruction = isUnknown;
  Purpose kept = purpose;
  kept.crosses = true;
  return store(value, storage, declarator.name, kept);
}

void Lowering::declareReference(const Variable &variable, const Declarator &declarator,
                                const Initializer &initializer) {
  const VarDecl &decl = *variable.decl;
  const bool isDecomposed = isa<DecompositionDecl>(decl);
  Purpose purpose{"whole", Slot::Role::Variable, variable.crosses,
                  TokenRange{variable.life.begin, variable.scope.end}, decl.getName().str()};
  purpose.isReplayed = variable.inTheWay;
  Value value;
  bool declared = false;
  builder_.fullExpression(declarator.initializer, [&] {
    const bool isSimple =
        !variable.inTheWay &&
        (!initializer.core || !needsOf({initializer.core, {}}, nullptr).temporaries);
    if (isSimple && !hasSteps(declarator.initializer)) {
      value.code = initializer.core ? Code(declarator.initializer) : initializer.synthetic;
      builder_.add(Kind::Plain, declarator.with(value.code));
      declared = true;
    } else if (std::optional<Value> packed = bindToPacked(initializer, purpose)) {
      value = std::move(*packed);
    } else {
      value = convertOnce(evaluate(initializer, Demand::Everything, purpose), declarator,
                          initializer, purpose);
    }
    return Ending::Open;
  });
  if (declared)
    return;
  if (isDecomposed)
    return bindElements(variable, declarator, value);
  // `auto` would now be deduced from a slot, which has lost the attributes of a typedef.
  const std::optional<std::string> spelled =
      decl.getType()->getContainedAutoType() && hasTypeAttributes(decl, context_)
          ? context_.speller.spell(decl.getType())
          : std::nullopt;
  builder_.add(Kind::Replayed,
               spelled ? *spelled + decl.getName().str() + " = " + value.code + ";"
                       : declarator.with(value.code),
               "The reference is bound again on each resume, to the same object.");
}

void Lowering::bindElements(const Variable &variable, const Declarator &declarator,
                            const Value &whole) {
  const auto &decl = *cast<DecompositionDecl>(variable.decl);
  const Code type = decl.getType()->isReferenceType() ? declarator.type() : "auto &&";
  const char *note = "The names are bound again on each resume, to the same elements.";
  const ArrayRef<const VarDecl *> versions = context_.facts.versionsOf(decl);
  const bool alwaysCalls = !versions.empty() && llvm::all_of(versions, callsGet);
  const bool isSafe = versions.empty() ? !context_.options.header : bindsAgainSafely(versions);
  if (!variable.inTheWay || (isSafe && (context_.options.shortcuts || !alwaysCalls)))
    return builder_.add(Kind::Replayed, type + declarator.name + " = " + whole.code + ";", note);

  const std::string name = context_.numberedName("tuple");
  const std::string forwarded = "(static_cast<decltype(" + name + ")>(" + name + "))";
  builder_.add(Kind::Replayed, type + name + " = " + whole.code + ";", note);
  if (!alwaysCalls) {
    Value held;
    builder_.fullExpression({variable.scope.begin, variable.scope.begin}, [&] {
      held = store({context_.runtime("elements_of") + forwarded}, Storage(), declarator.name,
                   {"elements", Slot::Role::Variable, true, variable.life, {}});
      return Ending::Open;
    });
    return builder_.add(Kind::Replayed, "auto &" + Code(declarator.name) + " = *" + held.slot + ";",
                        note);
  }
  for (const auto &[number, binding] : llvm::enumerate(decl.bindings())) {
    const std::string index = std::to_string(number);
    const std::string element = context_.standard("tuple_element_t<") + index + ", " +
                                context_.standard("remove_reference_t<decltype(") + name + ")>>";
    Value held;
    builder_.fullExpression({variable.scope.begin, variable.scope.begin}, [&] {
      held = store({context_.runtime("element<") + index + ">" + forwarded}, Storage(),
                   declarator.name,
                   {{}, Slot::Role::Variable, true, variable.life, binding->getName().str()});
      return Ending::Open;
    });
    builder_.add(Kind::Replayed,
                 element + " &" + binding->getName().str() + " = *" + held.slot + ";",
                 "The binding means what get() returned ([dcl.struct.bind]).");
    context_.declaredTypes[binding] = element;
  }
}

} // namespace decoro
