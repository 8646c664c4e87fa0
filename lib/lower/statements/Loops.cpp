//===- Loops.cpp - Loops round a suspension -------------------------------===//
//
// A condition or an increment that has steps moves into the body:
//
//   for (init; test; next) body;   becomes   init;
//                                            for (;;) {
//                                              steps of test;  if (!(residual)) break;
//                                              { body }        // `continue` is `goto continue_1`
//                                            continue_1:
//                                              steps of next;
//                                            }
//
//===----------------------------------------------------------------------===//

#include "lower/statements/Loops.h"

#include "lower/expressions/Awaits.h"
#include "spell/CommonType.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

void findContinues(const Stmt *statement, SmallVectorImpl<const ContinueStmt *> &found) {
  if (!statement || isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(statement))
    return;
  if (const auto *jump = dyn_cast<ContinueStmt>(statement))
    return found.push_back(jump);
  if (isSuspension(statement))
    return findContinues(syntaxOf(cast<Expr>(statement)).operand.core, found);
  for (const Stmt *child : statement->children())
    findContinues(child, found);
}

unsigned bitsToCount(std::uint64_t length) {
  return llvm::PowerOf2Ceil(std::max(llvm::bit_width(length), 8));
}

Scope loopOf(Scope::Kind kind, Code test, Steps body, Code next = {}) {
  Scope loop = scopeOf(kind, std::move(body));
  loop.test = std::move(test);
  loop.next = std::move(next);
  return loop;
}

} // namespace

void Loops::leaveUnless(const Expr *test, const DeclStmt *variable, TokenIndex begin) {
  const auto leaveIfNot = [this](const Code &holds) {
    builder_.add(
        Statement{StepKind::Expression, "if (!" + holds + ") break;", Statement::Role::MayBreak},
        "The loop's condition has steps of its own, so it is tested in the body.");
  };
  builder_.origin = begin;
  if (variable) {
    const Code name = statements_.condition(test, variable, begin);
    return leaveIfNot("static_cast<bool>(" + name + ")");
  }
  const Operand operand = operandAt(test);
  builder_.fullExpression(context_.rangeOf(operand.core), [&] {
    const Code value = expressions_.operandValue(operand, Demand::Extended).code;
    const char *cast = operand.core->getType()->isBooleanType() ? "(" : "static_cast<bool>(";
    leaveIfNot(builder_.withPacks(cast + value + ")", "bool"));
    return Ending::Closed;
  });
}

/// Makes each `continue` in the body jump to this point.
void Loops::continueLabel(const Stmt *body) {
  SmallVector<const ContinueStmt *> jumps;
  findContinues(body, jumps);
  if (jumps.empty())
    return;
  const std::string label = context_.numberedName("continue");
  llvm::DenseSet<TokenIndex> seen;
  for (const ContinueStmt *jump : jumps)
    if (const TokenIndex token = context_.indexOf(jump->getBeginLoc()); seen.insert(token).second)
      context_.edits.push_back({{token, token + 1}, "goto " + label});
  builder_.add(Statement{StepKind::Label, label + ":", Statement::Role::ContinueLabel});
}

void Loops::whileLoop(const WhileStmt &written) {
  const TokenRange test{context_.indexOf(written.getLParenLoc()) + 1,
                        context_.indexOf(written.getRParenLoc())};
  const DeclStmt *variable = written.getConditionVariableDeclStmt();
  if (!variable && !context_.facts.hasSteps(test))
    return builder_.addScope(
        loopOf(Scope::Kind::While, test, statements_.bodyOf(written.getBody(), test.end + 1)));
  builder_.addScope(loopOf(Scope::Kind::While, "true", builder_.collect([&] {
                      leaveUnless(written.getCond(), variable, test.begin);
                      statements_.statementsOf(written.getBody(), test.end + 1);
                    })),
                    "The condition has steps, so it has moved into the body.");
}

void Loops::doLoop(const DoStmt &written) {
  const TokenIndex body = context_.indexOf(written.getDoLoc()) + 1;
  const TokenRange tail{context_.indexOf(written.getWhileLoc()), context_.syntax.endOf(&written)};
  if (!context_.facts.hasSteps(tail))
    return builder_.addScope(loopOf(Scope::Kind::Do, TokenRange{tail.begin + 2, tail.end - 2},
                                    statements_.bodyOf(written.getBody(), body)));
  builder_.addScope(loopOf(Scope::Kind::While, "true", builder_.collect([&] {
                      builder_.scoped([&] { statements_.statementsOf(written.getBody(), body); });
                      continueLabel(written.getBody());
                      leaveUnless(written.getCond(), nullptr, tail.begin);
                    })),
                    "The condition has steps, so it has moved into the body.");
}

