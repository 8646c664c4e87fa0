//===- Flow.cpp - Which state can follow which ----------------------------===//
//
// A machine leaves loops, branches and jumps as the user wrote them, so the edges between its
// states come from the syntax. Clang's CFG will not do: it has each operand of a co_await several
// times over, and needs an instantiation.
//
//===------------------------------------------------------------------------------------------===//
#include "analysis/Flow.h"

#include "analysis/Syntax.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace clang;

namespace decoro {
namespace {

using Point = Graph::Point;

class Tracer {
public:
  /// `packs` is given for an instance, in which they have been expanded.
  Tracer(const FunctionDecl &function, ArrayRef<State> states, std::optional<ArrayRef<State>> packs,
         const Source &source)
      : ast_(function.getASTContext()), source_(source), packs_(packs), final_(states.size() + 1),
        edges_(final_ + 1), handlers_(final_) {
    for (const State &state : states)
      states_.emplace(std::pair(state.expression.begin, state.expression.end), state.label);
    walk(&writtenBody(function));
    moveTo(final_);
  }

  Graph take() { return {final_, std::move(edges_)}; }

private:
  Point newPoint() {
    edges_.emplace_back();
    return edges_.size() - 1;
  }
  void branchTo(Point point) { edges_[here_].push_back(point); }
  Point moveTo(Point point) {
    branchTo(point);
    return here_ = point;
  }
  /// What follows is reached only by another jump.
  void jumpTo(Point point) {
    branchTo(point);
    here_ = newPoint();
  }
  Point pointOf(const LabelDecl *label) {
    const auto [found, isNew] = labels_.try_emplace(label);
    return isNew ? found->second = newPoint() : found->second;
  }

  std::optional<Point> stateOf(const Expr *written) const {
    return stateOf(Syntax(source_).rangeOf(written));
  }
  std::optional<Point> stateOf(TokenRange range) const {
    for (const State &pack : packs_.value_or(ArrayRef<State>()))
      if (pack.expression.contains(range.begin))
        return pack.label;
    // An operand that was a fold has lost its parentheses in an instance, and so ends elsewhere.
    const auto found =
        packs_ ? states_.lower_bound({range.begin, 0}) : states_.find({range.begin, range.end});
    if (found == states_.end() || found->first.first != range.begin)
      return std::nullopt;
    return found->second;
  }

  /// The lowest label in `statement`: the machine has numbered operands in the order that they run.
  Point firstStateIn(const Stmt *statement) const {
    Point first = final_;
    if (statement->getSourceRange().isInvalid())
      return first;
    const TokenRange range = source_.rangeOf(statement->getSourceRange());
    for (auto each = states_.lower_bound({range.begin, 0});
         each != states_.end() && each->first.first < range.end; ++each)
      first = std::min(first, each->second);
    return first;
  }

  void enter(Point state) {
    moveTo(state);
    if (handlers_ != final_)
      branchTo(handlers_);
  }

  /// Goes on where `condition` holds, and returns the point at which it does not.
  Point test(const Expr *condition) {
    walk(condition);
    bool value = true;
    const bool isKnown =
        !condition || (!condition->isInstantiationDependent() && !condition->HasSideEffects(ast_) &&
                       condition->EvaluateAsBooleanCondition(value, ast_));
    const Point otherwise = newPoint();
    if (!isKnown)
      branchTo(otherwise);
    else if (!value)
      jumpTo(otherwise);
    return otherwise;
  }

  void choose(Point otherwise, const Stmt *first, const Stmt *second) {
    walk(first);
    const Point end = moveTo(newPoint());
    here_ = otherwise;
    walk(second);
    moveTo(end);
  }

  Point eitherWay() {
    const Point otherwise = newPoint();
    branchTo(otherwise);
    return otherwise;
  }

  /// `head` and `tail` run before and after the body. Each returns where it leaves the loop.
  void loop(llvm::function_ref<Point()> head, const Stmt *body, llvm::function_ref<Point()> tail) {
    const Point top = moveTo(newPoint());
    const Point end = head();
    {
      const llvm::SaveAndRestore breaks(break_, end), continues(continue_, newPoint());
      walk(body);
      moveTo(continue_);
    }
    const Point exit = tail();
    jumpTo(top);
    here_ = exit;
    moveTo(end);
  }

  bool walkLoop(const Stmt *statement) {
    const auto nothing = [this] { return newPoint(); };
    const auto head = [this](auto *written) {
      return [this, written] {
        walk(written->getConditionVariableDeclStmt());
        return test(written->getCond());
      };
    };
    if (const auto *each = dyn_cast<WhileStmt>(statement)) {
      loop(head(each), each->getBody(), nothing);
    } else if (const auto *each = dyn_cast<DoStmt>(statement)) {
      loop(nothing, each->getBody(), [&] { return test(each->getCond()); });
    } else if (const auto *each = dyn_cast<ForStmt>(statement)) {
      walk(each->getInit());
      loop(head(each), each->getBody(), [&] {
        walk(each->getInc());
        return newPoint();
      });
    } else if (const auto *each = dyn_cast<CXXForRangeStmt>(statement)) {
      walk(each->getInit());
      walk(each->getRangeInit());
      const auto await = [&](bool isBegin) {
        if (const auto state = stateOf(Syntax(source_).rangeOfAwait(*each, isBegin)))
          enter(*state);
        return newPoint();
      };
      await(true);
      loop([this] { return eitherWay(); }, each->getBody(), [&] { return await(false); });
    } else {
      return false;
    }
    return true;
  }

