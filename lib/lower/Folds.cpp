//===- Folds.cpp - Fold expressions ---------------------------------------===//
//
// If nothing can tell when the operators run, the elements are kept as in any other expansion, and
// the residual is the same fold over those.
//
// Otherwise the machines of the elements form a *chain*. Each is handed the two operands that the
// one before it left waiting, applies the operator to them, and then evaluates its own element. The
// last operator stays in the residual, so that its result is built where the user's code wants it.
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"

using namespace clang;

namespace decoro {
namespace {

/// One of the operators that a fold expands to, and its operand that holds the operators below.
struct Link {
  const Expr *applied;
  Operand inner;
  bool innerIsLink;
  const FunctionDecl *instance;
};

SmallVector<Link> linksOf(const CXXFoldExpr &written, const Context &context) {
  const auto isLink = [&](const Expr *core) {
    return isFoldStep(core, context.source) && core->getExprLoc() == written.getEllipsisLoc();
  };
  SmallVector<Link> links;
  for (const Use &use : context.facts.usesOf(&written))
    for (const Expr *core = use.core; isLink(core); core = links.back().inner.core) {
      const Operand inner = context.syntax.operandsOf(core)[written.isLeftFold() ? 0 : 1];
      links.push_back({core, inner, isLink(inner.core), use.instance});
    }
  return links;
}

bool isOverloaded(const Link &link) { return !isa<BinaryOperator>(link.applied); }

/// Whether nothing shows when the operator runs, or when its result dies.
bool isQuiet(const Link &link) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(link.applied);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  // A string's operators run none of the user's code.
  const CXXRecordDecl *result = link.applied->getType()->getAsCXXRecordDecl();
  return !isOverloaded(link) || (callee && isStandard(*callee) && call->isPRValue() && result &&
                                 isStandard(*result) && result->getName() == "basic_string");
}

std::string operatorOf(const CXXFoldExpr &written) {
  return " " + BinaryOperator::getOpcodeStr(written.getOperator()).str() + " ";
}

} // namespace

bool Lowering::foldMakesTemporaries(const Expr *core) const {
  const auto *written = dyn_cast<CXXFoldExpr>(core);
  return written && llvm::any_of(linksOf(*written, context_), [this](const Link &link) {
           return (link.innerIsLink && !isQuiet(link) &&
                   planFor(link.inner, context_.ast, false, false).any(&Stage::temporary)) ||
                  mayMissArguments(link.applied);
         });
}

Value Lowering::flattenFold(const CXXFoldExpr &written, bool keep) {
  const TokenRange range = context_.rangeOf(&written);
  const Operand pattern = operandAt(written.getPattern());
  const SmallVector<Link> links = linksOf(written, context_);
  const BinaryOperatorKind opcode = written.getOperator();
  if (BinaryOperator::isAssignmentOp(opcode)) {
    context_.refuse(range, "a fold over an assignment cannot be split at a suspension",
                    "write it as a fold over the comma operator");
    return {range};
  }
  if (keep && context_.options.header && context_.facts.usesOf(&written).empty() &&
      opcode != BO_Comma && !BinaryOperator::isLogicalOp(opcode))
    refuseUnsettled(range);
  for (const Link &link : keep ? ArrayRef(links) : ArrayRef<Link>())
    requireUnseenDeaths(link.applied, range, link.instance);
  const bool isLogical = BinaryOperator::isLogicalOp(opcode);
  const bool skips = isLogical && llvm::none_of(links, isOverloaded);
  if (isLogical && !skips && !llvm::all_of(links, isOverloaded))
    refuseMixedOperator(range, llvm::find_if(links, isOverloaded)->instance);
  if (leavesSeedAlone(written))
    return flattenChain(written, skips);
  for (const Use &use : context_.facts.usesOf(&written))
    if (!isFoldStep(use.core, context_.source) && hasWork(pattern, &written, keep) && isDirect(use))
      refuseGainedMove(range, use.instance);

  const bool isUnknown = context_.facts.usesOf(&written).empty() && opcode != BO_Comma;
  if (skips || (keep && foldMakesTemporaries(&written)) ||
      (written.isLeftFold() && hasWork(pattern, &written, keep) &&
       (isUnknown || !llvm::all_of(links, isQuiet))))
    return flattenChain(written, skips);

  std::vector<Replacement> replacements;
  const auto lowerInit = [&](Demand demand) {
    const Operand init = operandAt(written.getInit());
    Purpose purpose;
    purpose.crosses = true;
    if (demand == Demand::Everything && mustNotMove(init))
      refuseGainedMove(context_.rangeOf(init.core));
    replacements.push_back({context_.rangeOf(init.core),
                            "(" + operandValue(init, demand, purpose, &written).code + ")"});
  };
  const Demand demand = keep ? Demand::Temporaries : Demand::Extended;
  const bool initFollows = written.getInit() && written.isRightFold();
  if (written.getInit() && written.isLeftFold())
    lowerInit(hasWork(pattern, &written, keep) ? Demand::Everything : demand);
  replacements.push_back(
      {context_.rangeOf(pattern.core),
       expand(pattern, initFollows ? Demand::Everything : demand, &written).code});
  if (initFollows)
    lowerInit(demand);
  return {context_.splice(range, std::move(replacements))};
}

