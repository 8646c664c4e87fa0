//===- Needs.cpp - What each operand needs, once its expression is split --===//

#include "analysis/Needs.h"

#include "analysis/ByValue.h"
#include "analysis/Defaults.h"
#include "analysis/Moves.h"
#include "analysis/Operators.h"
#include "analysis/Places.h"
#include "analysis/Sinks.h"
#include "analysis/Unsettled.h"

using namespace clang;

namespace decoro {
namespace {

bool isConstant(const Expr *core, const ASTContext &ast) {
  if (isa<CXXThisExpr, SizeOfPackExpr, CXXNullPtrLiteralExpr>(core))
    return true;
  if (const auto *name = dyn_cast<DeclRefExpr>(core))
    return isa<EnumConstantDecl, NonTypeTemplateParmDecl, FunctionDecl>(name->getDecl()) ||
           (!name->isValueDependent() && isa<VarDecl>(name->getDecl()) &&
            name->getType()->isScalarType() && name->isCXX11ConstantExpr(ast));
  return !isBareList(core) && !core->isValueDependent() && core->isPRValue() &&
         core->getType()->isScalarType() && !core->HasSideEffects(ast) &&
         core->isCXX11ConstantExpr(ast);
}

bool isAggregateInParentheses(const Use &use) {
  const Expr *core = use.core;
  if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(core))
    core = cast->getSubExpr();
  else if (const auto *allocation = dyn_cast<CXXNewExpr>(core))
    core = allocation->getInitializer();
  return core && isa<CXXParenListInitExpr>(operandAt(core).core);
}

/// Whether a standard container copies the elements, after which nothing can tell that they died.
bool isCopiedAtOnce(const Expr *core, QualType array, const Body &body) {
  return isContainer(core->getType()) &&
         body.judge.allowsShortcut([array](Evidence &read) { return isPlainValue(array, read); });
}

/// Whether the list has the elements of an array, and those have destructors.
bool listsObjectsOfArray(const Expr *core) {
  const std::optional<Aggregate> list = aggregateOf(core);
  return list && list->type.isDestructedType() &&
         (list->type->isArrayType() || llvm::any_of(list->inits, [](const Expr *init) {
            const auto *elided = dyn_cast_if_present<InitListExpr>(init);
            return elided && !elided->isExplicit() && listsObjectsOfArray(elided);
          }));
}

} // namespace

bool mayBindReference(const Operand &operand, const Expr *parent) {
  return !isName(operand.core) && !isBareList(operand.core) && !isa<CXXThisExpr>(operand.core) &&
         !isa_and_present<ParenExpr, ConditionalOperator>(parent);
}

bool isSequenced(const Expr *core, const Body &body) {
  if (const auto opcode = opcodeOf(core))
    return BinaryOperator::isAssignmentOp(*opcode) || BinaryOperator::isShiftOp(*opcode) ||
           BinaryOperator::isLogicalOp(*opcode) || BinaryOperator::isPtrMemOp(*opcode) ||
           *opcode == BO_Comma;
  const tok::TokenKind last = body.source.kind(body.rangeOf(core).end - 1);
  return (!isa<LambdaExpr>(core) && (last == tok::r_brace || last == tok::r_square)) ||
         llvm::any_of(body.facts.usesOf(core), isAggregateInParentheses);
}

ValueFacts Needs::factsOf(const Expr *core, const Expr *parent) const {
  ValueFacts known;
  llvm::append_range(known.uses, body_.facts.usesOf(core));
  known.range = body_.rangeOf(core);
  known.dependent = core->isTypeDependent();
  known.constant = !body_.facts.hasSteps(known.range) && isConstant(core, body_.ast);

  const auto *cast = dyn_cast_if_present<ExplicitCastExpr>(parent);
  known.discarded = core == discarded || (cast && cast->getType()->isVoidType()) ||
                    (parent && opcodeOf(parent) == BO_Comma && isBuiltIn(*parent, body_) &&
                     body_.syntax.operandsOf(parent).front().core == core);
  if (const auto *named = dyn_cast_if_present<CXXNamedCastExpr>(parent))
    known.castBrackets = body_.source.rangeOf(named->getAngleBrackets());
  return known;
}

