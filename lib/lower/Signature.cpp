//===- Signature.cpp - The frame's base, and the parameters ---------------===//

#include "lower/Signature.h"

#include "analysis/Parameters.h"
#include "lower/Publicity.h"
#include "lower/keep/Storage.h"
#include "lower/preserve/TypeAttributes.h"
#include "spell/Declarator.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace decoro {

namespace {

class Signature {
public:
  Signature(Context &context, Builder &builder)
      : context_(context), builder_(builder), machine_(builder.machine()) {}

  void lower();

private:
  Code resultType();
  std::optional<Code> objectParameter();
  Code parameter(const ParmVarDecl &decl);
  Code parameterType(const ParmVarDecl &decl, const std::string &name);

  Context &context_;
  Builder &builder_;
  Machine &machine_;
};

Code Signature::resultType() {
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

std::optional<Code> Signature::objectParameter() {
  const auto *method = dyn_cast<CXXMethodDecl>(context_.coroutine.pattern);
  if (!method || !method->isImplicitObjectMemberFunction())
    return std::nullopt;

  if (isLambdaCallOperator(method)) {
    machine_.arguments.push_back(
        {"static_cast<const " + Helper::Closure + " &>(" + Helper::Closure + "())"});
    return "const " + Helper::Closure + " &";
  }
  machine_.arguments.push_back({"*this"});
  // Inside a class its own name means it, in a template too.
  if (const CXXRecordDecl *owner = method->getParent();
      owner->getIdentifier() &&
      llvm::none_of(
          method->parameters(),
          [owner](const ParmVarDecl *each) { return each->getName() == owner->getName(); }) &&
      !context_.speller.isTemplateParameter(owner->getName()) &&
      !context_.variables.localNames().contains(owner->getName()) &&
      owner->lookup(owner->getDeclName()).isSingleResult() &&
      !method->getMethodQualifiers().hasRestrict())
    return Code(method->isConst() ? "const " : "") + (method->isVolatile() ? "volatile " : "") +
           owner->getName().str() + (method->getRefQualifier() == RQ_RValue ? " &&" : " &");
  std::string alias = context_.freshName("self_type");
  machine_.preamble.push_back(
      Code::note("The object counts as the first parameter when the promise is chosen.") +
      "using " + alias + " = " +
      (method->getRefQualifier() == RQ_RValue
           ? context_.standard("remove_reference_t<decltype(*this)> &&;")
           : "decltype(*this);"));
  return alias;
}

Code Signature::parameterType(const ParmVarDecl &decl, const std::string &name) {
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
  return Code::name("decltype") + "(" + Code::name(name) + ")";
}

/// Returns its type, for the frame's base.
Code Signature::parameter(const ParmVarDecl &decl) {
  const TokenIndex token = context_.indexOf(decl.getLocation());
  std::string name = decl.getName().str();
  if (name.empty()) {
    name = context_.numberedName("parameter");
    context_.edits.push_back({{token, token}, " " + name});
  }
  Code type = parameterType(decl, name);
  const bool isPack = decl.isParameterPack();
  const bool isUsed = context_.variables.mentions(name, context_.coroutine.body);
  machine_.arguments.push_back({isPack ? name + "..." : name});
  if (!isUsed && !isPack && !promiseTakesParameters(context_) &&
      isCopiedSilently(decl.getType(), context_)) {

    return type;
  }

  Slot slot;
  slot.name = slot.variable = name;
  slot.role = isPack ? Slot::Role::Pack : Slot::Role::Parameter;
  slot.type = type;
  // The promise may keep the address of a copy, and each resume reads a spilled one.
  const Variable &variable = context_.variables.of(decl);
  const bool isShown = promiseTakesParameters(context_);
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
    std::size_t length = 0;
    for (const FunctionDecl *instance : context_.coroutine.instances)
      length = std::max<std::size_t>(length, instance->getNumParams() + 1 -
                                                 context_.coroutine.pattern->getNumParams());
    slot.size = llvm::alignTo(slot.size, slot.align) * std::max<std::size_t>(length, 1);
    const std::string alias = context_.freshName(name + "_pack");
    machine_.preamble.push_back(Code::note("One slot for each element of the pack.") + "using " +
                                alias + " = " + Helper::PackOfSlots + "<" + type + "...>;");
    slot.type = alias;
    machine_.packParameter += (machine_.packParameter.empty() ? "" : ", ") + type + " &&..." + name;
  }
  const SlotRef id = builder_.addSlot(std::move(slot), /*early=*/true, Lifetime::Scope);
  machine_.arguments.back().copy = id.id;
  if (isPack) {
    // The body's pack is of references, so its `decltype` is right unless it was passed by value.
    const QualType element = decl.getType().getNonPackExpansionType();
    if (const auto *own = dyn_cast<TemplateTypeParmType>(element);
        own && own->getIdentifier() && !own->getDecl()->isImplicit())
      context_.declaredTypes[&decl] = own->getIdentifier()->getName().str();
    else if (!element->isReferenceType())
      context_.declaredTypes[&decl] =
          context_.standard("remove_reference_t<decltype(") + name + ")>";
    return type + "...";
  }
  const Code declared = typeIn(named(id));
  if (spills) {
    const bool isPlain = !decl.getType()->isDependentType() && !decl.getType().hasQualifiers();
    builder_.addAtTop(Statement{StepKind::Replayed, (isPlain ? "auto" : declared) + " " + name +
                                                        " = " + objectIn(id) + ";"},
                      "A loop uses `" + name + "`, so it is a real local between suspensions.");
    if (variable.written)
      builder_.spill(variable, id);
    return type;
  }
  if (isUsed)
    builder_.slot(id).uses = context_.uses.evaluationsOf(decl);
  if (isUsed)
    builder_.addAtTop(Bind{referenceTo(decl, name, type, context_), objectIn(id)});
  if (!decl.getType()->isLValueReferenceType())
    context_.declaredTypes.try_emplace(&decl, declared);
  return type;
}

void Signature::lower() {
  const Code result = resultType();
  machine_.base = Helper::FrameBase + "<" + result;
  if (const auto object = objectParameter())
    machine_.base += ", " + *object;
  Code parameters;
  for (const ParmVarDecl *decl : context_.coroutine.pattern->parameters())
    parameters += (parameters.empty() ? "" : ", ") + parameter(*decl);
  machine_.base += (parameters.empty() ? "" : ", ") + parameters + ">";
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
  publish(context_, result, parameters);
}

} // namespace

void lowerSignature(Context &context, Builder &builder) { Signature(context, builder).lower(); }

} // namespace decoro
