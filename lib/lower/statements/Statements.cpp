//===- Statements.cpp - The statements round a suspension -----------------===//
//
// Control flow stays the user's own, since a resume can jump into a loop or a branch. A statement
// changes shape only where its head declares a variable or has steps of its own:
//
//   if (init; co_await x) a;     becomes     { init; steps; if (residual) { a; } }
//
//===----------------------------------------------------------------------===//

#include "lower/statements/Statements.h"

#include "compat/Containers.h"
#include "lower/expressions/Calls.h"
#include "lower/keep/DefaultArguments.h"
#include "lower/preserve/CopiedText.h"
#include "lower/statements/Loops.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {
namespace {

/// Whether return_value() is one function, which cannot tell a scalar lvalue from an rvalue.
bool takesScalar(ArrayRef<Use> calls, const Context &context) {
  return !calls.empty() && llvm::all_of(calls, [&](const Use &use) {
    const auto *call = dyn_cast<CXXMemberCallExpr>(use.core);
    const CXXMethodDecl *callee = call ? call->getMethodDecl() : nullptr;
    if (!callee || callee->getPrimaryTemplate() || callee->getNumParams() == 0 ||
        !context.variables.certainty.holds(callee->getLocation()))
      return false;
    const QualType type = callee->getParamDecl(0)->getType();
    const CXXRecordDecl *promise =
        operandAt(call->getImplicitObjectArgument()).core->getType()->getAsCXXRecordDecl();
    const auto own = promise->lookup(callee->getDeclName());
    return callee->getParent()->lookup(callee->getDeclName()).isSingleResult() &&
           (own.empty() || own.isSingleResult()) &&
           (promise == callee->getParent() ||
            llvm::any_of(promise->bases(),
                         [callee](const CXXBaseSpecifier &base) {
                           return base.getType()->getAsCXXRecordDecl() == callee->getParent();
                         })) &&
           type.getNonReferenceType()->isScalarType() &&
           (!type->isReferenceType() ||
            (type->isLValueReferenceType() && type.getNonReferenceType().isConstQualified()));
  });
}

} // namespace

void Statements::body() {
  const Stmt &written = writtenBody(*context_.coroutine.pattern);
  builder_.origin = context_.coroutine.body.begin;
  if (const auto *attempt = dyn_cast<CXXTryStmt>(&written))
    tryStatement(*attempt);
  else
    statementsOf(&written, context_.coroutine.body.begin);
  const auto *block = dyn_cast<CompoundStmt>(&written);
  builder_.origin = context_.coroutine.body.end - 1;
  if (!block || !isa_and_present<CoreturnStmt>(block->body_back()))
    builder_.add(Exit{Exit::Kind::FlowsOff},
                 "Flowing off the end is `co_return;` ([stmt.return.coroutine]).");
}

void Statements::statement(const Stmt *written, TokenIndex begin) {
  const TokenRange range{begin, context_.syntax.endOf(written)};
  builder_.origin = begin;
  if (const auto *declared = dyn_cast<DeclStmt>(written))
    return declarations.declaration(*declared, range);
  // What a label stands before may be a declaration that a later suspension affects.
  if (isa<SwitchCase, LabelStmt>(written)) {
    const auto *choice = dyn_cast<SwitchCase>(written);
    const TokenIndex colon = choice ? context_.indexOf(choice->getColonLoc())
                                    : context_.indexOf(written->getBeginLoc()) + 1;
    builder_.add({Statement{StepKind::Label, TokenRange{begin, colon + 1},
                            choice ? Statement::Role::None : Statement::Role::NamedLabel},
                  choice ? begin : colon - 1});
    builder_.comments(colon + 1);
    return statement(choice ? choice->getSubStmt() : cast<LabelStmt>(written)->getSubStmt(),
                     colon + 1);
  }
  if (context_.facts.suspensionsIn(range) == 0 && !context_.facts.returnsIn(range) &&
      !context_.facts.isEntered(range))
    return builder_.add(Statement{StepKind::Expression, range,
                                  isa<BreakStmt, ContinueStmt, GotoStmt>(written)
                                      ? Statement::Role::Jump
                                      : Statement::Role::None});
  restructure(written, range);
}

