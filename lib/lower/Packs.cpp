//===- Packs.cpp - Pack expansions and folds ------------------------------===//
//
// A pattern that has steps is lowered once, into a machine of its own, in which each pack is
// replaced by its element at `index`. <decoro/parts.h> runs one such machine for each element. The
// residual gets the results back as a pack:
//
//   f(co_await tasks...)    becomes    parts->apply([&](auto &...kept) { return f(kept.get()...);
//   })
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"

using namespace clang;

namespace decoro {
namespace {

SmallVector<UnexpandedParameterPack> packsIn(const Expr &pattern, Sema &sema) {
  SmallVector<UnexpandedParameterPack> packs;
  sema.collectUnexpandedParameterPacks(const_cast<Expr *>(&pattern), packs);
  return packs;
}

/// Whether the operators that a fold expands to are built in, or at least do nothing that shows.
bool foldsQuietly(const Expr *expanded, const ASTContext &ast) {
  const Expr *core = operandAt(expanded->IgnoreParens()).core;
  if (const auto *binary = dyn_cast<BinaryOperator>(core))
    return !binary->isAssignmentOp() && foldsQuietly(binary->getLHS(), ast);
  const auto *call = dyn_cast<CXXOperatorCallExpr>(core);
  if (!call || !call->isInfixBinaryOp())
    return true;
  return call->getDirectCallee()->isInStdNamespace() && call->isPRValue() &&
         isMoveUnobservable(call->getType(), ast) && foldsQuietly(call->getArg(0), ast);
}

} // namespace

Code Lowering::lengthOf(const Expr &pattern) const {
  const TokenIndex name = context_.indexOf(packsIn(pattern, context_.sema).front().second);
  return "sizeof...(" + context_.source.spelling(name) + ")";
}

void Lowering::selectElements(const Expr &pattern, const std::string &index) {
  llvm::DenseSet<TokenIndex> seen;
  for (const auto &[pack, location] : packsIn(pattern, context_.sema)) {
    const TokenIndex token = context_.indexOf(location);
    if (!seen.insert(token).second)
      continue;
    const auto *decl = dyn_cast<NamedDecl *>(pack);
    const std::string at = "<decltype(" + index + ")";
    TokenRange range{token, token + 1};
    if (context_.source.kind(token - 2) == tok::kw_decltype &&
        context_.source.kind(token + 1) == tok::r_paren) {
      range = {token - 2, token + 2};
      decl = nullptr;
    }
    if (!decl || isa<TypeDecl>(decl))
      context_.edits.push_back({range, context_.runtime("nth_type") + at + ", " + range + "...>"});
    else if (isa<NonTypeTemplateParmDecl>(decl))
      context_.edits.push_back({range, context_.runtime("nth_value") + at + ", " + range + "...>"});
    else if (isa<VarDecl>(decl))
      context_.edits.push_back({range, context_.runtime("nth") + at + ">(" + range + "...)"});
    else
      context_.refuse(range, "this kind of pack cannot be expanded round a suspension",
                      "move the pattern into a coroutine of its own");
  }
}

/// `element` lowers the pattern in the part's own machine, and returns its value.
std::string Lowering::runParts(const Expr &pattern, llvm::function_ref<Value(Lowering &)> element,
                               StringRef goesOn) {
  const TokenRange range = context_.rangeOf(&pattern);
  Part part{context_.numberedName("each"), {}, std::make_shared<Machine>()};
  const std::string index = context_.freshName("index");
  part.parameters = "auto " + index;
  selectElements(pattern, index);

  Machine &machine = *part.machine;
  machine.origin = range.begin;
  machine.body = range;
  machine.names = machine_.names;
  machine.names.frameType = context_.freshName("element_frame");
  machine.names.frame = context_.freshName("element");
  machine.base = context_.runtime("part");
  machine.result = 0;
  Lowering inner(context_, machine);
  inner.statementDepth_ = statementDepth_;
  inner.expressionDepth_ = expressionDepth_;
  inner.builder_.origin = range.begin;
  inner.builder_.fullExpression(range, [&] {
    inner.builder_.suspendAtEnd();
    Value value = element(inner);
    if (value.slot.empty() ||
        inner.builder_.slot(inner.builder_.slotAt(value.slot)).home != Slot::Home::Late)
      value = inner.store(value, Storage(), range, inner.temporaryPurpose(false));
    machine.result = inner.builder_.slot(inner.builder_.slotAt(value.slot)).lateNumber;
    inner.builder_.add({Suspension{inner.builder_.addState(range),
                                   goesOn.empty() ? Code() : goesOn.str() + value.slot, true},
                        range.begin,
                        "The element's temporaries wait here for the end of the full-expression."});
    return Ending::Closed;
  });
  inner.builder_.add(Kind::Build, "return " + context_.runtime("done;"));
  inner.builder_.finish();

  const std::string each = part.name;
  builder_.add(
      {std::move(part), range.begin, "Each element of the pack runs a machine of its own."});
  Slot slot;
  slot.name = context_.numberedName("parts");
  slot.type = context_.runtime("parts<decltype(") + each + "), " + lengthOf(pattern) + ">";
  slot.life = builder_.expressionRange();
  slot.origin = range;
  slot.reason = "it holds the state of each element of `" + context_.source.text(range) + "...`";
  const SlotId id = builder_.addSlot(std::move(slot), false, Extent::FullExpression);
  std::string parts = builder_.access(id);
  const std::string runner = context_.numberedName("elements");
  builder_.when({}, [&] { builder_.add(Kind::Build, parts + "->reset();"); });
  machine_.usesVisit = true;
  builder_.add({Statement{Kind::Replayed,
                          context_.runtime("expansion ") + runner + "{*" + parts + ", " + each +
                              ", " + machine_.names.frame + ", " + machine_.names.visit + "};",
                          id},
                range.begin, "At the end of this scope it destroys the elements' temporaries."});
  builder_.noteCleanup();
  builder_.add({Expansion{builder_.addState(range), runner}, range.begin,
                "The elements run in order, and any of them may suspend the coroutine."});
  builder_.passSuspensions(context_.facts.suspensionsIn(range));
  return parts;
}

Value Lowering::expand(const Operand &pattern, Demand demand, const Expr *parent) {
  const TokenRange range = context_.rangeOf(pattern.core);
  const Subject subject = subjectOf(pattern.core, parent);
  if (!hasWork(pattern, parent, demand != Demand::Extended) &&
      (demand != Demand::Everything || needsNoPin(pattern)))
    return {range};
  const auto *fold = dyn_cast_if_present<CXXFoldExpr>(parent);
  // An element that only names an object can wait for the call, so just its temporaries are kept.
  const bool waits = demand != Demand::Everything && isPlace(pattern.core);
  if (!waits && mustNotMove(pattern) && !(fold && fold->getOperator() == BO_Comma))
    context_.refuse(range,
                    "these arguments are passed by value and are ready before a suspension, so "
                    "they would gain a move that the program could notice",
                    "collect them in a std::tuple first, or take them by reference");
  if (needsOf(pattern, parent).extended)
    context_.refuse(range, "a reference cannot extend the temporaries of a pack round a suspension",
                    "hold the elements by value");
  const std::string parts = runParts(*pattern.core, [&](Lowering &inner) {
    return inner.operandValue(pattern, waits ? Demand::Temporaries : Demand::Everything,
                              inner.temporaryPurpose(false), parent);
  });
  keptPacks_.emplace_back(context_.numberedName("kept"), parts + "->apply(");
  return {keptPacks_.back().first + ".get()"};
}

Value Lowering::flattenLogicalFold(const CXXFoldExpr &written) {
  const bool isAnd = written.getOperator() == BO_LAnd;
  const Operand pattern = operandAt(written.getPattern());
  const auto test = [](Lowering &lowering, const Operand &operand, const Expr *parent) {
    return "static_cast<bool>(" +
           lowering.operandValue(operand, Demand::Temporaries, {}, parent).code + ")";
  };
  // Each flag says that the operands so far have not settled the result.
  std::string open = builder_.condition();
  const auto narrow = [&](llvm::function_ref<Code()> goesOn) {
    builder_.when(open, [&] { open = addFlag(goesOn(), written); });
  };
  const auto narrowByInit = [&] {
    narrow(
        [&] { return (isAnd ? "" : "!") + test(*this, operandAt(written.getInit()), &written); });
  };
  if (written.getInit() && written.isLeftFold())
    narrowByInit();
  narrow([&] {
    const auto element = [&](Lowering &inner) { return Value{test(inner, pattern, &written)}; };
    return "!" + runParts(*pattern.core, element, isAnd ? "*" : "!*") + "->stopped";
  });
  if (written.getInit() && written.isRightFold())
    narrowByInit();
  return {(isAnd ? "bool(" : "!bool(") + open + ")"};
}

Value Lowering::flattenFold(const CXXFoldExpr &written, bool keep) {
  const TokenRange range = context_.rangeOf(&written);
  const Operand pattern = operandAt(written.getPattern());
  const ArrayRef<Use> uses = context_.facts.usesOf(&written);
  const BinaryOperatorKind opcode = written.getOperator();
  const bool isLogical = BinaryOperator::isLogicalOp(opcode);
  if (isLogical &&
      llvm::all_of(uses, [](const Use &use) { return use.core->getType()->isBooleanType(); }))
    return flattenLogicalFold(written);

  // All elements are evaluated before any operator. That is a right fold's own order.
  const auto *loud = llvm::find_if(uses, [&](const Use &use) {
    if (written.isLeftFold() && hasSteps(context_.rangeOf(pattern.core)))
      return !foldsQuietly(use.core, context_.ast);
    return false;
  });
  if (loud != uses.end() || isLogical || BinaryOperator::isAssignmentOp(opcode))
    return flattenOrderedFold(written, loud != uses.end() ? loud->instance : nullptr);

  std::vector<Replacement> replacements;
  const auto lowerInit = [&](Demand demand) {
    const Operand init = operandAt(written.getInit());
    Purpose purpose;
    purpose.crosses = true;
    replacements.push_back({context_.rangeOf(init.core),
                            "(" + operandValue(init, demand, purpose, &written).code + ")"});
  };
  if (written.getInit() && written.isLeftFold())
    lowerInit(Demand::Everything);
  const bool initFollows = written.getInit() && written.isRightFold();
  const Demand demand = keep ? Demand::Temporaries : Demand::Extended;
  replacements.push_back(
      {context_.rangeOf(pattern.core),
       expand(pattern, initFollows ? Demand::Everything : demand, &written).code});
  if (initFollows)
    lowerInit(demand);
  return {context_.splice(range, std::move(replacements))};
}

Value Lowering::flattenOrderedFold(const CXXFoldExpr &written, const FunctionDecl *instance) {
  context_.refuse(context_.rangeOf(&written),
                  "this fold would have to apply its operator between the suspensions",
                  "write it as a fold over the comma operator", instance);
  return {};
}

bool Lowering::hasKeptPack(const Code &code) const {
  return !keptPacks_.empty() && context_.mentions(code, [this](StringRef name) {
    return llvm::is_contained(llvm::make_first_range(keptPacks_), name);
  });
}

Code Lowering::consume(const Code &code, const Code &result) const {
  Code wrapped = code;
  for (const auto &[pack, call] : keptPacks_)
    if (context_.mentions(code, [&](StringRef name) { return name == pack; }))
      wrapped = call + "[&](auto &..." + pack + ") -> " + result + " { return " + wrapped + "; })";
  return wrapped;
}

} // namespace decoro
