//===- Expressions.cpp - Splitting an expression at its suspensions -------===//
//
// flatten() adds the steps of an expression and returns its residual, which has the same type and
// value category. With `keep`, the residual makes no temporary of its own, so it can be evaluated
// in a statement that ends before the original full-expression does.
//
// The steps of an operand of `&&`, `||` or `?:` are not put into a block of their own, because its
// temporaries live to the end of the full-expression. Each step tests a flag instead.
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"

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

Value Lowering::flatten(const Expr *core, bool keep) {
  const TokenRange range = context_.rangeOf(core);
  const Needs needs = needsInside(core);
  const bool isOpaque =
      isa<BinaryConditionalOperator, PseudoObjectExpr, ChooseExpr, GenericSelectionExpr>(core);
  if (isOpaque && (hasSteps(range) || (keep && makesTemporary(core))))
    context_.refuse(range, "this extension to C++ cannot be split at a suspension",
                    "write it with 'if' or with a full 'a ? b : c'");
  if (isOpaque || (!hasSteps(range) && !(keep ? needs.temporaries : needs.extended)))
    return {enclosed(range, core), {}, false, isBareList(core)};

  const llvm::SaveAndRestore depth(expressionDepth_, expressionDepth_ + 1);
  if (expressionDepth_ > nestingLimit + 1) {
    refuseNesting(range);
    return {range};
  }
  if (isSuspension(core))
    return suspend(core);
  if (const auto *block = dyn_cast<StmtExpr>(core))
    return flattenBlock(*block, temporaryPurpose(false));
  if (const auto *choice = dyn_cast<ConditionalOperator>(core))
    return flattenChoice(*choice, keep);
  if (const auto *fold = dyn_cast<CXXFoldExpr>(core))
    return flattenFold(*fold, keep);
  if (const auto *allocation = dyn_cast<CXXNewExpr>(core);
      allocation && !(keep && isUnsettled(core)))
    return flattenNew(*allocation, keep);
  if (const auto *parentheses = dyn_cast<ParenExpr>(core)) {
    Value inner = operandValue(operandAt(parentheses->getSubExpr()),
                               keep ? Demand::Temporaries : Demand::Extended, {}, core);
    if (inner.slot.empty() && !inner.code.empty())
      inner.code = "(" + inner.code + ")";
    return inner;
  }
  if (const auto opcode = opcodeOf(core);
      opcode && (BinaryOperator::isLogicalOp(*opcode) || opcode == BO_Comma) && isBuiltIn(*core))
    return opcode == BO_Comma ? flattenComma(*core, keep) : flattenLogical(*core, keep);
  return flattenOperands(core, keep);
}

Value Lowering::flattenOperands(const Expr *core, bool keep) {
  if (keepsBackingArray(core, keep) || hasImmovablePiece(core, keep))
    return keepBackingArray(core, keep);
  if (isUnsettled(core))
    return flattenUnsettled(core, keep);
  if (std::optional<Value> call = flattenCall(core, keep))
    return std::move(*call);
  return {enclosed(context_.splice(context_.rangeOf(core), evaluateInOrder(core, keep)), core),
          {},
          false,
          isBareList(core)};
}

bool Lowering::isBuiltIn(const Expr &written) const {
  const ArrayRef<Use> uses = context_.facts.usesOf(&written);
  const auto isOverloaded = [](const Use &use) { return isa<CXXOperatorCallExpr>(use.core); };
  const auto *overloaded = llvm::find_if(uses, isOverloaded);
  if (overloaded != uses.end() && !llvm::all_of(uses, isOverloaded) &&
      opcodeOf(&written) != BO_Comma)
    refuseMixedOperator(context_.rangeOf(&written), overloaded->instance);
  return overloaded == uses.end();
}

void Lowering::refuseMixedOperator(TokenRange where, const FunctionDecl *instance) const {
  context_.refuse(where,
                  "this operator is overloaded in some instantiations, and skips its right "
                  "operand in others",
                  "choose between the two with 'if constexpr'", instance);
}

std::string Lowering::addFlag(const Code &value, const Expr &whole) {
  Purpose purpose = temporaryPurpose(needsInside(&whole).extended);
  purpose.name = "condition";
  purpose.role = Slot::Role::Flag;
  const std::string enclosing = builder_.condition();
  Value flag;
  // A flag is set on every path, so that later steps and guards can read it.
  builder_.when({}, [&] {
    flag = store({enclosing.empty() ? value : enclosing + " && (" + value + ")"},
                 storageFor({context_.ast.BoolTy}, false), context_.rangeOf(&whole), purpose);
  });
  return "*" + flag.slot;
}