void Statements::restructure(const Stmt *written, TokenRange range) {
  if (const auto *expr = dyn_cast<Expr>(written))
    return expressionStatement(expr);
  if (const auto *result = dyn_cast<CoreturnStmt>(written))
    return returnStatement(*result);
  if (const auto *attributed = dyn_cast<AttributedStmt>(written))
    return statement(attributed->getSubStmt(),
                     context_.indexOf(attributed->getSubStmt()->getBeginLoc()));

  const llvm::SaveAndRestore depth(context_.statementDepth, context_.statementDepth + 1);
  if (context_.statementDepth > nestingLimit)
    return context_.refuseNesting(range);
  if (isa<CompoundStmt>(written))
    builder_.addScope(scopeOf(Scope::Kind::Block, bodyOf(written, range.begin)));
  else if (const auto *branch = dyn_cast<IfStmt>(written))
    builder_.scoped([&] { ifStatement(*branch); });
  else if (const auto *choice = dyn_cast<SwitchStmt>(written))
    builder_.scoped([&] { switchStatement(*choice); });
  else if (const auto *attempt = dyn_cast<CXXTryStmt>(written))
    tryStatement(*attempt);
  else if (const auto *loop = dyn_cast<WhileStmt>(written))
    Loops(*this).whileLoop(*loop);
  else if (const auto *loop = dyn_cast<DoStmt>(written))
    Loops(*this).doLoop(*loop);
  else if (const auto *loop = dyn_cast<ForStmt>(written))
    builder_.scoped([&] { Loops(*this).forLoop(*loop); });
  else if (const auto *loop = dyn_cast<CXXForRangeStmt>(written))
    builder_.scoped([&] { Loops(*this).rangeLoop(*loop); });
  else
    context_.refuse(range, "this kind of statement cannot be split at a suspension",
                    "await into a variable before it");
}

void Statements::statementsOf(const Stmt *written, TokenIndex begin) {
  while (const auto *attributed = dyn_cast<AttributedStmt>(written)) {
    if (!isa<CompoundStmt>(attributed->getSubStmt()))
      break;
    written = attributed->getSubStmt();
  }
  const auto *block = dyn_cast<CompoundStmt>(written);
  if (!block) {
    builder_.comments(begin);
    return statement(written, begin);
  }
  begin = context_.indexOf(block->getLBracLoc()) + 1;
  for (const Stmt *inner : block->body()) {
    builder_.comments(begin);
    statement(inner, begin);
    begin = context_.syntax.endOf(inner);
  }
  builder_.comments(begin);
}

Steps Statements::bodyOf(const Stmt *written, TokenIndex begin) {
  return builder_.collect([&] { statementsOf(written, begin); });
}

void Statements::expressionStatement(const Expr *expr) {
  const Operand operand = operandAt(expr);
  builder_.fullExpression(context_.rangeOf(operand.core), [&] {
    expressions_.discard(operand, /*split=*/false);
    return Ending::Closed;
  });
}

void Statements::returnStatement(const CoreturnStmt &written) {
  const Operand operand = operandOf(written);
  const char *note = "`co_return` calls the promise before the locals are destroyed "
                     "([stmt.return.coroutine]).";
  ValueFacts calls;
  llvm::append_range(calls.uses, context_.facts.promiseCallsOf(written));
  calls.range = context_.source.rangeOf(written.getKeywordLoc());
  const auto isVoid = [](const Use &use) { return use.core->getType()->isVoidType(); };
  const ArrayRef<Use> uses = operand.core ? context_.facts.usesOf(operand.core) : ArrayRef<Use>();
  const bool hasValue =
      operand.core && (isBareList(operand.core) ||
                       (uses.empty() ? !operand.core->isTypeDependent() && !isVoid({operand})
                                     : llvm::none_of(uses, isVoid)));
  const bool hasNone = !hasValue && (!operand.core || !operand.core->isTypeDependent() ||
                                     (!uses.empty() && llvm::all_of(uses, isVoid)));
  if (hasNone) {
    if (operand.core)
      expressionStatement(operand.core);
    builder_.add(
        StepKind::Expression,
        promiseSlot() + "->" + "return_void(" +
            DefaultArguments(*this).writeDefaults(calls.uses, calls.range, Defaults::Locations) +
            ");",
        note);
  } else {
    builder_.fullExpression(context_.rangeOf(operand.core), [&] {
      const auto evaluate = [&](Demand demand) {
        const auto moved =
            takesScalar(calls.uses, context_) && operand.core->getType()->isScalarType()
                ? std::nullopt
                : implicitMove(*operand.core, context_);
        return moved      ? Value{*moved}
               : hasValue ? expressions_.operandValue(operand, demand, keeper_.argumentRequest())
                          : expressions_.flatten(operand.core, /*split=*/true);
      };
      builder_.add(StepKind::Expression,
                   builder_.withPacks(
                       hasValue ? Calls(*this).callPromise("return_value", calls, operand,
                                                           Demand::Extended, evaluate)
                                : Helper::CoReturnWith + "(*" + promiseSlot() + ", " +
                                      returning("(" + evaluate(Demand::Temporaries).code + ")",
                                                "decltype(auto)") +
                                      ")") +
                       ";",
                   note);
      return Ending::Closed;
    });
  }
  builder_.add(Exit{}, "The runtime goes on to the final suspension.");
}