bool Lowering::leavesSeedAlone(const CXXFoldExpr &written) const {
  if (!written.getInit() || !written.isLeftFold())
    return false;
  bool alone = false;
  for (const Use &use : context_.facts.usesOf(operandAt(written.getInit()).core)) {
    const bool isAlone = llvm::any_of(context_.facts.usesOf(&written),
                                      [&](const Use &whole) { return whole.core == use.core; });
    if (!isAlone && (isDirect(use) || !planFor(use, context_.ast, false, false).later.empty()))
      return false;
    alone |= isAlone && isDirect(use);
  }
  return alone;
}

/// Puts an operand of the chain into a slot, as it is.
Value Lowering::chainOperand(const Operand &operand, const CXXFoldExpr &written) {
  if (initializesDirectly(operand.core) && written.getOperator() != BO_Comma)
    refuseGainedMove(context_.rangeOf(operand.core));
  Purpose purpose = temporaryPurpose(false);
  purpose.crosses = true;
  return lateResult(operandValue(operand, Demand::Temporaries, purpose, &written),
                    context_.rangeOf(operand.core), purpose);
}

/// `skips` is for the built-in `&&` and `||`, which group to the left as well as to the right.
Value Lowering::flattenChain(const CXXFoldExpr &written, bool skips) {
  const TokenRange range = context_.rangeOf(&written);
  for (const Link &link : linksOf(written, context_))
    if (const Plan plan = planFor(link.inner, context_.ast, false, false);
        link.innerIsLink && (isDirect(link.inner) || !plan.later.empty()))
      refuseGainedMove(range, link.instance);

  const Operand pattern = operandAt(written.getPattern());
  const bool isAnd = written.getOperator() == BO_LAnd;
  const bool toLeft = skips || written.isLeftFold();
  const bool isSeeded = written.getInit() && toLeft == written.isLeftFold();
  const auto applied = [&](const std::string &pack) {
    return toLeft ? "(..." + operatorOf(written) + pack + ".get())"
                  : "(" + pack + ".get()" + operatorOf(written) + "...)";
  };
  const auto goesOn = [&](const Code &soFar) {
    return (isAnd ? "static_cast<bool>(" : "!static_cast<bool>(") + soFar + ")";
  };

  // A right fold evaluates all its elements before any operator.
  const std::string elements =
      toLeft ? "" : runParts(*pattern.core, [&](Lowering &inner, const std::string &) {
        return inner.chainOperand(pattern, written);
      });
  Purpose seedPurpose = temporaryPurpose(false);
  seedPurpose.crosses = true;
  const auto ifEmpty = [&](const Code &empty, const Code &otherwise) {
    return "[&]() -> decltype(auto) { if constexpr (" + lengthOf(*pattern.core) +
           " == 0) return (" + empty + "); else return (" + otherwise + "); }()";
  };
  Code alone;
  Value seed;
  if (leavesSeedAlone(written)) {
    alone = unkept(operandAt(written.getInit()), true).code;
    seed = store({ifEmpty("false", alone)}, Storage(), range, seedPurpose);
  } else if (isSeeded) {
    seed = chainOperand(operandAt(written.getInit()), written);
  } else {
    seed = store({isAnd ? "true" : "false"}, storageFor({context_.ast.BoolTy}, false), range,
                 seedPurpose);
  }
  const Chain chain{context_.freshName("waiting"), seed.slot,
                    context_.runtime(toLeft ? "left_fold<" : "right_fold<") + "decltype(" +
                        seed.slot + ")" + (isSeeded ? ", true>" : ", false>"),
                    toLeft};
  const auto element = [&](Lowering &inner, const std::string &index) {
    const Code soFar = skips ? "static_cast<bool>(" + Code(applied(chain.waiting)) + ")"
                             : Code(applied(chain.waiting));
    const Value kept = inner.store({soFar}, Storage(), range, inner.temporaryPurpose(false));
    if (!toLeft)
      return Value{elements + "->from_end(" + index + ").get()"};
    Value value;
    inner.builder_.when(skips ? inner.addFlag(goesOn(kept.code), written) : "",
                        [&] { value = inner.chainOperand(pattern, written); });
    return value;
  };
  const std::string parts = runParts(*pattern.core, element, &chain);
  keptPacks_.emplace_back(context_.numberedName("last"), parts + "->apply_last(");
  const Code result = applied(keptPacks_.back().first);
  if (isSeeded || !written.getInit())
    return {alone.empty() ? result : ifEmpty(alone, result)};

  const std::string open = addFlag(goesOn(result), written);
  Value last;
  builder_.when(open, [&] {
    last = operandValue(operandAt(written.getInit()), Demand::Temporaries, {}, &written);
  });
  // With an empty pack the fold is its last operand, whatever type that has.
  keptPacks_.emplace_back(context_.numberedName("last"), parts + "->apply_last(");
  return {"((static_cast<void>(" + keptPacks_.back().first + "), " + (isAnd ? "" : "!") + open +
          ")" + operatorOf(written) + "..." + operatorOf(written) + "(" + last.code + "))"};
}

} // namespace decoro
