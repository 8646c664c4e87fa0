//===- Facts.cpp - What each instantiation made of the written code -------===//

#include "analysis/Facts.h"

#include "compat/Containers.h"

#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

template <class Map, class Key> auto lookUp(const Map &map, Key key) {
  const auto found = map.find(key);
  using Result = llvm::ArrayRef<typename decltype(found->second)::value_type>;
  return found == map.end() ? Result() : Result(found->second);
}

template <class T> void record(std::vector<T> &all, T found, const FunctionDecl &instance) {
  if (all.empty() || !instance.isDependentContext())
    all.push_back(std::move(found));
}

std::size_t countIn(const std::vector<TokenIndex> &sorted, TokenRange range) {
  return range.empty()
             ? 0
             : llvm::lower_bound(sorted, range.end) - llvm::lower_bound(sorted, range.begin);
}

/// For `const T &name{1}`, Clang makes a `T{1}` and says that its type is written at `name`. Moving
/// that to the brace makes it a bare list like any other.
void repairListLocation(const VarDecl &variable) {
  const auto *made = dyn_cast<CXXTemporaryObjectExpr>(operandAt(variable.getInit()).core);
  if (made && made->getBeginLoc() == variable.getLocation())
    made->getTypeSourceInfo()->getTypeLoc().initialize(variable.getASTContext(),
                                                       made->getParenOrBraceRange().getBegin());
}

void sortUnique(std::vector<TokenIndex> &tokens) {
  llvm::sort(tokens);
  tokens.erase(llvm::unique(tokens), tokens.end());
}

} // namespace

Facts::Facts(const Coroutine &coroutine, const Source &source) : source_(source), syntax_(source) {
  scanWritten(&writtenBody(*coroutine.pattern), false);
  sortUnique(suspensions_);
  sortUnique(returns_);
  sortUnique(jumps_);
  llvm::sort(exits_, [](const Jump &a, const Jump &b) { return a.at < b.at; });
  llvm::sort(entries_);
  for (const FunctionDecl *instance : coroutine.instances) {
    for (const ParmVarDecl *parameter : instance->parameters())
      variables_[parameter->getLocation()].push_back(parameter);
    index(&writtenBody(*instance), *instance);
  }
  // Where no instance speaks, what depends on no template parameter is settled all the same.
  if (coroutine.pattern->isDependentContext())
    index(&writtenBody(*coroutine.pattern), *coroutine.pattern);
}

void Facts::noteJump(const Stmt &statement) {
  const TokenIndex at = source_.indexOf(statement.getBeginLoc());
  if (const auto *jump = dyn_cast<GotoStmt>(&statement)) {
    const TokenIndex label = source_.indexOf(jump->getLabel()->getStmt()->getIdentLoc());
    exits_.push_back({Jump::Kind::Goto, at, label});
    entries_.emplace_back(label, at);
  } else if (isa<BreakStmt>(statement)) {
    exits_.push_back({Jump::Kind::Break, at, breakable_});
  } else if (isa<ContinueStmt>(statement)) {
    exits_.push_back({Jump::Kind::Continue, at, loop_});
  } else if (const auto *address = dyn_cast<AddrLabelExpr>(&statement)) {
    entries_.emplace_back(source_.indexOf(address->getLabel()->getStmt()->getIdentLoc()), 0);
  } else if (const auto *choice = dyn_cast<SwitchStmt>(&statement)) {
    for (const SwitchCase *label = choice->getSwitchCaseList(); label;
         label = label->getNextSwitchCase())
      entries_.emplace_back(source_.indexOf(label->getKeywordLoc()), at);
    breakable_ = at;
  } else {
    breakable_ = loop_ = at;
  }
}

bool Facts::isEntered(TokenRange range) const {
  return std::any_of(llvm::lower_bound(entries_, std::pair(range.begin, 0U)),
                     llvm::lower_bound(entries_, std::pair(range.end, 0U)),
                     [range](const auto &entry) { return !range.contains(entry.second); });
}