Temporaries Needs::inside(const Expr *core) {
  if (const auto found = known_.find(core); found != known_.end())
    return found->second;
  Temporaries needs{rooms_.contains(core) || keepsBackingArray(core, true) ||
                        hasDefaultTemporaries(core, body_) || foldMakesTemporaries(core, body_) ||
                        mayMissArguments(body_.facts.usesOf(core), body_) ||
                        isUnsettled(core, body_),
                    keepsBackingArray(core, false)};
  for (const Operand &operand : body_.syntax.operandsOf(core)) {
    const Temporaries inner = of(operand, core);
    needs = {needs.any || inner.any, needs.extended || inner.extended};
  }
  return known_[core] = needs;
}

Temporaries Needs::of(const Operand &operand, const Expr *parent) {
  const Expr *core = operand.core;
  if (const auto *expansion = dyn_cast<PackExpansionExpr>(core))
    return of(operandAt(expansion->getPattern()), parent);
  Temporaries needs = inside(core);
  const ValueFacts known = factsOf(core, parent);
  needs.any |= known.uses.empty() && mayBindReference(operand, parent);
  for (const Use &use : known.uses) {
    const Plan plan =
        planFor(use, body_.ast, known.discarded ? Wanted::Effects : Wanted::Temporaries);
    needs.any |= plan.any(&Intermediate::temporary) || bindsPackedMember(use) ||
                 llvm::any_of(use.wrappers, [&](const Expr *conversion) {
                   return mayMissArguments(conversion, body_) ||
                          hasDefaultTemporaries(Use{{conversion, {}}, use.instance}, body_);
                 });
    needs.extended |= plan.any(&Intermediate::extended);
  }
  return needs;
}

bool Needs::hasWork(const Operand &operand, const Expr *parent, bool split) {
  if (body_.facts.hasSteps(body_.rangeOf(operand.core)) ||
      inPlace.contains(patternOf(operand.core)))
    return true;
  const Temporaries needs = of(operand, parent);
  return split ? needs.any : needs.extended;
}

bool Needs::mustNotMove(const Operand &operand, const Expr *parent) const {
  const Expr *core = patternOf(operand.core);
  // A compiler may copy an argument that it does not pass by address ([class.temporary]).
  const bool isArgument = parent && llvm::all_of(body_.facts.usesOf(parent), [](const Use &use) {
                            return !invocationsOf(use.core).empty();
                          });
  return !inPlace.contains(core) && llvm::any_of(body_.facts.usesOf(core), [&](const Use &use) {
    const Plan plan = planFor(use, body_.ast);
    return !(isArgument && !plan.object.isNull() && plan.object->isRecordType() &&
             !isPassedByAddress(plan.object) && !plan.object.isDestructedType()) &&
           decoro::mustNotMove(plan, body_);
  });
}

bool Needs::needsNoPin(const Operand &operand) const {
  return isConstant(operand.core, body_.ast) ||
         (isPlace(operand.core, body_) &&
          llvm::all_of(body_.facts.usesOf(operand.core),
                       [](const Use &use) { return use.outer()->isGLValue(); }));
}

bool Needs::isBuiltInSlot(const Expr *core, bool split) {
  core = unparenthesized(core);
  return isa<StmtExpr>(core) ? body_.facts.hasSteps(body_.rangeOf(core))
                             : isMemberwise(core, split);
}

