//===- Signature.cpp - The frame's base, and the parameters ---------------===//

#include "lower/Lowering.h"
#include "lower/TypeAttributes.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace decoro {
namespace {

const CXXConstructExpr *promiseConstructionIn(const FunctionDecl &instance) {
  const Expr *init = coroutineBody(instance).getPromiseDecl()->getInit();
  return init ? dyn_cast<CXXConstructExpr>(init->IgnoreImplicit()) : nullptr;
}

/// Whether making the frame's copy, and destroying it, would run no code.
bool isCopiedSilently(QualType type, const Context &context) {
  if (type->isReferenceType())
    return true;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  // A constructor template may be a better match for an xvalue than the copy constructor.
  return type.isTriviallyCopyableType(context.ast) && context.variables.certainty.ofType(type) &&
         (!record || record->isAggregate() || record->isLambda() || record->isInStdNamespace() ||
          llvm::none_of(record->decls(), [](const Decl *member) {
            return isa<FunctionTemplateDecl>(member) &&
                   isa<CXXConstructorDecl>(member->getAsFunction());
          }));
}

} // namespace

Code Lowering::resultType() {
  const FunctionDecl &function = *context_.coroutine.pattern;
  const auto *conversion = dyn_cast<CXXConversionDecl>(&function);
  const TypeLoc written = conversion ? conversion->getNameInfo().getNamedTypeInfo()->getTypeLoc()
                                     : function.getFunctionTypeLoc().getReturnLoc();
  TokenRange range = context_.source.rangeOf(written.getSourceRange());
  if (context_.source.kind(range.begin - 1) == tok::kw_const)
    --range.begin;
  // A type that is written before the parameters is looked up without them, and without the class.
  const bool isLeading = range.end <= context_.indexOf(function.getLocation());
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  const bool isHidden = isLeading && context_.mentions(range, [&](StringRef name) {
    return llvm::any_of(function.parameters(),
                        [name](const ParmVarDecl *each) { return each->getName() == name; }) ||
           (method && method->isOutOfLine() && name != method->getParent()->getName() &&
            !method->getParent()->lookup(&context_.ast.Idents.get(name)).empty());
  });
  if (!isHidden)
    return range;
  if (const auto spelled = context_.speller.spell(function.getReturnType()))
    return *spelled;
  context_.refuse(range, "a parameter or a member hides a name in the return type",
                  "qualify the return type, or write it after the parameters");
  return range;
}

std::optional<Code> Lowering::objectParameter() {
  const auto *method = dyn_cast<CXXMethodDecl>(context_.coroutine.pattern);
  if (!method || !method->isImplicitObjectMemberFunction())
    return std::nullopt;
  machine_.copies.emplace_back("nullptr");
  if (isLambdaCallOperator(method)) {
    machine_.arguments.push_back("static_cast<const " + context_.runtime("closure &>(") +
                                 context_.runtime("closure())"));
    return "const " + context_.runtime("closure &");
  }
  machine_.arguments.emplace_back("*this");
  std::string alias = context_.freshName("self_type");
  machine_.preamble.push_back(
      Code::note("The object counts as the first parameter when the promise is chosen.") +
      "using " + alias + " = " +
      (method->getRefQualifier() == RQ_RValue
           ? context_.standard("remove_reference_t<decltype(*this)> &&;")
           : "decltype(*this);"));
  return alias;
}

Code Lowering::parameterType(const ParmVarDecl &decl, const std::string &name) {
  const QualType type = decl.getOriginalType();
  if (!decl.isParameterPack() && !type->isArrayType() && !type->isFunctionType() &&
      decl.getIdentifier()) {
    const Code written =
        declaratorsOf({&decl}, context_.indexOf(decl.getBeginLoc()), context_).front().type();
    const auto isParameter = [this](StringRef word) {
      return word == "auto" || word == "decltype" || word == "__restrict" ||
             word == "__restrict__" || word == "__attribute__" ||
             llvm::any_of(context_.coroutine.pattern->parameters(),
                          [word](const ParmVarDecl *each) { return each->getName() == word; });
    };
    if (!context_.mentions(written, isParameter))
      return written;
  }
  if (const auto spelled = context_.speller.spell(decl.getType()))
    return *spelled;
  return "decltype(" + name + ")";
}

bool Lowering::promiseTakesParameters() const {
  const Coroutine &coroutine = context_.coroutine;
  const auto mayGainConstructor = [this](const FunctionDecl *instance) {
    const CXXRecordDecl *promise =
        coroutineBody(*instance).getPromiseDecl()->getType()->getAsCXXRecordDecl();
    return !context_.variables.certainty.holds(promise->getDefinition()->getLocation());
  };
  if (!context_.options.shortcuts || llvm::any_of(coroutine.instances, mayGainConstructor))
    return true;
  if (coroutine.instances.empty() || isLambdaCallOperator(coroutine.pattern)) {
    // Clang does not offer the closure, so it may not have found the constructor that takes one.
    return coroutine.instances.empty() ||
           llvm::any_of(coroutine.instances, [](const FunctionDecl *instance) {
             const CXXRecordDecl *promise =
                 coroutineBody(*instance).getPromiseDecl()->getType()->getAsCXXRecordDecl();
             return promise->hasInheritedConstructor() ||
                    llvm::any_of(promise->decls(), [](const Decl *member) {
                      const auto *constructor =
                          dyn_cast_if_present<CXXConstructorDecl>(member->getAsFunction());
                      return constructor && constructor->getNumParams() != 0 &&
                             !constructor->isCopyOrMoveConstructor();
                    });
           });
  }
  return llvm::any_of(coroutine.instances, [](const FunctionDecl *instance) {
    const CXXConstructExpr *construction = promiseConstructionIn(*instance);
    return construction && construction->getNumArgs() != 0;
  });
}

