//===- Declarations.cpp - Local variables that a resume has to pass -------===//
//
// No jump may enter the scope of an initialised variable. A declaration that a resume can repeat or
// pass stays as it is. References.cpp and Objects.cpp deal with the others.
//
//===----------------------------------------------------------------------===//

#include "lower/statements/Declarations.h"

#include "analysis/Parameters.h"
#include "lower/statements/References.h"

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

Code asStatic(const VarDecl &decl, const Declarator &declarator) {
  return Code(decl.isConstexpr() ? "static constexpr " : "static ") +
         declarator.type(decl.getName().str()) +
         (declarator.form == Declarator::Form::Copy ? " = " : "") + declarator.initializer + ";";
}

} // namespace

void Declarations::defineClassFirst(std::vector<Declarator> &declarators,
                                    ArrayRef<const VarDecl *> variables) {
  const std::string alias = context_.freshName(variables.front()->getName().str() + "_class");
  builder_.add(StepKind::Inert, "typedef " + declarators.front().specifiers + " " + alias + ";",
               "The variables are declared one by one, and share this type.");
  for (const auto &[declarator, variable] : llvm::zip(declarators, variables)) {
    declarator.specifiers = Code::name(alias);
    declarator.head =
        (variable->isConstexpr() ? "constexpr " : "") + declarator.type(variable->getName().str());
  }
}

void Declarations::declareAnonymousUnion(const Variable &variable, TokenRange statement) {
  const std::string alias = context_.freshName("anonymous_class");
  const TokenRange definition{statement.begin, statement.end - 1};
  builder_.add(StepKind::Inert, "typedef " + Code(definition) + " " + alias + ";",
               "The union needs a name to have a slot.");
  Storage storage = storageFor({variable.decl->getType()}, /*dependent=*/false, context_);
  storage.type = alias;
  storage.way = Storage::Way::Convert;
  Value whole;
  builder_.fullExpression({statement.end, statement.end}, [&] {
    whole = keeper_.store({"{}"}, storage, definition,
                          {"anonymous", Slot::Role::Variable, true, variable.life, {}});
    return Ending::Open;
  });
  for (const Decl *member : variable.decl->getType()->getAsRecordDecl()->decls())
    if (const auto *field = dyn_cast<ValueDecl>(member); field && field->getIdentifier())
      builder_.add(
          Bind{"auto &" + field->getName().str(), whole.members() + field->getName().str()},
          "A member of an anonymous union is a name in the block ([class.union.anon]).");
}

void Declarations::declaration(const DeclStmt &written, TokenRange range) {
  SmallVector<const VarDecl *> variables;
  bool inTheWay = false;
  StepKind kind = llvm::all_of(written.decls(), llvm::IsaPred<StaticAssertDecl>)
                      ? StepKind::Expression
                      : StepKind::Definition;
  for (const Decl *decl : written.decls())
    if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage()) {
      variables.push_back(variable);
      inTheWay |= context_.variables.of(*variable).inTheWay;
      kind = std::max(kind, kindOf(*variable, context_));
    }
  if (!range.empty() && !inTheWay && context_.facts.suspensionsIn(range) == 0 &&
      !context_.facts.returnsIn(range))
    return builder_.add(kind, range);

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