Code Statements::condition(const Expr *test, const DeclStmt *variable, TokenIndex begin,
                           bool isSwitch) {
  if (variable) {
    const auto &declared = *cast<VarDecl>(variable->getSingleDecl());
    const TokenRange initializer = context_.rangeOf(operandAt(declared.getInit()).core);
    if (!declared.getIdentifier())
      context_.refuse(initializer,
                      "a structured binding cannot be the condition round a suspension",
                      "declare it before the statement");
    declarations.declaration(*variable, {begin, begin});
    if (const auto twin = context_.twins.find(&declared); twin != context_.twins.end())
      return twin->second;
    return lookupOr(context_.standIns, &declared, declared.getName().str());
  }
  const Operand operand = operandAt(test);
  const TokenRange range = context_.rangeOf(operand.core);
  if (!context_.facts.hasSteps(range))
    return range;
  Code result;
  builder_.fullExpression(range, [&] {
    result = expressions_.operandValue(operand, Demand::Extended).code;
    if (builder_.hasCleanups()) {
      // The temporaries die before either branch runs.
      const bool isBool = !isSwitch;
      Storage storage = storageFor({isBool ? context_.ast.BoolTy : test->getType()},
                                   !isBool && test->isTypeDependent(), context_);
      const Code value = isBool          ? "static_cast<bool>(" + result + ")"
                         : storage.early ? result
                                         : Helper::SwitchValue + "(" + result + ")";
      const SlotRequest request{"condition", Slot::Role::Flag, false, range, {}};
      storage.needsDestruction = false;
      result = keeper_.store({value}, storage, range, request).lvalue();
    }
    return Ending::Open;
  });
  return result;
}

void Statements::ifStatement(const IfStmt &written) {
  const TokenIndex keyword = context_.indexOf(written.getIfLoc());
  Scope scope;
  scope.kind =
      written.isConstexpr() || written.isConsteval() ? Scope::Kind::IfConstexpr : Scope::Kind::If;
  TokenIndex body = context_.indexOf(written.getThen()->getBeginLoc());
  Code head = TokenRange{keyword, body};
  if (!written.isConsteval()) {
    TokenIndex begin = context_.indexOf(written.getLParenLoc()) + 1;
    head = TokenRange{keyword, begin};
    if (const Stmt *init = written.getInit()) {
      statement(init, begin);
      begin = context_.syntax.endOf(init);
    }
    head += condition(written.getCond(), written.getConditionVariableDeclStmt(), begin) + ")";
    body = context_.indexOf(written.getRParenLoc()) + 1;
  }
  scope.arms.push_back({head, bodyOf(written.getThen(), body)});

  if (written.getElse()) {
    const TokenIndex otherwise = context_.indexOf(written.getElseLoc());
    // A chain of `else if` is flat to a reader.
    const bool chained = isa<IfStmt>(written.getElse());
    const llvm::SaveAndRestore depth(context_.statementDepth,
                                     context_.statementDepth - (chained ? 1 : 0));
    Steps steps = bodyOf(written.getElse(), otherwise + 1);
    auto *chain = chained && steps.size() == 2 ? steps[1].as<Scope>() : nullptr;
    if (chain && chain->kind == Scope::Kind::If) {
      chain->arms[0].head = Code::origin(otherwise) + "else " + chain->arms[0].head;
      llvm::move(chain->arms, std::back_inserter(scope.arms));
    } else {
      scope.arms.push_back({"else", std::move(steps)});
    }
  }
  builder_.add({std::move(scope), keyword, {}});
}

void Statements::switchStatement(const SwitchStmt &written) {
  TokenIndex begin = context_.indexOf(written.getLParenLoc()) + 1;
  if (const Stmt *init = written.getInit()) {
    statement(init, begin);
    begin = context_.syntax.endOf(init);
  }
  const Code value = condition(written.getCond(), written.getConditionVariableDeclStmt(), begin,
                               /*isSwitch=*/true);
  builder_.origin = context_.indexOf(written.getSwitchLoc());
  builder_.addScope(scopeOf(Scope::Kind::Switch,
                            bodyOf(written.getBody(), context_.indexOf(written.getRParenLoc()) + 1),
                            "switch (" + value + ")"));
}

void Statements::tryStatement(const CXXTryStmt &written) {
  const auto armOf = [this](SourceLocation keyword, const Stmt *block) {
    const TokenIndex brace = context_.indexOf(block->getBeginLoc());
    return Scope::Arm{TokenRange{context_.indexOf(keyword), brace}, bodyOf(block, brace)};
  };
  Scope scope;
  scope.kind = Scope::Kind::Try;
  scope.arms.push_back(armOf(written.getTryLoc(), written.getTryBlock()));
  for (unsigned i = 0; i != written.getNumHandlers(); ++i)
    scope.arms.push_back(
        armOf(written.getHandler(i)->getCatchLoc(), written.getHandler(i)->getHandlerBlock()));
  builder_.add({std::move(scope), context_.indexOf(written.getTryLoc()), {}});
}

} // namespace decoro