/// Returns its type, for the frame's base.
Code Lowering::parameter(const ParmVarDecl &decl) {
  const TokenIndex token = context_.indexOf(decl.getLocation());
  std::string name = decl.getName().str();
  if (name.empty()) {
    name = context_.numberedName("parameter");
    context_.edits.push_back({{token, token}, " " + name});
  }
  Code type = parameterType(decl, name);
  const bool isPack = decl.isParameterPack();
  const bool isUsed = context_.variables.mentions(name, context_.coroutine.body);
  machine_.arguments.push_back(isPack ? name + "..." : name);
  if (!isUsed && !isPack && !promiseTakesParameters() &&
      isCopiedSilently(decl.getType(), context_)) {
    machine_.copies.emplace_back("nullptr");
    return type;
  }

  Slot slot;
  slot.name = slot.variable = name;
  slot.role = isPack ? Slot::Role::Pack : Slot::Role::Parameter;
  slot.type = type;
  // The promise may keep the address of a copy, and each resume reads a spilled one.
  const Variable &variable = context_.variables.of(decl);
  const bool isShown = promiseTakesParameters();
  const bool isCertain = llvm::all_of(context_.facts.versionsOf(decl), [this](const VarDecl *each) {
    return context_.variables.certainty.ofType(each->getType());
  });
  const bool spills =
      variable.spills && !isShown && isCertain && !hasTypeAttributes(decl, context_);
  if (!isPack)
    slot.alignment = alignmentOf(decl, type, context_);
  slot.life = isShown || spills || isPack || !isCertain ? variable.scope : variable.life;
  slot.life.end = std::max(slot.life.end, slot.life.begin + 1);
  slot.origin = {token, token + 1};
  slot.reason = "`" + name + "` is a parameter, and the body may run after the call has returned";
  SmallVector<QualType> types;
  for (const VarDecl *version : context_.facts.versionsOf(decl))
    types.push_back(version->getType());
  measure(slot, types, context_.ast);
  if (isPack) {
    const std::string alias = context_.freshName(name + "_pack");
    machine_.preamble.push_back(Code::note("One slot for each element of the pack.") + "using " +
                                alias + " = " + context_.runtime("pack<") + type + "...>;");
    slot.type = alias;
    machine_.packParameter += (machine_.packParameter.empty() ? "" : ", ") + type + " &&..." + name;
  }
  const SlotId id = builder_.addSlot(std::move(slot), true, Extent::Scope);
  machine_.copies.push_back("&" + machine_.names.frameType + "::" + builder_.slot(id).name);
  if (isPack) {
    // The body's pack is of references, so its `decltype` is right unless it was passed by value.
    const QualType element = decl.getType().getNonPackExpansionType();
    if (const auto *named = dyn_cast<TemplateTypeParmType>(element);
        named && named->getIdentifier() && !named->getDecl()->isImplicit())
      context_.declaredTypes[&decl] = named->getIdentifier()->getName().str();
    else if (!element->isReferenceType())
      context_.declaredTypes[&decl] =
          context_.standard("remove_reference_t<decltype(") + name + ")>";
    return type + "...";
  }
  const std::string field = builder_.access(id);
  const std::string declared = context_.runtime("declared<decltype(") + field + ")>";
  if (spills) {
    const bool isPlain = !decl.getType()->isDependentType() && !decl.getType().hasQualifiers();
    machine_.bindings.push_back(
        Code::note("A loop uses this, so it is a real local between suspensions.") +
        (isPlain ? "auto" : declared) + " " + name + " = *" + field + ";");
    if (variable.written)
      builder_.spill(variable, id);
    return type;
  }
  if (isUsed)
    machine_.bindings.push_back(
        Code::note("The name means the frame's copy of the parameter ([dcl.fct.def.coroutine]).") +
        referenceTo("*" + field, decl, name, type, context_));
  if (!decl.getType()->isLValueReferenceType())
    context_.declaredTypes.try_emplace(&decl, declared);
  return type;
}

void Lowering::signature() {
  machine_.base = context_.runtime("frame<") + resultType();
  if (const auto object = objectParameter())
    machine_.base += ", " + *object;
  for (const ParmVarDecl *decl : context_.coroutine.pattern->parameters())
    machine_.base += ", " + parameter(*decl);
  machine_.base += ">";
  // Clang 22 crashes where a base of a local struct in a lambda's template names a variable.
  if (const FunctionDecl *pattern = context_.coroutine.pattern;
      isLambdaCallOperator(pattern) && pattern->isTemplated()) {
    const std::string alias = context_.freshName("frame_base");
    machine_.preamble.push_back("using " + alias + " = " + machine_.base + ";");
    machine_.base = alias;
  }

  const std::uint64_t header =
      2 * context_.ast.getTypeSizeInChars(context_.ast.VoidPtrTy).getQuantity();
  machine_.baseSize = header;
  machine_.baseAlign = header / 2;
  for (const FunctionDecl *instance : context_.coroutine.instances) {
    const TypeInfoChars promise =
        context_.ast.getTypeInfoInChars(coroutineBody(*instance).getPromiseDecl()->getType());
    machine_.baseSize = std::max<std::uint64_t>(machine_.baseSize,
                                                llvm::alignTo(header, promise.Align.getQuantity()) +
                                                    promise.Width.getQuantity());
  }
}

} // namespace decoro