void Loops::forLoop(const ForStmt &written) {
  const TokenIndex keyword = context_.indexOf(written.getForLoc());
  const TokenIndex close = context_.indexOf(written.getRParenLoc());
  TokenIndex begin = keyword + 3;
  Scope loop;
  loop.kind = Scope::Kind::For;
  if (const Stmt *first = written.getInit()) {
    begin = context_.syntax.endOf(first);
    const std::size_t before = builder_.size();
    statements_.statement(first, keyword + 2);
    loop.init = builder_.takeStatementAfter(before);
  }
  const DeclStmt *variable = written.getConditionVariableDeclStmt();
  const TokenRange next = written.getInc() ? context_.rangeOf(operandAt(written.getInc()).core)
                                           : TokenRange{close, close};
  const TokenRange test{begin, next.begin - 1};
  const bool movesTest = variable || context_.facts.hasSteps(test);
  const bool movesNext = written.getInc() && (variable || context_.facts.hasSteps(next));
  if (!movesTest)
    loop.test = test;
  if (!movesNext)
    loop.next = next;
  builder_.origin = keyword;
  loop.arms.push_back({{}, builder_.collect([&] {
                         if (movesTest)
                           leaveUnless(written.getCond(), variable, test.begin);
                         if (!movesNext)
                           return statements_.statementsOf(written.getBody(), close + 1);
                         builder_.scoped(
                             [&] { statements_.statementsOf(written.getBody(), close + 1); });
                         continueLabel(written.getBody());
                         builder_.origin = next.begin;
                         statements_.expressionStatement(written.getInc());
                       })});
  builder_.add({std::move(loop), keyword});
}

/// The `for co_await` of the Coroutines TS, which Clang still takes, awaits `begin()` and each
/// `++`.
Value Loops::awaitInLoop(const CXXForRangeStmt &written, const Code &operand, bool isBegin) {
  SmallVector<Use, 1> uses;
  for (const auto &[loop, instance] : context_.facts.versionsOf(written))
    uses.push_back(
        {operandAt(isBegin ? cast<VarDecl>(loop->getBeginStmt()->getSingleDecl())->getInit()
                           : loop->getInc()),
         instance});
  const bool dependent = context_.coroutine.pattern->isDependentContext();
  return Awaits(*this).suspend(
      {uses, context_.syntax.rangeOfAwait(written, isBegin), dependent, nullptr, operand});
}

std::optional<std::uint64_t> Loops::lengthOfRange(const CXXForRangeStmt &written) const {
  const ArrayRef<Facts::Loop> versions = context_.facts.versionsOf(written);
  const auto lengths = llvm::map_range(
      versions, [](const Facts::Loop &loop) { return decoro::lengthOfRange(*loop.statement); });
  if (versions.empty())
    return decoro::lengthOfRange(written);
  return llvm::all_equal(lengths) ? *lengths.begin() : std::nullopt;
}

/// The type of the range, if it has a name before the body.
std::optional<Code> Loops::rangeTypeOf(const CXXForRangeStmt &written) const {
  const Expr &whole = *written.getRangeInit();
  SmallVector<TypeIn> types;
  for (const Facts::Loop &version : context_.facts.versionsOf(written))
    types.push_back({version.statement->getRangeInit()->getType(), version.instance});
  if (types.empty() || whole.getType()->isVoidType())
    return std::nullopt;
  return whole.isTypeDependent() ? spellForField(types, context_)
                                 : context_.speller.spell(whole.getType());
}

/// `urls_begin`, for a range that ends in the name `urls`.
SlotRequest Loops::requestFor(const CXXForRangeStmt &written, StringRef what,
                              TokenRange life) const {
  const Expr *core = unparenthesized(operandAt(written.getRangeInit()).core);
  if (const auto *call = dyn_cast<CallExpr>(core); call && !isa<CXXOperatorCallExpr>(call))
    core = call->getCallee()->IgnoreParenImpCasts();
  const StringRef range =
      isa<DeclRefExpr, MemberExpr, CXXDependentScopeMemberExpr, OverloadExpr>(core)
          ? context_.source.name(context_.indexOf(core->getExprLoc())).trim('_')
          : "";
  const StringRef stem = range.empty() ? written.getLoopVariable()->getName().trim('_') : range;
  return {.name = stem.empty() ? what.str() : (stem + "_" + what).str(),
          .role = Slot::Role::Variable,
          .crosses = true,
          .life = life,
          .isNumbered = stem.empty()};
}

