//===- Operands.cpp - Which operands need steps, and in what order --------===//
//
// An operand that runs before another one's steps is *pinned*: evaluated completely, conversions
// included, into a slot. An object that is then passed by value would gain a move on its way out of
// the slot. Calls.cpp avoids that where it can. Elsewhere it takes a proof that nothing can tell.
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"
#include "lower/Moves.h"
#include "lower/Sinks.h"

#include "clang/Basic/Builtins.h"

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

/// What has to be assumed where there is no instantiation to ask.
bool mayBindReference(const Operand &operand, const Expr *parent) {
  return !isName(operand.core) && !isBareList(operand.core) && !isa<CXXThisExpr>(operand.core) &&
         !isa_and_present<ParenExpr, ConditionalOperator>(parent);
}

bool isAggregateInParentheses(const Use &use) {
  const Expr *core = use.core;
  if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(core))
    core = cast->getSubExpr();
  else if (const auto *allocation = dyn_cast<CXXNewExpr>(core))
    core = allocation->getInitializer();
  return core && isa<CXXParenListInitExpr>(operandAt(core).core);
}

/// Whether the language fixes the order of the operands, even in the residual.
bool isSequenced(const Expr *core, const Context &context) {
  if (const auto opcode = opcodeOf(core))
    return BinaryOperator::isAssignmentOp(*opcode) || BinaryOperator::isShiftOp(*opcode) ||
           BinaryOperator::isLogicalOp(*opcode) || BinaryOperator::isPtrMemOp(*opcode) ||
           *opcode == BO_Comma;
  const tok::TokenKind last = context.source.kind(context.rangeOf(core).end - 1);
  return (!isa<LambdaExpr>(core) && (last == tok::r_brace || last == tok::r_square)) ||
         llvm::any_of(context.facts.usesOf(core), isAggregateInParentheses);
}

} // namespace

bool Lowering::hasSteps(TokenRange range) const {
  return context_.facts.suspensionsIn(range) != 0 || context_.facts.jumpsIn(range);
}

Subject Lowering::subjectOf(const Expr *core, const Expr *parent) const {
  Subject subject;
  llvm::append_range(subject.uses, context_.facts.usesOf(core));
  subject.range = context_.rangeOf(core);
  subject.dependent = core->isTypeDependent();
  subject.constant = !hasSteps(subject.range) && isConstant(core, context_.ast);

  const auto *cast = dyn_cast_if_present<ExplicitCastExpr>(parent);
  subject.discarded = core == discarded_ || (cast && cast->getType()->isVoidType()) ||
                      (parent && opcodeOf(parent) == BO_Comma && isBuiltIn(*parent) &&
                       context_.syntax.operandsOf(parent).front().core == core);
  if (const auto *named = dyn_cast_if_present<CXXNamedCastExpr>(parent)) {
    // The closing bracket may be half of a `>>`, so the cast's own brackets are used again.
    const TokenRange brackets = context_.source.rangeOf(named->getAngleBrackets());
    subject.castTarget = context_.standard("remove_reference_t") + brackets;
  }
  return subject;
}

Lowering::Needs Lowering::needsInside(const Expr *core) {
  if (const auto known = needs_.find(core); known != needs_.end())
    return known->second;
  Needs needs{keepsBackingArray(core, true) || hasDefaultTemporaries(core) ||
                  foldMakesTemporaries(core) || mayMissArguments(context_.facts.usesOf(core)) ||
                  isUnsettled(core),
              keepsBackingArray(core, false)};
  for (const Operand &operand : context_.syntax.operandsOf(core)) {
    const Needs inner = needsOf(operand, core);
    needs = {needs.temporaries || inner.temporaries, needs.extended || inner.extended};
  }
  return needs_[core] = needs;
}

Lowering::Needs Lowering::needsOf(const Operand &operand, const Expr *parent) {
  const Expr *core = operand.core;
  if (const auto *expansion = dyn_cast<PackExpansionExpr>(core))
    return needsOf(operandAt(expansion->getPattern()), parent);
  Needs needs = needsInside(core);
  const Subject subject = subjectOf(core, parent);
  needs.temporaries |= subject.uses.empty() && mayBindReference(operand, parent);
  for (const Use &use : subject.uses) {
    const Plan plan = planFor(use, context_.ast, false, subject.discarded);
    needs.temporaries |= plan.any(&Stage::temporary) || bindsPackedMember(use) ||
                         llvm::any_of(use.wrappers, [&](const Expr *conversion) {
                           return mayMissArguments(conversion) ||
                                  hasDefaultTemporaries(Use{{conversion, {}}, use.instance});
                         });
    needs.extended |= plan.any(&Stage::extended);
  }
  return needs;
}