Value Lowering::flattenLogical(const Expr &written, bool keep) {
  const Operand left = context_.syntax.operandsOf(&written).front();
  const Operand right = context_.syntax.operandsOf(&written).back();
  const Demand demand = keep ? Demand::Temporaries : Demand::Extended;
  const bool isAnd = opcodeOf(&written) == BO_LAnd;
  if (!hasWork(right, &written, keep))
    return {operandValue(left, demand, {}, &written).code + (isAnd ? " && " : " || ") +
            context_.rangeOf(right.core)};

  const Code first = toBool(operandValue(left, Demand::Temporaries, {}, &written).code, *left.core);
  const std::string flag = addFlag(isAnd ? first : "!(" + first + ")", written);
  Value second;
  builder_.when(flag, [&] { second = operandValue(right, demand, {}, &written); });
  return {(isAnd ? flag + " && " : "!" + flag + " || ") + second.code};
}

Value Lowering::flattenChoice(const ConditionalOperator &written, bool keep) {
  const Operand test = operandAt(written.getCond());
  const Operand arms[] = {operandAt(written.getTrueExpr()), operandAt(written.getFalseExpr())};
  const Demand demand = keep ? Demand::Temporaries : Demand::Extended;
  Code results[] = {context_.rangeOf(arms[0].core), context_.rangeOf(arms[1].core)};
  const bool works[] = {hasWork(arms[0], &written, keep), hasWork(arms[1], &written, keep)};
  Code decision;
  if (!works[0] && !works[1]) {
    decision = operandValue(test, demand, {}, &written).code;
  } else {
    const std::string taken = addFlag(
        toBool(operandValue(test, Demand::Temporaries, {}, &written).code, *test.core), written);
    const auto lowerArm = [&](int arm, const std::string &flag) {
      const SlotId first = machine_.slots.size();
      builder_.when(flag, [&] {
        const Code result = operandValue(arms[arm], demand, {}, &written).code;
        results[arm] = result.empty() ? "void()" : result;
      });
      for (Slot &slot : llvm::drop_begin(machine_.slots, first))
        if (slot.role == Slot::Role::Temporary || slot.role == Slot::Role::Awaiter)
          slot.otherArms.push_back(context_.rangeOf(arms[1 - arm].core));
    };
    if (works[0])
      lowerArm(0, taken);
    if (works[1])
      lowerArm(1, addFlag("!" + taken, written));
    decision = taken;
  }
  return {decision + " ? " + results[0] + " : " + results[1]};
}

Value Lowering::flattenComma(const Expr &written, bool keep) {
  const Operand left = context_.syntax.operandsOf(&written).front();
  const Operand right = context_.syntax.operandsOf(&written).back();
  discard(left, true, &written);
  Value result = operandValue(right, keep ? Demand::Temporaries : Demand::Extended, {}, &written);
  return {result.code, result.slot, result.stable && !result.slot.empty()};
}

void Lowering::discard(const Operand &operand, bool keep, const Expr *parent) {
  const Expr *core = operand.core;
  Value value;
  if (keep || isBuiltInSlot(core, keep)) {
    const llvm::SaveAndRestore discarded(discarded_, core);
    value = operandValue(operand, keep ? Demand::Temporaries : Demand::Extended, {}, parent);
  } else {
    value = flatten(core, false);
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
  const bool isCast = !isQuiet || (!core->getType()->isVoidType() && hasKeptPack(value.code));
  builder_.add(
      Kind::Build, consume(isCast ? "static_cast<void>(" + value.code + ")" : value.code) + ";",
      isSuspension(bare) ? "await_resume() is called, and its value is dropped ([expr.await])."
                         : "What is left of the expression runs. await_resume() gives the value of "
                           "a co_await ([expr.await]).");
}

Value Lowering::flattenBlock(const StmtExpr &written, const Purpose &purpose) {
  const CompoundStmt &block = *written.getSubStmt();
  const auto *last = dyn_cast<Expr>(block.body_back());
  if (written.getType()->isVoidType())
    last = nullptr;
  Value result;
  const TokenRange range = context_.source.rangeOf(block.getSourceRange());
  Purpose kept = purpose;
  kept.life = purpose.life.value_or(builder_.expressionRange());
  // A stack slot that is declared in the block could not leave it.
  kept.crosses = true;
  builder_.statementBlock(range, [&] {
    TokenIndex begin = range.begin + 1;
    for (const Stmt *inner : block.body()) {
      builder_.comments(begin);
      if (inner != last)
        statement(inner, begin);
      begin = context_.syntax.endOf(inner);
    }
    if (!last)
      return;
    const Expr *core = operandAt(last).core;
    builder_.origin = context_.rangeOf(core).begin;
    builder_.blockResult(context_.rangeOf(core), [&] {
      Storage storage = storageFor({written.getType()}, written.isTypeDependent());
      storage.decays = true;
      storage.build =
          storage.build == Storage::Build::Elide ? Storage::Build::Convert : storage.build;
      result = store(flatten(core, false), storage, range, kept);
      return Ending::Open;
    });
  });
  return result;
}

} // namespace decoro