Value Loops::rangeIndex(const CXXForRangeStmt &written, std::uint64_t length) {
  const unsigned bits = bitsToCount(length);
  Storage storage =
      storageFor({context_.ast.getIntTypeForBitwidth(bits, 0)}, /*dependent=*/false, context_);
  storage.type = context_.standard("uint" + std::to_string(bits) + "_t");
  const TokenRange loop{context_.indexOf(written.getForLoc()), context_.syntax.endOf(&written)};
  const TokenRange origin = context_.rangeOf(operandAt(written.getRangeInit()).core);
  Value index;
  builder_.fullExpression({origin.end, origin.end}, [&] {
    index = keeper_.store({"0"}, storage, origin, requestFor(written, "index", loop));
    return Ending::Open;
  });
  builder_.slot(*index.slot).reason =
      "it is the loop's place in `" + context_.source.text(origin) + "`, and the loop suspends";
  return index;
}

Value Loops::rangeIterator(const CXXForRangeStmt &written, const Value &range, bool isBegin) {
  const bool awaits = isBegin && written.getCoawaitLoc().isValid();
  SmallVector<QualType> types;
  bool isMember = !written.getRangeInit()->isTypeDependent();
  for (const Facts::Loop &version : context_.facts.versionsOf(written)) {
    const DeclStmt *hidden =
        isBegin ? version.statement->getBeginStmt() : version.statement->getEndStmt();
    const auto &iterator = *cast<VarDecl>(hidden->getSingleDecl());
    types.push_back(iterator.getType());
    const Expr *call = operandAt(iterator.getInit()).core;
    isMember &= isa<CXXMemberCallExpr>(awaits ? syntaxOf(call).operand.core : call);
  }
  const std::string name = isBegin ? "begin" : "end";
  const Expr &whole = *written.getRangeInit();
  Storage storage = storageFor(types, whole.isTypeDependent(), context_);
  storage.decays = true;
  storage.needsDestruction |= llvm::any_of(types, [this](QualType type) {
    return !type->isScalarType() && !context_.variables.certainty.ofType(type);
  });
  if (const std::optional<Code> spelled = rangeTypeOf(written);
      spelled && !awaits && !storage.early) {
    storage.type = (isBegin ? Helper::BeginOf : Helper::EndOf) + "<" + *spelled + ">";
    storage.early = true;
  }
  // The standard declares them `auto` too.
  if (storage.early && storage.way == Storage::Way::Convert)
    storage.way = Storage::Way::Elide;
  storage.isChecked = whole.isTypeDependent() && !context_.options.tracked;

  TokenRange loop{context_.indexOf(written.getForLoc()), context_.syntax.endOf(&written)};
  // An assignment stores last, so the end may take the place of a range that nothing points into.
  if (!isBegin && storage.way == Storage::Way::Assign && storage.early)
    loop.begin = context_.indexOf(written.getRParenLoc());
  const TokenRange origin = context_.rangeOf(operandAt(&whole).core);
  const Code call = isMember && !types.empty() ? range.members() + name + "()"
                                               : (isBegin ? Helper::RangeBegin : Helper::RangeEnd) +
                                                     "(" + range.lvalue() + ")";
  Value iterator;
  builder_.fullExpression({origin.end, origin.end + (awaits ? 1 : 0)}, [&] {
    iterator = keeper_.store(awaits ? awaitInLoop(written, call, true) : Value{call}, storage,
                             origin, requestFor(written, name, loop));
    return Ending::Open;
  });
  builder_.slot(*iterator.slot).reason =
      (isBegin ? "it is the loop's place in `" : "it marks the end of `") +
      context_.source.text(origin) + "`, and the loop suspends";
  return iterator;
}