bool Lowering::hasWork(const Operand &operand, const Expr *parent, bool keep) {
  if (hasSteps(context_.rangeOf(operand.core)) || inPlace_.contains(patternOf(operand.core)))
    return true;
  const Needs needs = needsOf(operand, parent);
  return keep ? needs.temporaries : needs.extended;
}

bool Lowering::mustNotMove(const Plan &plan) const {
  return !plan.object.isNull() && !context_.judge.accepts([&](Evidence &read) {
    return isMoveUnobservable(plan.object, read);
  });
}

bool Lowering::mustNotMove(const Operand &operand, const Expr *parent) const {
  const Expr *core = patternOf(operand.core);
  // A compiler may copy an argument that it does not pass by address ([class.temporary]).
  const bool isArgument = parent && llvm::all_of(context_.facts.usesOf(parent), [](const Use &use) {
                            return !invocationsOf(use.core).empty();
                          });
  return !inPlace_.contains(core) && llvm::any_of(context_.facts.usesOf(core), [&](const Use &use) {
    const Plan plan = planFor(use, context_.ast, false, false);
    return !(isArgument && !plan.object.isNull() && plan.object->isRecordType() &&
             !isPassedByAddress(plan.object) && !plan.object.isDestructedType()) &&
           mustNotMove(plan);
  });
}

bool Lowering::isDirect(const Operand &operand) const {
  return llvm::none_of(operand.wrappers, llvm::IsaPred<CXXConstructExpr, CallExpr>) &&
         mustNotMove(planFor(operand, context_.ast, false, false));
}

bool Lowering::initializesDirectly(const Expr *core) const {
  return llvm::any_of(context_.facts.usesOf(core),
                      [this](const Use &use) { return isDirect(use); });
}

void Lowering::refuseGainedMove(TokenRange where, const FunctionDecl *instance) const {
  context_.refuse(where,
                  "this value is passed by value and is ready before a suspension, so it would "
                  "gain a move that the program could notice",
                  "give it a variable, or a std::tuple for a pack, and pass that with std::move",
                  instance);
}

bool Lowering::needsNoPin(const Operand &operand) const {
  return isConstant(operand.core, context_.ast) ||
         (isPlace(operand.core, context_) &&
          llvm::all_of(context_.facts.usesOf(operand.core),
                       [](const Use &use) { return use.outer()->isGLValue(); }));
}

Value Lowering::unkept(const Operand &operand, bool keep) {
  const Expr *core = operand.core;
  const Subject subject = subjectOf(core);
  if (!isBuiltInSlot(core, keep)) {
    Value value = flatten(core, keep);
    if (!hasSteps(subject.range) && !needsInside(core).temporaries)
      value.stable = subject.constant || isPlace(core, context_);
    return value;
  }
  if (!subject.discarded && !inPlace_.contains(core) && initializesDirectly(core))
    context_.refuse(subject.range,
                    "this object is built across a suspension, and would have to be moved from "
                    "there into the object that it initialises",
                    "await into variables first, and build the object from those");
  const Purpose whole = temporaryPurpose(llvm::any_of(subject.uses, [this](const Use &use) {
    return planFor(use, context_.ast, false, false).any(&Stage::extended);
  }));
  core = unparenthesized(core);
  const auto *block = dyn_cast<StmtExpr>(core);
  return block ? flattenBlock(*block, whole) : keepPiecewise(core, whole, keep);
}

bool Lowering::isBuiltInSlot(const Expr *core, bool keep) {
  core = unparenthesized(core);
  return isa<StmtExpr>(core) ? hasSteps(context_.rangeOf(core)) : isPiecewise(core, keep);
}

Value Lowering::operandValue(const Operand &operand, Demand demand, const Purpose &purpose,
                             const Expr *parent) {
  if (const auto *expansion = dyn_cast<PackExpansionExpr>(operand.core))
    return expand(operandAt(expansion->getPattern()), demand, parent);
  // A value that outlives the full-expression is the last thing that it evaluates.
  Value value =
      unkept(operand, demand == Demand::Extended ? parent && needsOf(operand, parent).extended
                                                 : !purpose.life.has_value());
  const Subject subject = subjectOf(operand.core, parent);
  // `T::name` may turn out to be a thread_local. What a reference binds is no set of overloads.
  value.stable &= !(purpose.life && subject.uses.empty() &&
                    isa<DependentScopeDeclRefExpr>(unparenthesized(operand.core)));
  if (demand != Demand::Everything && subject.uses.empty() && !mayBindReference(operand, parent))
    return value;
  return keep(std::move(value), subject, demand, purpose);
}