void Facts::scanWritten(const Stmt *statement, bool inExpression) {
  if (!statement)
    return;
  if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
    for (const Operand &capture : syntax_.operandsOf(lambda))
      scanWritten(capture.core, inExpression);
    return;
  }
  if (isSuspension(statement)) {
    const AwaitSyntax await = syntaxOf(cast<Expr>(statement));
    suspensions_.push_back(source_.indexOf(await.keyword));
    return scanWritten(await.operand.core, inExpression);
  }
  const llvm::SaveAndRestore breakable(breakable_), loops(loop_);
  if (isa<GotoStmt, BreakStmt, ContinueStmt, AddrLabelExpr, SwitchStmt, ForStmt, CXXForRangeStmt,
          WhileStmt, DoStmt>(statement))
    noteJump(*statement);
  if (inExpression && isa<CoreturnStmt, BreakStmt, ContinueStmt, GotoStmt, LabelStmt>(statement))
    jumps_.push_back(source_.indexOf(statement->getBeginLoc()));
  if (const auto *result = dyn_cast<CoreturnStmt>(statement)) {
    returns_.push_back(source_.indexOf(result->getKeywordLoc()));
    return scanWritten(result->getOperand(), inExpression);
  }

  // What `for co_await` implies comes after its initialiser and its range, so counts as at the `)`.
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement);
      loop && loop->getCoawaitLoc().isValid()) {
    suspensions_.push_back(source_.indexOf(loop->getRParenLoc()));
    scanWritten(loop->getInit(), inExpression);
    scanWritten(loop->getRangeInit(), inExpression);
    return scanWritten(loop->getBody(), inExpression);
  }
  if (const auto *fold = dyn_cast<CXXFoldExpr>(statement))
    folds_.push_back(fold);
  if (isa<CXXNewExpr>(statement))
    allocationEnds_[statement->getBeginLoc()] = statement->getEndLoc();
  const std::size_t before = suspensions_.size();
  for (const Stmt *child : statement->children())
    scanWritten(child, inExpression || isa<StmtExpr>(statement));
  if (isa<CallExpr>(statement) && suspensions_.size() != before) {
    const TokenRange call = source_.rangeOf(statement->getSourceRange());
    if (source_.name(call.begin) == "__builtin_constant_p") {
      suspensions_.resize(before);
      unevaluated_.push_back(call);
    }
  }
}

void Facts::index(const Stmt *statement, const FunctionDecl &instance) {
  if (!statement)
    return;
  if (const auto *expr = dyn_cast<Expr>(statement))
    return index(operandAt(expr), instance, true);
  if (const auto *result = dyn_cast<CoreturnStmt>(statement)) {
    if (result->getPromiseCall() && !instance.isDependentContext())
      promiseCalls_[result->getKeywordLoc()].push_back(
          {operandAt(result->getPromiseCall()), &instance});
    return index(operandOf(*result), instance, !instance.isDependentContext());
  }
  if (const auto *declaration = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *decl : declaration->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        index(*variable, instance);
    return;
  }
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
    if (loop->getBeginStmt() && !loop->getLoopVariable()->getType()->isDependentType()) {
      record(loops_[loop->getForLoc()], {loop, &instance}, instance);
      record(variables_[loop->getLoopVariable()->getLocation()], loop->getLoopVariable(), instance);
    }
    index(loop->getInit(), instance);
    index(loop->getRangeInit(), instance);
    return index(loop->getBody(), instance);
  }
  for (const Stmt *child : statement->children())
    index(child, instance);
}

void Facts::index(const VarDecl &variable, const FunctionDecl &instance) {
  const bool settled = !variable.getType()->isDependentType();
  if (settled)
    record(variables_[variable.getLocation()], &variable, instance);
  if (!variable.getInit())
    return;
  repairListLocation(variable);
  index(operandAt(variable.getInit()), instance, settled);
}