  void walkSwitch(const SwitchStmt &written) {
    walk(written.getInit());
    walk(written.getConditionVariableDeclStmt());
    walk(written.getCond());
    const llvm::SaveAndRestore from(switch_, here_), breaks(break_, newPoint());
    const SwitchCase *fallback = written.getSwitchCaseList();
    while (fallback && !isa<DefaultStmt>(fallback))
      fallback = fallback->getNextSwitchCase();
    jumpTo(fallback ? newPoint() : break_);
    walk(written.getBody());
    moveTo(break_);
  }

  void walkTry(const CXXTryStmt &written) {
    const Point caught = eitherWay(), end = newPoint();
    {
      const llvm::SaveAndRestore inner(handlers_, caught);
      walk(written.getTryBlock());
      moveTo(end);
    }
    for (unsigned index = 0; index != written.getNumHandlers(); ++index) {
      here_ = caught;
      moveTo(newPoint());
      walk(written.getHandler(index)->getHandlerBlock());
      moveTo(end);
    }
  }

  /// The elements of a pack suspend at one label: not at all, once, or again and again.
  void walkPattern(const Expr *pattern) {
    const std::optional<Point> state = stateOf(operandAt(pattern).core);
    if (!state)
      return;
    const Point empty = eitherWay();
    enter(*state);
    branchTo(*state);
    moveTo(empty);
  }

  void walkOperands(const Expr &expr) {
    SmallVector<std::pair<Point, const Stmt *>> operands;
    for (const Stmt *child : expr.children())
      if (child)
        operands.emplace_back(0, child);
    if (operands.size() > 1)
      for (auto &[first, operand] : operands)
        first = firstStateIn(operand);
    llvm::stable_sort(operands, llvm::less_first());
    for (const Stmt *operand : llvm::make_second_range(operands))
      walk(operand);
  }

  void walkExpression(const Expr &expr) {
    const auto *binary = dyn_cast<BinaryOperator>(&expr);
    if (isSuspension(&expr)) {
      walk(syntaxOf(&expr).operand.core);
      if (const std::optional<Point> state = stateOf(&expr))
        enter(*state);
    } else if (const auto *lambda = dyn_cast<LambdaExpr>(&expr)) {
      for (const Expr *capture : lambda->capture_inits())
        walk(capture);
    } else if (const auto *choice = dyn_cast<ConditionalOperator>(&expr)) {
      choose(test(choice->getCond()), choice->getTrueExpr(), choice->getFalseExpr());
    } else if (const auto *choice = dyn_cast<BinaryConditionalOperator>(&expr)) {
      walk(choice->getCommon());
      choose(eitherWay(), choice->getFalseExpr(), nullptr);
    } else if (binary && binary->isLogicalOp()) {
      walk(binary->getLHS());
      choose(eitherWay(), binary->getRHS(), nullptr);
    } else if (const auto *expansion = dyn_cast<PackExpansionExpr>(&expr)) {
      walkPattern(expansion->getPattern());
    } else if (const auto *fold = dyn_cast<CXXFoldExpr>(&expr)) {
      walk(fold->isLeftFold() ? fold->getInit() : nullptr);
      walkPattern(fold->getPattern());
      walk(fold->isLeftFold() ? nullptr : fold->getInit());
    } else {
      walkOperands(expr);
      if (isa<CXXThrowExpr>(expr))
        jumpTo(handlers_);
    }
  }

  void walk(const Stmt *statement) {
    if (!statement || walkLoop(statement))
      return;
    if (const auto *expr = dyn_cast<Expr>(statement)) {
      walkExpression(*expr);
    } else if (const auto *branch = dyn_cast<IfStmt>(statement)) {
      walk(branch->getInit());
      walk(branch->getConditionVariableDeclStmt());
      if (const auto kept = packs_ ? branch->getNondiscardedCase(ast_) : std::nullopt)
        return walk(*kept);
      choose(branch->getCond() ? test(branch->getCond()) : eitherWay(), branch->getThen(),
             branch->getElse());
    } else if (const auto *choice = dyn_cast<SwitchStmt>(statement)) {
      walkSwitch(*choice);
    } else if (const auto *label = dyn_cast<SwitchCase>(statement)) {
      const Point point = moveTo(newPoint());
      edges_[switch_].push_back(point);
      walk(label->getSubStmt());
    } else if (const auto *label = dyn_cast<LabelStmt>(statement)) {
      moveTo(pointOf(label->getDecl()));
      walk(label->getSubStmt());
    } else if (const auto *attempt = dyn_cast<CXXTryStmt>(statement)) {
      walkTry(*attempt);
    } else if (const auto *jump = dyn_cast<GotoStmt>(statement)) {
      jumpTo(pointOf(jump->getLabel()));
    } else if (isa<BreakStmt, ContinueStmt>(statement)) {
      jumpTo(isa<BreakStmt>(statement) ? break_ : continue_);
    } else if (const auto *result = dyn_cast<CoreturnStmt>(statement)) {
      walk(operandOf(*result).core);
      jumpTo(final_);
    } else {
      for (const Stmt *child : statement->children())
        walk(child);
    }
  }

  const ASTContext &ast_;
  const Source &source_;
  const std::optional<ArrayRef<State>> packs_;
  const Point final_;
  std::vector<std::vector<Point>> edges_;
  std::map<std::pair<TokenIndex, TokenIndex>, Point> states_;
  llvm::DenseMap<const LabelDecl *, Point> labels_;
  Point here_ = 0, break_ = 0, continue_ = 0, switch_ = 0, handlers_;
};

} // namespace

Graph traceFlow(const Coroutine &coroutine, ArrayRef<State> states, const Source &source) {
  return Tracer(*coroutine.pattern, states, std::nullopt, source).take();
}

Graph traceInstance(const FunctionDecl &instance, ArrayRef<State> states, ArrayRef<State> packs,
                    const Source &source) {
  return Tracer(instance, states, packs, source).take();
}

} // namespace decoro