void Loops::rangeLoop(const CXXForRangeStmt &written) {
  const TokenIndex keyword = context_.indexOf(written.getForLoc());
  const TokenIndex close = context_.indexOf(written.getRParenLoc());
  const bool awaits = written.getCoawaitLoc().isValid();
  TokenIndex begin = keyword + (awaits ? 3 : 2);
  if (const Stmt *init = written.getInit()) {
    statements_.statement(init, begin);
    begin = context_.syntax.endOf(init);
  }
  const VarDecl &element = *written.getLoopVariable();
  const Variable &variable = context_.variables.of(element);
  const Operand whole = operandAt(written.getRangeInit());
  const TokenRange expression = context_.rangeOf(whole.core);
  builder_.origin = keyword;
  if (!variable.inTheWay && !context_.facts.hasSteps(expression))
    return builder_.addScope(scopeOf(Scope::Kind::RangeFor,
                                     statements_.bodyOf(written.getBody(), close + 1),
                                     "for (" + Code(TokenRange{begin, close}) + ")"));

  // [stmt.ranged]: the range is bound to a reference, which extends its temporaries.
  needs_.noteDeducedFrom(whole.core);
  Variable hidden = variable;
  hidden.life = {keyword, variable.scope.end};
  const std::optional<std::uint64_t> length =
      variable.inTheWay && context_.options.shortcuts ? lengthOfRange(written) : std::nullopt;
  const bool isCountedList = length && isBareList(whole.core);
  const ArrayRef<Use> uses = context_.facts.usesOf(whole.core);
  // Once there are iterators, the address of an lvalue is of no more use.
  const bool isNeeded = !context_.options.shortcuts || length || awaits || uses.empty() ||
                        llvm::any_of(uses, [](const Use &use) { return !use.core->isLValue(); });
  Value range;
  builder_.fullExpression(expression, [&] {
    const llvm::SaveAndRestore extending(needs_.extending, &std::as_const(hidden));
    const SlotRequest request{
        "range", Slot::Role::Variable, variable.inTheWay && isNeeded, hidden.life, {}};
    range = isCountedList ? expressions_.unkept(whole, /*split=*/false)
                          : expressions_.operandValue(whole, Demand::Everything, request);
    return Ending::Open;
  });
  if (!variable.inTheWay)
    return builder_.addScope(
        scopeOf(Scope::Kind::RangeFor, statements_.bodyOf(written.getBody(), close + 1),
                "for (" + Code(TokenRange{begin, context_.indexOf(written.getColonLoc())}) + " : " +
                    range.lvalue() + ")"));

  const std::size_t before = builder_.size();
  const Code first =
      (length ? rangeIndex(written, *length) : rangeIterator(written, range, /*isBegin=*/true))
          .lvalue();
  Steps init = length ? builder_.takeStatementAfter(before) : Steps();
  const Code elements = isCountedList ? range.code + ".begin()"
                        : !range.slot ? range.lvalue()
                                      : "(" + range.lvalue() + ")";
  // The next compiler may see another length, and checks that the index can count that far.
  const Code last = !length         ? rangeIterator(written, range, /*isBegin=*/false).lvalue()
                    : isCountedList ? std::to_string(*length)
                                    : Helper::LengthOf + "<decltype(" + range.lvalue() + ")" +
                                          (bitsToCount(*length) == 8
                                               ? ">"
                                               : ", " + std::to_string(bitsToCount(*length)) + ">");
  const auto round = [&] {
    Initializer initializer;
    initializer.synthetic = length ? elements + "[" + first + "]" : "*" + first;
    initializer.known.range = expression;
    initializer.known.dependent = written.getRangeInit()->isTypeDependent();
    for (const Facts::Loop &version : context_.facts.versionsOf(written))
      initializer.known.uses.push_back(
          {operandAt(version.statement->getLoopVariable()->getInit()), version.instance});
    if (const std::optional<Code> spelled = rangeTypeOf(written);
        spelled && !length && !awaits && initializer.known.dependent) {
      initializer.known.type = Helper::ReferenceOf + "<" + *spelled + ">";
      initializer.deduced = Helper::ElementOf + "<" + *spelled + ">";
    }
    Declarator declarator = declaratorsOf({&element}, begin, context_).front();
    declarator.form = Declarator::Form::Copy;
    statements_.declarations.declare(variable, declarator, initializer);
    statements_.statementsOf(written.getBody(), close + 1);
  };
  Steps steps = builder_.collect([&] {
    if (!awaits)
      return round();
    builder_.scoped(round);
    continueLabel(written.getBody());
    builder_.fullExpression({close, close + 1}, [&] {
      builder_.add(StepKind::Expression,
                   "static_cast<void>(" + awaitInLoop(written, "++" + first, false).code + ");",
                   "Nothing uses that result.");
      return Ending::Closed;
    });
  });
  Scope loop = loopOf(Scope::Kind::For, first + " != " + last, std::move(steps),
                      awaits ? Code() : "++" + first);
  loop.init = std::move(init);
  builder_.addScope(std::move(loop),
                    length
                        ? "The length is known, so an index takes the place of two iterators."
                        : "The loop is written out, since its iterators must survive a suspension "
                          "([stmt.ranged]).");
}

} // namespace decoro