Initializer Declarations::initializerOf(const VarDecl &decl, Declarator &declarator) const {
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

void Declarations::declare(const Variable &variable, const Declarator &declarator,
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
    needs_.noteDeducedFrom(initializer.core);
  const llvm::SaveAndRestore extending(needs_.extending, &variable);
  if (isAlwaysReference(decl, context_.facts))
    References(*this).declareReference(variable, declarator, initializer);
  else
    objects_.declareObject(variable, declarator, initializer);
}

/// Whether the declaration can move to the top of the body. If so, its name is taken there.
bool Declarations::mayRebuild(const Variable &variable, const Declarator &declarator) {
  const auto isOtherLocal = [&](StringRef name) {
    return context_.variables.localNames().contains(name) &&
           llvm::none_of(variable.sources, [name](const Variable *source) {
             return source->decl->getName() == name;
           });
  };
  return !variable.sources.empty() && !promiseTakesParameters(context_) &&
         !builder_.machine().result && context_.isEarly(declarator.type()) &&
         !context_.mentions(declarator.initializer, isOtherLocal) &&
         objects_.takeNameAtTop(variable.decl->getName());
}

/// Keeps the user's own declaration, if a resume can pass it or repeat it.
bool Declarations::declareInPlace(const Variable &variable, const Declarator &declarator) {
  const VarDecl &decl = *variable.decl;
  if (context_.facts.suspensionsIn(declarator.initializer) != 0 ||
      context_.facts.returnsIn(declarator.initializer))
    return false;
  const bool isCaptured = context_.variables.isCaptured(decl);
  const bool isTable = llvm::any_of(context_.facts.versionsOf(decl), [](const VarDecl *version) {
    return version->getType()->isAggregateType();
  });
  if (!variable.inTheWay) {
    builder_.add(kindOf(decl, context_), declarator.with(declarator.initializer));
  } else if (variable.constant &&
             (decl.getType()->isReferenceType() ||
              (!variable.escapes && (isCaptured || !isTable || decl.hasAttr<AlignedAttr>())))) {
    declareConstant(variable, declarator);
    checkConstant(decl);
  } else if (variable.constant && !variable.escapes) {
    builder_.add(StepKind::Inert, asStatic(decl, declarator),
                 "This table never changes, so one copy serves every frame.");
  } else if (mayRebuild(variable, declarator)) {
    builder_.addAtTop(Statement{StepKind::Replayed, declarator.with(declarator.initializer)},
                      "This is larger than the parameters in it, so each resume builds it again.");
  } else if (declarator.form == Declarator::Form::None && !variable.crosses &&
             !decl.getType()->isDependentType() && decl.getType().isTrivialType(context_.ast) &&
             context_.variables.certainty.ofType(decl.getType())) {
    builder_.add(StepKind::Inert, declarator.with({}));
  } else {
    return false;
  }
  return true;
}

void Declarations::declareConstant(const Variable &variable, const Declarator &declarator) {
  const VarDecl &decl = *variable.decl;
  const Code written = declarator.with(declarator.initializer);
  // A lambda cannot name a static among its captures.
  if (!context_.variables.isCaptured(decl) && !decl.hasAttr<AlignedAttr>() && decl.getIdentifier())
    builder_.add(StepKind::Inert, asStatic(decl, declarator),
                 "A constant is not saved. It is static, so that a resume can jump past it.");
  else if (variable.hoistable && !variable.inConstexprArm && !builder_.machine().result &&
           !context_.mentions(
               declarator.type() + declarator.initializer,
               [this](StringRef name) { return context_.variables.localNames().contains(name); }) &&
           !context_.variables.usesNamespace() && objects_.takeNameAtTop(decl.getName()))
    builder_.addAtTop(Statement{StepKind::Replayed, written},
                      "A constant is not saved: each resume declares it again.");
  else
    builder_.add(StepKind::Replayed, written,
                 "A constant is not saved: each resume declares it again.");
}

/// A `const` is left out of the frame only because its initialiser is a constant, so that has to
/// stay one.
void Declarations::checkConstant(const VarDecl &decl) {
  const ArrayRef<const VarDecl *> versions = context_.facts.versionsOf(decl);
  if (decl.isConstexpr() || decl.getType()->isReferenceType() ||
      !decl.getType()->getBaseElementTypeUnsafe()->isScalarType() || decl.getType()->isArrayType())
    return;
  const bool isGuess = decl.getInit()->isValueDependent() && context_.coroutine.instances.empty();
  if (isGuess || !llvm::all_of(versions, [this](const VarDecl *version) {
        return context_.variables.certainty.ofExpression(version->getInit());
      }))
    builder_.add(StepKind::Inert,
                 "static_assert(__builtin_constant_p(" + decl.getName().str() + "), " +
                     (isGuess ? Helper::NotConstant + ");" : Helper::Outdated + ");"));
}

} // namespace decoro
