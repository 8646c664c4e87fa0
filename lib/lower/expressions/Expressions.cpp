//===- Expressions.cpp - Splitting an expression at its suspensions -------===//
//
// The steps of an operand of `&&`, `||` or `?:` are not put into a block of their own, because its
// temporaries live to the end of the full-expression. Each step tests a flag instead.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Expressions.h"

#include "analysis/Operators.h"
#include "analysis/Unsettled.h"
#include "lower/expressions/Allocations.h"
#include "lower/expressions/Awaits.h"
#include "lower/expressions/Calls.h"
#include "lower/expressions/Folds.h"
#include "lower/expressions/Lists.h"
#include "lower/expressions/Unsettled.h"
#include "lower/keep/Keeper.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

Code toBool(const Code &value, const Expr &written) {
  return written.getType()->isBooleanType() ? value : "static_cast<bool>(" + value + ")";
}

/// A residual must be able to stand as an argument.
Code enclosed(const Code &residual, const Expr *core) {
  return opcodeOf(core) == BO_Comma ? "(" + residual + ")" : residual;
}

bool makesTemporary(const Stmt *statement) {
  return isa<MaterializeTemporaryExpr>(statement) ||
         llvm::any_of(statement->children(),
                      [](const Stmt *child) { return child && makesTemporary(child); });
}

} // namespace

Value Expressions::flatten(const Expr *core, bool split) {
  const TokenRange range = context_.rangeOf(core);
  const Temporaries needs = needs_.inside(core);
  const bool isOpaque =
      isa<BinaryConditionalOperator, PseudoObjectExpr, ChooseExpr, GenericSelectionExpr>(core);
  if (isOpaque && (context_.facts.hasSteps(range) || (split && makesTemporary(core))))
    context_.refuse(range, "this extension to C++ cannot be split at a suspension",
                    "write it with 'if' or with a full 'a ? b : c'");
  if (isOpaque || (!context_.facts.hasSteps(range) && !(split ? needs.any : needs.extended)))
    return {enclosed(range, core), {}, false, isBareList(core)};

  const llvm::SaveAndRestore depth(context_.expressionDepth, context_.expressionDepth + 1);
  if (context_.expressionDepth > nestingLimit + 1) {
    context_.refuseNesting(range);
    return {range};
  }
  if (isSuspension(core))
    return Awaits(*this).suspend(core);
  if (const auto *block = dyn_cast<StmtExpr>(core))
    return flattenBlock(*block, keeper_.temporaryRequest());
  if (const auto *choice = dyn_cast<ConditionalOperator>(core))
    return flattenChoice(*choice, split);
  if (const auto *fold = dyn_cast<CXXFoldExpr>(core))
    return Folds(*this).flattenFold(*fold, split);
  if (const auto *allocation = dyn_cast<CXXNewExpr>(core);
      allocation && !(split && isUnsettled(core, context_)))
    return Allocations(*this).flattenNew(*allocation, split);
  if (const auto *parentheses = dyn_cast<ParenExpr>(core)) {
    Value inner = operandValue(operandAt(parentheses->getSubExpr()),
                               split ? Demand::Temporaries : Demand::Extended, {}, core);
    if (!inner.slot && !inner.code.empty())
      inner.code = "(" + inner.code + ")";
    return inner;
  }
  if (const auto opcode = opcodeOf(core);
      opcode && (BinaryOperator::isLogicalOp(*opcode) || opcode == BO_Comma) &&
      isBuiltIn(*core, context_))
    return opcode == BO_Comma ? flattenComma(*core, split) : flattenLogical(*core, split);
  return flattenOperands(core, split);
}

Value Expressions::flattenOperands(const Expr *core, bool split) {
  if (needs_.keepsBackingArray(core, split) || needs_.hasImmovableMember(core, split))
    return Lists(*this).keepBackingArray(core, split);
  if (isUnsettled(core, context_))
    return Unsettled(*this).flattenUnsettled(core, split);
  if (std::optional<Value> call = Calls(*this).flattenCall(core, split))
    return std::move(*call);
  return {enclosed(context_.splice(context_.rangeOf(core), evaluateInOrder(core, split)), core),
          {},
          false,
          isBareList(core)};
}

Value Expressions::flattenLogical(const Expr &written, bool split) {
  const Operand left = context_.syntax.operandsOf(&written).front();
  const Operand right = context_.syntax.operandsOf(&written).back();
  const Demand demand = split ? Demand::Temporaries : Demand::Extended;
  const bool isAnd = opcodeOf(&written) == BO_LAnd;
  if (!needs_.hasWork(right, &written, split))
    return {operandValue(left, demand, {}, &written).code + (isAnd ? " && " : " || ") +
            context_.rangeOf(right.core)};

  const Code first = toBool(operandValue(left, Demand::Temporaries, {}, &written).code, *left.core);
  const SlotRef flag = keeper_.addFlag(isAnd ? first : "!(" + first + ")", written);
  Value second;
  builder_.when(flag, [&] { second = operandValue(right, demand, {}, &written); });
  return {(isAnd ? objectIn(flag) + " && " : "!" + objectIn(flag) + " || ") + second.code};
}