// An instance has no brackets round a fold, and its `new T` ends at the first token. So whatever
// starts or ends with one of those looks shorter than it is.
SourceRange Facts::asWritten(SourceRange range) const {
  range.setEnd(lookupOr(allocationEnds_, range.getEnd(), range.getEnd()));
  if (folds_.empty())
    return range;
  const TokenRange tokens = source_.rangeOf(range);
  for (const CXXFoldExpr *fold : llvm::reverse(folds_))
    if (const TokenRange whole = syntax_.rangeOf(fold); !whole.contains(tokens)) {
      if (whole.contains(tokens.begin))
        range.setBegin(fold->getBeginLoc());
      if (whole.contains(tokens.end - 1))
        range.setEnd(fold->getEndLoc());
    }
  return range;
}

// The outermost expression within a fold's brackets is what the fold became. That may be its only
// element, which then leaves its conversions to the fold.
void Facts::recordUse(Operand operand, const FunctionDecl &instance) {
  const SourceRange range = writtenRange(operand.core);
  for (const CXXFoldExpr *fold : folds_) {
    if (instance.isDependentContext() || llvm::is_contained(openFolds_, fold) ||
        !syntax_.rangeOf(fold).contains(source_.rangeOf(range)))
      continue;
    openFolds_.push_back(fold);
    record(uses_[fold->getSourceRange()], {operand, &instance}, instance);
    operand.wrappers.clear();
    if (operand.core->getExprLoc() == fold->getEllipsisLoc())
      return;
  }
  if (!isFoldStep(operand.core, source_))
    record(uses_[asWritten(range)], {operand, &instance}, instance);
}

void Facts::index(const Operand &operand, const FunctionDecl &instance, bool settled) {
  if (!operand.core)
    return;
  const llvm::SaveAndRestore outside(openFolds_);
  if (settled && !operand.core->isTypeDependent() && writtenRange(operand.core).isValid())
    recordUse(operand, instance);
  if (const auto *allocation = dyn_cast<CXXNewExpr>(operand.core);
      allocation && allocation->getInitializer() && !allocation->isTypeDependent())
    if (const Operand list = operandAt(allocation->getInitializer());
        isa<InitListExpr, CXXParenListInitExpr>(list.core))
      recordUse(list, instance);
  if (const auto *statements = dyn_cast<StmtExpr>(operand.core))
    index(statements->getSubStmt(), instance);
  const Operands operands = syntax_.operandsOf(operand.core);
  const bool resolved =
      !operand.core->isTypeDependent() && (settled || !isBareList(operand.core)) &&
      llvm::none_of(operands, [](const Operand &inner) { return inner.core->isTypeDependent(); });
  for (const Operand &inner : operands)
    index(inner, instance, resolved);
}

ArrayRef<Use> Facts::usesOf(const Expr *core) const { return lookUp(uses_, writtenRange(core)); }

std::vector<ArrayRef<Use>> Facts::operands() const {
  const auto all = llvm::make_second_range(uses_);
  return {all.begin(), all.end()};
}

ArrayRef<const VarDecl *> Facts::versionsOf(const VarDecl &variable) const {
  return lookUp(variables_, variable.getLocation());
}

ArrayRef<Use> Facts::promiseCallsOf(const CoreturnStmt &statement) const {
  return lookUp(promiseCalls_, statement.getKeywordLoc());
}

ArrayRef<Facts::Loop> Facts::versionsOf(const CXXForRangeStmt &loop) const {
  return lookUp(loops_, loop.getForLoc());
}

std::size_t Facts::suspensionsIn(TokenRange range) const { return countIn(suspensions_, range); }

TokenIndex Facts::firstSuspensionIn(TokenRange range) const {
  return *llvm::lower_bound(suspensions_, range.begin);
}

bool Facts::returnsIn(TokenRange range) const { return countIn(returns_, range) != 0; }

bool Facts::jumpsIn(TokenRange range) const { return countIn(jumps_, range) != 0; }

} // namespace decoro
