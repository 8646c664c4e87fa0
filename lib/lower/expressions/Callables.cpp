//===- Callables.cpp - A callee that differs between instantiations -------===//
//
// One text cannot name the call operators of several closures, or be right for a function pointer
// too. So the runtime finds the address, and with it the type of each argument's slot:
//
//   before:  co_await work(text);
//   after:   a slot with a decoro::argument_of<1, decltype((work)), 0, decltype((text))>
//            ::new (f.awaiter_1.storage()) auto(decoro::in_place_if_plain<1>(work)(slot.get()));
//
// It finds none for an overloaded or generic call operator, and then the call is an ordinary one.
// Each instance is checked for the way that it will take.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Callables.h"

#include "analysis/ByValue.h"
#include "analysis/Places.h"
#include "analysis/Sinks.h"
#include "compat/Containers.h"
#include "lower/Lowering.h"
#include "lower/expressions/Packs.h"
#include "lower/keep/DefaultArguments.h"

#include "clang/Sema/Lookup.h"

using namespace clang;

namespace decoro {
namespace {

enum class Way : std::uint8_t { InPlace, Ordinary, Unknown };

/// What `decoro::in_place_if_plain` does with an object, on every compiler.
Way wayOfObject(const Invocation &invocation, const Body &body) {
  const auto &method = *cast<CXXMethodDecl>(invocation.callee);
  const Expr &object = *operandAt(invocation.object).core;
  CXXRecordDecl *record = object.getType()->getAsCXXRecordDecl();
  LookupResult found(body.sema, method.getNameInfo(), Sema::LookupOrdinaryName);
  body.sema.LookupQualifiedName(found, record);
  found.suppressDiagnostics();
  // Another call operator, were a header to gain one, would change the way.
  body.judge.accepts([&](Evidence &read) {
    insertAll(read, std::array{record->getDefinition(), method.getParent()->getDefinition()});
    return true;
  });

  // Of overloads with constraints, a compiler may pick one.
  const auto mayDropOut = [](const NamedDecl *each) {
    const auto *function = dyn_cast<FunctionDecl>(each->getUnderlyingDecl());
    return function && (function->getTrailingRequiresClause() || function->hasAttr<EnableIfAttr>());
  };
  if (llvm::any_of(found, mayDropOut) && !found.isSingleResult())
    return Way::Unknown;
  if (!found.isSingleResult() || method.getPrimaryTemplate() || method.isStatic() ||
      llvm::any_of(invocation.arguments, llvm::IsaPred<CXXDefaultArgExpr>))
    return Way::Ordinary;
  return found.begin().getAccess() == AS_public && canPassInPlace(invocation, body) ? Way::InPlace
                                                                                    : Way::Unknown;
}

Way wayOf(const Invocation &invocation, const Body &body) {
  if (isa<CXXOperatorCallExpr>(invocation.call))
    return invocation.object ? wayOfObject(invocation, body) : Way::Unknown;
  if (invocation.object || !isa<CallExpr>(invocation.call))
    return Way::Unknown;
  // The name of a function may stand for several, and is then no value to hand to the runtime.
  const Operand callee = operandAt(cast<CallExpr>(invocation.call)->getCallee());
  const bool isValue = !invocation.callee || isa<SubstNonTypeTemplateParmExpr>(callee.core);
  return isValue && !callee.core->getType()->isRecordType() && canPassInPlace(invocation, body)
             ? Way::InPlace
             : Way::Unknown;
}

/// Whether its type and its category say all that a conversion of the operand depends on.
bool isForwardable(const Use &use) {
  const auto makesNullPointer = [](const Expr *wrapper) {
    const auto *cast = dyn_cast<CastExpr>(wrapper);
    return cast && !cast->getSubExpr()->getType()->isNullPtrType() &&
           llvm::is_contained({CK_NullToPointer, CK_NullToMemberPointer}, cast->getCastKind());
  };
  return !isBareList(use.core) && !use.core->getSourceBitField() && !isPackedMember(use.core) &&
         !use.core->getType()->isFunctionType() && llvm::none_of(use.wrappers, makesNullPointer);
}

} // namespace

bool Callables::findCallsInPlace(const Expr *core, bool split) {
  for (const Use &use : context_.facts.usesOf(core)) {
    const std::optional<Invocation> invocation = invocationOf(use.core);
    const Way way = invocation ? wayOf(*invocation, context_) : Way::Unknown;
    if (way == Way::InPlace)
      insertAll(inPlace_, invocation->arguments);
    else if (way == Way::Unknown || (split && !missesNoArgument(use.core, context_)))
      return false;
  }
  return !inPlace_.empty();
}

/// Whether the slot that the runtime chooses is right for each use. For an ordinary call that holds
/// the argument as it is, so the parameter is initialised later, and an object gains a move.
bool Callables::canWait(const Expr *argument, bool crosses, bool split) {
  const ArrayRef<Use> uses = context_.facts.usesOf(argument);
  // The slot that one use needs for a converted temporary would hold another's object too.
  const bool isMovedOn =
      initializesDirectly(argument, context_) && llvm::any_of(uses, [this](const Use &use) {
        return !planFor(use, context_.ast).later.empty();
      });
  return !isMovedOn && !needs_.isBuiltInSlot(argument, split) &&
         llvm::all_of(uses, [&](const Use &use) {
           const bool isLate = crosses && use.outer()->isPRValue() && !use.wrappers.empty();
           return isForwardable(use) &&
                  (isInPlace(use) ||
                   !(isLate || isDirect(use, context_) || planFor(use, context_.ast).constructor));
         });
}

Value Callables::keepArgument(const Operand &operand, const Expr *parent, const Code &call,
                              const Code &position, const SlotRequest &request) {
  const Operand pattern = isExpansion(operand)
                              ? operandAt(cast<PackExpansionExpr>(operand.core)->getPattern())
                              : operand;
  const auto keep = [&](Expressions &expressions, Keeper &keeper, const Code &index,
                        const SlotRequest &asked) {
    Storage storage;
    storage.prefix = call + index + ", ";
    storage.suffix = ">";
    for (const Use &use : context_.facts.usesOf(pattern.core))
      storage.samples.push_back(categoryOf(*use.outer(), context_.ast));
    return keeper.store(expressions.operandValue(pattern, Demand::Temporaries, {}, parent), storage,
                        context_.rangeOf(pattern.core), asked);
  };
  if (!isExpansion(operand))
    return keep(expressions_, keeper_, position, request);
  const SlotRef all =
      Packs(*this).runElements(*pattern.core, [&](Lowering &inner, const std::string &index) {
        return keep(inner.expressions, inner.keeper, position + " + decltype(" + index + ")::value",
                    inner.keeper.argumentRequest());
      });
  return {builder_.addPack(KeptPack::Kind::Elements, "kept", all) + "." + Helper::Get + "()"};
}

std::optional<Value> Callables::flattenCall(const Expr *core, std::size_t heads, bool split) {
  if (!findCallsInPlace(core, split))
    return std::nullopt;
  const Operands operands = context_.syntax.operandsOf(core);
  const TokenRange range = context_.rangeOf(core);
  const TokenRange calleeRange{range.begin, context_.syntax.partnerOf(range.end - 1)};

  // The arguments that some instance passes in place, and how many come before each.
  llvm::DenseMap<const Expr *, Code> positions;
  Code packs;
  std::size_t singles = 0;
  for (const Operand &operand : ArrayRef(operands).drop_front(heads)) {
    const Expr *argument = patternOf(operand.core);
    if (llvm::any_of(context_.facts.usesOf(argument),
                     [this](const Use &use) { return isInPlace(use) && isByAddress(use); })) {
      const TokenRange own = context_.rangeOf(operand.core);
      const bool crosses =
          context_.facts.hasSteps({isExpansion(operand) ? own.begin : own.end, range.end});
      if (!canWait(argument, crosses, split))
        return std::nullopt;
      positions[operand.core] = packs + std::to_string(singles);
    }
    if (isExpansion(operand))
      packs += lengthOf(*argument, context_) + " + ";
    else
      ++singles;
  }
  if (positions.empty())
    return std::nullopt;
  const Code count = packs + std::to_string(singles);

  // The callee is named in each slot's type, so all that it has to evaluate comes first.
  for (const auto &[index, operand] : llvm::enumerate(operands))
    if (index < heads || positions.contains(operand.core))
      needs_.inPlace.insert(patternOf(operand.core));
  std::vector<Replacement> parts;
  const auto callee = [&] { return context_.splice(calleeRange, parts); };
  const auto keepOwn = [&](const Operand &operand,
                           const SlotRequest &request) -> std::optional<Value> {
    if (const TokenRange own = context_.rangeOf(operand.core); calleeRange.contains(own)) {
      Value value = expressions_.operandValue(operand, Demand::Everything, request, core);
      parts.push_back({own, value.code});
      return value;
    }
    if (!positions.contains(operand.core))
      return std::nullopt;
    return keepArgument(operand, core,
                        Helper::ArgumentOf + "<" + count + ", decltype((" + callee() + ")), ",
                        positions[operand.core], request);
  };
  std::vector<Replacement> replacements =
      expressions_.withEllipses(core, expressions_.lowerOperands(core, split, keepOwn));
  llvm::erase_if(replacements,
                 [&](const Replacement &each) { return calleeRange.contains(each.range); });
  replacements.push_back(
      {calleeRange, Helper::InPlaceIfPlain + "<" + count + ">(" + callee() + ")"});
  if (split && hasDefaultTemporaries(core, context_))
    replacements.push_back(DefaultArguments(*this).spellDefaults(core));
  return Value{context_.splice(range, replacements)};
}

} // namespace decoro
