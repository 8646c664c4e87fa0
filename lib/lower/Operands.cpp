//===- Operands.cpp - Which operands need steps, and in what order --------===//
//
// An operand that runs before another one's steps is *pinned*: evaluated completely, conversions
// included, into a slot. The exception is an object that the callee takes by value, which would
// gain a move on its way out of the slot. If that could be noticed, the operand is evaluated last,
// as [expr.call] allows.
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"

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
                  foldMakesTemporaries(core),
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
    needs.temporaries |= plan.any(&Stage::temporary);
    needs.extended |= plan.any(&Stage::extended);
  }
  return needs;
}

bool Lowering::hasWork(const Operand &operand, const Expr *parent, bool keep) {
  if (hasSteps(context_.rangeOf(operand.core)))
    return true;
  const Needs needs = needsOf(operand, parent);
  return keep ? needs.temporaries : needs.extended;
}

bool Lowering::mustNotMove(const Operand &operand) const {
  const auto *expansion = dyn_cast<PackExpansionExpr>(operand.core);
  const Expr *core = expansion ? operandAt(expansion->getPattern()).core : operand.core;
  return llvm::any_of(context_.facts.usesOf(core), [this](const Use &use) {
    return planFor(use, context_.ast, false, false).mustNotMove;
  });
}

bool Lowering::isDirect(const Operand &operand) const {
  return planFor(operand, context_.ast, false, false).mustNotMove &&
         llvm::none_of(operand.wrappers, llvm::IsaPred<CXXConstructExpr, CallExpr>);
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
  if (!subject.discarded && initializesDirectly(core))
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
    return {expand(operandAt(expansion->getPattern()), demand, parent).code + "..."};
  // A value that outlives the full-expression is the last thing that it evaluates.
  Value value =
      unkept(operand, demand == Demand::Extended ? parent && needsOf(operand, parent).extended
                                                 : !purpose.life.has_value());
  const Subject subject = subjectOf(operand.core, parent);
  if (demand != Demand::Everything && subject.uses.empty() && !mayBindReference(operand, parent))
    return value;
  return keep(std::move(value), subject, demand, purpose);
}

std::vector<Replacement> Lowering::evaluateInOrder(const Expr *core, bool keep) {
  Operands operands = context_.syntax.operandsOf(core);
  if (const auto opcode = opcodeOf(core); opcode && BinaryOperator::isAssignmentOp(*opcode))
    std::reverse(operands.begin(), operands.end());
  const bool sequenced = isSequenced(core, context_);
  const auto rangeOf = [&](const Operand &operand) { return context_.rangeOf(operand.core); };
  const auto suspends = [&](const Operand &operand) { return hasSteps(rangeOf(operand)); };
  const auto works = [&](const Operand &operand) { return hasWork(operand, core, keep); };
  const auto isPure = [&](const Operand &operand) {
    return isName(operand.core) || !operand.outer()->HasSideEffects(context_.ast);
  };
  // Default arguments come after all the others.
  const bool defaultsFollow = keep && hasDefaultTemporaries(core);
  const auto endOfWork = [&] {
    return defaultsFollow ? operands.end()
                          : std::find_if(operands.rbegin(), operands.rend(), works).base();
  };

  if (!sequenced) {
    const auto *const first = llvm::find_if(operands, suspends);
    const Expr *firstToSuspend = first == operands.end() ? nullptr : first->core;
    auto *const end = endOfWork();
    auto *const deferred = std::stable_partition(
        operands.begin(), end, [this](const Operand &operand) { return !mustNotMove(operand); });
    std::stable_partition(deferred, end, suspends);
    if (firstToSuspend && llvm::find_if(operands, suspends)->core != firstToSuspend)
      context_.warn(context_.rangeOf(firstToSuspend),
                    "this argument is awaited after those to its right, which C++ allows, so that "
                    "it can initialise its parameter without a move");
  }

  std::vector<Replacement> replacements;
  auto *const end = endOfWork();
  auto *const afterSuspensions = std::find_if(operands.rbegin(), operands.rend(), suspends).base();
  for (auto *operand = operands.begin(); operand != end; ++operand) {
    const ArrayRef<Operand> later(operand + 1, operands.end());
    const bool crosses = operand + 1 < afterSuspensions;
    const bool isLast = operand + 1 == end && !defaultsFollow;
    bool pin =
        crosses || (isLast ? !sequenced && suspends(*operand) &&
                                 !llvm::all_of(later,
                                               [&](const Operand &other) {
                                                 return isConstant(other.core, context_.ast);
                                               })
                           : !isPure(*operand) || (sequenced && !llvm::all_of(later, isPure)));
    if (pin && mustNotMove(*operand)) {
      pin = false;
      if (sequenced || crosses)
        refuseGainedMove(rangeOf(*operand));
    }
    if (!pin && !works(*operand))
      continue;
    Purpose purpose;
    purpose.crosses = crosses;
    const Demand demand = pin ? Demand::Everything : keep ? Demand::Temporaries : Demand::Extended;
    replacements.push_back({rangeOf(*operand), operandValue(*operand, demand, purpose, core).code});
  }
  if (defaultsFollow)
    if (auto defaults = spellDefaults(core))
      replacements.push_back(std::move(*defaults));
  return replacements;
}

} // namespace decoro