std::vector<Lowering::Turn> Lowering::turnsOf(const Expr *core, bool keep) {
  Operands operands = context_.syntax.operandsOf(core);
  if (const auto opcode = opcodeOf(core); opcode && BinaryOperator::isAssignmentOp(*opcode))
    std::reverse(operands.begin(), operands.end());
  const bool sequenced = isSequenced(core, context_);
  const auto suspends = [&](const Operand &each) { return hasSteps(context_.rangeOf(each.core)); };
  const auto works = [&](const Operand &each) { return hasWork(each, core, keep); };
  const auto isFixed = [&](const Operand &each) { return isConstant(each.core, context_.ast); };
  const auto isPure = [&](const Operand &each) {
    return (isName(each.core) &&
            llvm::all_of(context_.facts.usesOf(patternOf(each.core)),
                         [](const Use &use) {
                           return llvm::none_of(use.wrappers,
                                                llvm::IsaPred<CXXConstructExpr, CallExpr>);
                         })) ||
           (!each.core->isInstantiationDependent() && !core->isInstantiationDependent() &&
            !each.outer()->HasSideEffects(context_.ast));
  };
  // Default arguments come after all the others.
  const bool defaultsFollow = keep && hasDefaultTemporaries(core);
  auto *const end = defaultsFollow ? operands.end()
                                   : std::find_if(operands.rbegin(), operands.rend(), works).base();
  auto *const afterSuspensions = std::find_if(operands.rbegin(), operands.rend(), suspends).base();

  std::vector<Turn> turns;
  for (auto *operand = operands.begin(); operand != end; ++operand) {
    const ArrayRef<Operand> later(operand + 1, operands.end());
    const bool crosses = operand + 1 < afterSuspensions;
    const bool isLast = operand + 1 == end && !defaultsFollow;
    const bool pins = crosses || inPlace_.contains(patternOf(operand->core)) ||
                      (isLast ? !sequenced && suspends(*operand) && !llvm::all_of(later, isFixed)
                              : !isPure(*operand) || (sequenced && !llvm::all_of(later, isPure)) ||
                                    !context_.options.shortcuts);
    if (pins || works(*operand))
      turns.push_back({*operand, pins, crosses});
  }
  return turns;
}

/// The code of a pack expansion lacks its `...`.
std::vector<Replacement> Lowering::lowerOperands(const Expr *core, bool keep) {
  std::vector<Replacement> replacements;
  for (auto [operand, pins, crosses] : turnsOf(core, keep)) {
    const TokenRange range = context_.rangeOf(operand.core);
    // With no suspension in between, compilers differ in the order of a call's arguments too.
    if (pins && mustNotMove(operand, core)) {
      pins = false;
      if (crosses || isSequenced(core, context_))
        refuseGainedMove(range);
      if (!hasWork(operand, core, keep))
        continue;
    }
    Purpose purpose = inPlace_.contains(operand.core) ? argumentPurpose() : Purpose();
    purpose.crosses |= crosses;
    const Demand demand = pins ? Demand::Everything : keep ? Demand::Temporaries : Demand::Extended;
    replacements.push_back({range, operandValue(operand, demand, purpose, core).code});
  }
  return replacements;
}

SmallVector<Code> Lowering::codesOf(const Expr *core, ArrayRef<Replacement> lowered) const {
  SmallVector<Code> codes;
  for (const Operand &operand : context_.syntax.operandsOf(core)) {
    const auto *found = llvm::find_if(lowered, [&](const Replacement &each) {
      return each.range == context_.rangeOf(operand.core);
    });
    codes.push_back(found != lowered.end() ? found->code
                                           : context_.rangeOf(patternOf(operand.core)));
  }
  return codes;
}

std::vector<Replacement> Lowering::withEllipses(const Expr *core,
                                                std::vector<Replacement> lowered) const {
  for (const Operand &operand : context_.syntax.operandsOf(core))
    if (isa<PackExpansionExpr>(operand.core))
      for (Replacement &each : lowered)
        each.code += each.range == context_.rangeOf(operand.core) ? "..." : "";
  return lowered;
}

std::vector<Replacement> Lowering::evaluateInOrder(const Expr *core, bool keep) {
  SmallVector<const Expr *> copied;
  if (keep && mayMissArguments(context_.facts.usesOf(core)))
    copied = argumentsToCopy(core);
  inPlace_.insert_range(copied);
  std::vector<Replacement> replacements = withEllipses(core, lowerOperands(core, keep));
  for (const Expr *operand : copied)
    for (Replacement &each : replacements)
      if (each.range == context_.rangeOf(operand))
        each.code = context_.runtime("copy_of(") + each.code + ")";
  if (keep && hasDefaultTemporaries(core))
    replacements.push_back(spellDefaults(core));
  return replacements;
}

} // namespace decoro