Value Expressions::flattenChoice(const ConditionalOperator &written, bool split) {
  const Operand test = operandAt(written.getCond());
  const Operand arms[] = {operandAt(written.getTrueExpr()), operandAt(written.getFalseExpr())};
  const Demand demand = split ? Demand::Temporaries : Demand::Extended;
  Code results[] = {context_.rangeOf(arms[0].core), context_.rangeOf(arms[1].core)};
  const bool works[] = {needs_.hasWork(arms[0], &written, split),
                        needs_.hasWork(arms[1], &written, split)};
  Code decision;
  if (!works[0] && !works[1]) {
    decision = operandValue(test, demand, {}, &written).code;
  } else {
    const SlotRef taken = keeper_.addFlag(
        toBool(operandValue(test, Demand::Temporaries, {}, &written).code, *test.core), written);
    const auto lowerArm = [&](int arm, SlotRef flag) {
      const SlotId first = builder_.machine().slots.size();
      builder_.when(flag, [&] {
        const Code result = operandValue(arms[arm], demand, {}, &written).code;
        results[arm] = result.empty() ? "void()" : result;
      });
      for (Slot &slot : llvm::drop_begin(builder_.machine().slots, first))
        if (llvm::is_contained({Slot::Role::Temporary, Slot::Role::Awaiter, Slot::Role::Room},
                               slot.role))
          slot.otherArms.push_back(context_.rangeOf(arms[1 - arm].core));
    };
    if (works[0])
      lowerArm(0, taken);
    if (works[1]) {
      const SlotRef other = keeper_.addFlag("!" + objectIn(taken), written);
      builder_.slot(other).opposite = taken;
      lowerArm(1, other);
    }
    decision = objectIn(taken);
  }
  return {decision + " ? " + results[0] + " : " + results[1]};
}

Value Expressions::flattenComma(const Expr &written, bool split) {
  const Operand left = context_.syntax.operandsOf(&written).front();
  const Operand right = context_.syntax.operandsOf(&written).back();
  discard(left, /*split=*/true, &written);
  Value result = operandValue(right, split ? Demand::Temporaries : Demand::Extended, {}, &written);
  return {result.code, result.slot, result.stable && result.slot};
}

void Expressions::discard(const Operand &operand, bool split, const Expr *parent) {
  const Expr *core = operand.core;
  Value value;
  if (split || needs_.isBuiltInSlot(core, split)) {
    const llvm::SaveAndRestore discarded(needs_.discarded, core);
    value = operandValue(operand, split ? Demand::Temporaries : Demand::Extended, {}, parent);
  } else {
    value = flatten(core, /*split=*/false);
  }
  if (value.code.empty() || value.stable)
    return;
  // The compiler would warn of a result that it did not see being dropped before.
  const Expr *bare = core->IgnoreParens();
  const auto *binary = dyn_cast<BinaryOperator>(bare);
  const auto *call = dyn_cast<CallExpr>(bare);
  const bool isQuiet =
      core->getType()->isVoidType() || (call && !parent) ||
      (binary && (binary->isAssignmentOp() || binary->isShiftOp())) ||
      (isa<UnaryOperator>(bare) && cast<UnaryOperator>(bare)->isIncrementDecrementOp());
  // With a pack it is returned from a lambda, and no reference can be to a bit-field.
  const bool isCast = !isQuiet || (!core->getType()->isVoidType() && builder_.hasPack(value.code));
  builder_.add(
      StepKind::Expression,
      builder_.withPacks(isCast ? "static_cast<void>(" + value.code + ")" : value.code) + ";",
      isSuspension(bare) ? "Nothing uses that result." : "What is left of the expression runs.");
}

Value Expressions::flattenBlock(const StmtExpr &written, const SlotRequest &request) {
  const CompoundStmt &block = *written.getSubStmt();
  const auto *last = dyn_cast<Expr>(block.body_back());
  if (written.getType()->isVoidType())
    last = nullptr;
  Value result;
  const TokenRange range = context_.source.rangeOf(block.getSourceRange());
  SlotRequest kept = request;
  kept.life = request.life.value_or(builder_.expressionRange());
  // A stack slot that is declared in the block could not leave it.
  kept.crosses = true;
  builder_.statementBlock(range, [&] {
    TokenIndex begin = range.begin + 1;
    for (const Stmt *inner : block.body()) {
      builder_.comments(begin);
      if (inner != last)
        statement_(inner, begin);
      begin = context_.syntax.endOf(inner);
    }
    if (!last)
      return;
    const Expr *core = operandAt(last).core;
    builder_.origin = context_.rangeOf(core).begin;
    builder_.blockResult(context_.rangeOf(core), [&] {
      Storage storage = storageFor({written.getType()}, written.isTypeDependent(), context_);
      storage.decays = true;
      storage.way = storage.way == Storage::Way::Elide ? Storage::Way::Convert : storage.way;
      result = keeper_.store(flatten(core, /*split=*/false), storage, range, kept);
      return Ending::Open;
    });
  });
  return result;
}

} // namespace decoro