std::vector<Turn> Needs::turnsOf(const Expr *core, bool split) {
  Operands operands = body_.syntax.operandsOf(core);
  if (const auto opcode = opcodeOf(core); opcode && BinaryOperator::isAssignmentOp(*opcode))
    std::reverse(operands.begin(), operands.end());
  const bool sequenced = isSequenced(core, body_);
  const auto suspends = [&](const Operand &each) {
    return body_.facts.hasSteps(body_.rangeOf(each.core));
  };
  const auto works = [&](const Operand &each) { return hasWork(each, core, split); };
  const auto isFixed = [&](const Operand &each) { return isConstant(each.core, body_.ast); };
  const auto isPure = [&](const Operand &each) {
    return (isName(each.core) &&
            llvm::all_of(body_.facts.usesOf(patternOf(each.core)),
                         [](const Use &use) {
                           return llvm::none_of(use.wrappers,
                                                llvm::IsaPred<CXXConstructExpr, CallExpr>);
                         })) ||
           (!each.core->isInstantiationDependent() && !core->isInstantiationDependent() &&
            !each.outer()->HasSideEffects(body_.ast));
  };
  // Default arguments come after all the others.
  const bool defaultsFollow = split && hasDefaultTemporaries(core, body_);
  auto *const end = defaultsFollow ? operands.end()
                                   : std::find_if(operands.rbegin(), operands.rend(), works).base();
  auto *const afterSuspensions = std::find_if(operands.rbegin(), operands.rend(), suspends).base();

  std::vector<Turn> turns;
  for (auto *operand = operands.begin(); operand != end; ++operand) {
    const ArrayRef<Operand> later(operand + 1, operands.end());
    const bool crosses = operand + 1 < afterSuspensions;
    const bool isLast = operand + 1 == end && !defaultsFollow;
    const bool pins = crosses || inPlace.contains(patternOf(operand->core)) ||
                      (isLast ? !sequenced && suspends(*operand) && !llvm::all_of(later, isFixed)
                              : !isPure(*operand) || (sequenced && !llvm::all_of(later, isPure)) ||
                                    !body_.options.shortcuts);
    if (pins || works(*operand))
      turns.push_back({*operand, pins, crosses});
  }
  return turns;
}

bool Needs::needsOwnSlot(const Operand &operand, const Expr *parent, bool split) {
  if (isa<PackExpansionExpr>(operand.core))
    return hasWork(operand, parent, split);
  return isBuiltInSlot(operand.core, split) ||
         (split && llvm::any_of(body_.facts.usesOf(operand.core), [this](const Use &use) {
            return planFor(use, body_.ast).any(&Intermediate::temporary);
          }));
}

/// Whether the aggregate can be built member by member in a place of its own, for certain.
bool Needs::prefersMemberwise(const Expr *core) {
  const ArrayRef<Use> uses = body_.facts.usesOf(core);

  const Use &use = uses.front();
  const bool isVariable =
      extending && extending->decl->getInit() && operandAt(extending->decl->getInit()).core == core;
  return uses.size() == 1 && !core->isInstantiationDependent() && !backingArrayOf(core) &&
         (isVariable || inPlace.contains(core) || planFor(use, body_.ast).object.isNull()) &&
         hasMembers_(use);
}

bool Needs::hasImmovableMember(const Expr *core, bool split) {
  if (llvm::none_of(body_.facts.usesOf(core),
                    [](const Use &use) { return aggregateOf(use.core).has_value(); }))
    return false;
  if (!body_.facts.hasSteps(body_.rangeOf(core)) &&
      !(split ? inside(core).any : inside(core).extended))
    return false;
  bool workFollows = false;
  const Operands elements = body_.syntax.operandsOf(core);
  const bool isArray = llvm::any_of(body_.facts.usesOf(core),
                                    [](const Use &use) { return listsObjectsOfArray(use.core); });
  for (const Operand &element : llvm::reverse(elements)) {
    // If a later element throws, this one has to outlive its temporaries, which are in slots.
    workFollows |= isArray && &element != &elements.back() && hasWork(element, core, split);
    // In an expansion, each element is followed by the next one's work.
    workFollows |= isExpansion(element) && !isName(element.core) && hasWork(element, core, split);
    if ((workFollows &&
         ((prefersNoMove(element, body_) && prefersMemberwise(core)) || mustNotMove(element))) ||
        (isBuiltInSlot(element.core, split) && initializesDirectly(element.core, body_)))
      return true;
    workFollows |= hasWork(element, core, split);
  }
  return false;
}

bool Needs::isMemberwise(const Expr *core, bool split) {
  return hasImmovableMember(core, split) && !backingArrayOf(body_.facts.usesOf(core).front().core);
}

void Needs::noteDeducedFrom(const Expr *initializer) {
  if (isa<InitListExpr, CXXStdInitializerListExpr>(initializer))
    deducedLists.insert(initializer);
}

bool Needs::keepsBackingArray(const Expr *core, bool split) const {
  return deducedLists.contains(core) || llvm::any_of(body_.facts.usesOf(core), [&](const Use &use) {
           const MaterializeTemporaryExpr *array = backingArrayOf(use.core);
           return array && (array->getExtendingDecl() ||
                            (split && !isCopiedAtOnce(use.core, array->getType(), body_)));
         });
}

} // namespace decoro
