//===- Statements.cpp - The statements round a suspension -----------------===//
//
// Control flow stays the user's own, since a resume can jump into a loop or a branch. A statement
// changes shape only where its head declares a variable or has steps of its own:
//
//   if (init; co_await x) a;     becomes     { init; steps; if (residual) { a; } }
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"
#include "lower/Meanings.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace decoro {

void Lowering::refuseNesting(TokenRange where) {
  if (!std::exchange(tooDeep_, true))
    context_.refuse({where.begin, where.begin + 1},
                    "a suspension is nested more than " + std::to_string(nestingLimit) + " deep",
                    "move the inner part into a variable or a coroutine of its own");
}

void Lowering::statement(const Stmt *written, TokenIndex begin) {
  const TokenRange range{begin, context_.syntax.endOf(written)};
  builder_.origin = begin;
  if (const auto *declared = dyn_cast<DeclStmt>(written))
    return declaration(*declared, range);
  // What a label stands before may be a declaration that a later suspension affects.
  if (isa<SwitchCase, LabelStmt>(written)) {
    const auto *choice = dyn_cast<SwitchCase>(written);
    const TokenIndex colon = choice ? context_.indexOf(choice->getColonLoc())
                                    : context_.indexOf(written->getBeginLoc()) + 1;
    builder_.add(Kind::Label, TokenRange{begin, colon + 1});
    builder_.comments(colon + 1);
    return statement(choice ? choice->getSubStmt() : cast<LabelStmt>(written)->getSubStmt(),
                     colon + 1);
  }
  if (context_.facts.suspensionsIn(range) == 0 && !context_.facts.returnsIn(range))
    return builder_.add(Kind::Plain, range);
  restructure(written, range);
}

void Lowering::restructure(const Stmt *written, TokenRange range) {
  if (const auto *expr = dyn_cast<Expr>(written))
    return expressionStatement(expr);
  if (const auto *result = dyn_cast<CoreturnStmt>(written))
    return returnStatement(*result);
  if (const auto *attributed = dyn_cast<AttributedStmt>(written))
    return statement(attributed->getSubStmt(),
                     context_.indexOf(attributed->getSubStmt()->getBeginLoc()));

  const llvm::SaveAndRestore depth(statementDepth_, statementDepth_ + 1);
  if (statementDepth_ > nestingLimit)
    return refuseNesting(range);
  if (isa<CompoundStmt>(written))
    builder_.block(bodyOf(written, range.begin));
  else if (const auto *branch = dyn_cast<IfStmt>(written))
    scoped([&] { ifStatement(*branch); });
  else if (const auto *choice = dyn_cast<SwitchStmt>(written))
    scoped([&] { switchStatement(*choice); });
  else if (const auto *attempt = dyn_cast<CXXTryStmt>(written))
    tryStatement(*attempt);
  else if (const auto *loop = dyn_cast<WhileStmt>(written))
    whileLoop(*loop);
  else if (const auto *loop = dyn_cast<DoStmt>(written))
    doLoop(*loop);
  else if (const auto *loop = dyn_cast<ForStmt>(written))
    scoped([&] { forLoop(*loop); });
  else if (const auto *loop = dyn_cast<CXXForRangeStmt>(written))
    scoped([&] { rangeLoop(*loop); });
  else
    context_.refuse(range, "this kind of statement cannot be split at a suspension",
                    "await into a variable before it");
}

void Lowering::statementsOf(const Stmt *written, TokenIndex begin) {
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

Steps Lowering::bodyOf(const Stmt *written, TokenIndex begin) {
  return builder_.collect([&] { statementsOf(written, begin); });
}

/// Gives the steps a block of their own if any of them may declare something.
void Lowering::scoped(llvm::function_ref<void()> fill) {
  Steps steps = builder_.collect(fill);
  if (llvm::all_of(steps, [](const Step &step) {
        const auto *simple = std::get_if<Statement>(&step.what);
        return simple ? simple->kind == Kind::Build || simple->kind == Kind::Comment
                      : !std::holds_alternative<Part>(step.what);
      }))
    builder_.addAll(std::move(steps));
  else
    builder_.block(std::move(steps));
}

void Lowering::addScope(Code head, Steps steps, Code tail, std::string note) {
  Scope scope;
  scope.arms.push_back({std::move(head), std::move(steps)});
  scope.tail = std::move(tail);
  builder_.add({std::move(scope), builder_.origin, std::move(note)});
}

void Lowering::expressionStatement(const Expr *expr) {
  const Operand operand = operandAt(expr);
  builder_.fullExpression(context_.rangeOf(operand.core), [&] {
    discard(operand, false);
    return Ending::Closed;
  });
}

void Lowering::returnStatement(const CoreturnStmt &written) {
  const Operand operand = operandOf(written);
  const char *note = "co_return hands its value to the promise before the locals are destroyed "
                     "([stmt.return.coroutine]).";
  Subject calls;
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
    builder_.add(Kind::Build,
                 promise() + "return_void(" +
                     writeDefaults(calls.uses, calls.range, Defaults::Locations) + ");",
                 note);
  } else {
    builder_.fullExpression(context_.rangeOf(operand.core), [&] {
      const auto evaluate = [&](Demand demand) {
        const auto moved = implicitMove(*operand.core, context_);
        return moved      ? Value{*moved}
               : hasValue ? operandValue(operand, demand, argumentPurpose())
                          : flatten(operand.core, true);
      };
      builder_.add(
          Kind::Build,
          consume(hasValue ? callPromise("return_value", calls, operand, Demand::Extended, evaluate)
                           : context_.runtime("co_return_with(*") + machine_.names.frame +
                                 ".promise, [&]() -> decltype(auto) { return (" +
                                 evaluate(Demand::Temporaries).code + "); })") +
              ";",
          note);
      return Ending::Closed;
    });
  }
  builder_.add(Kind::Build, "return " + context_.runtime("done;"),
               "The runtime goes on to the final suspension.");
}

/// Adds the steps of a condition, and returns what is left to test.
Code Lowering::condition(const Expr *test, const DeclStmt *variable, TokenIndex begin,
                         bool isSwitch) {
  if (variable) {
    const auto &declared = *cast<VarDecl>(variable->getSingleDecl());
    const TokenRange initializer = context_.rangeOf(operandAt(declared.getInit()).core);
    if (!declared.getIdentifier())
      context_.refuse(initializer,
                      "a structured binding cannot be the condition round a suspension",
                      "declare it before the statement");
    declaration(*variable, {begin, begin});
    return twins_.lookup_or(&declared, declared.getName().str());
  }
  const Operand operand = operandAt(test);
  const TokenRange range = context_.rangeOf(operand.core);
  if (!hasSteps(range))
    return range;
  Code result;
  builder_.fullExpression(range, [&] {
    result = operandValue(operand, Demand::Extended).code;
    if (builder_.hasCleanups()) {
      // The temporaries die before either branch runs.
      const bool isBool = !isSwitch;
      Storage storage = storageFor({isBool ? context_.ast.BoolTy : test->getType()},
                                   !isBool && test->isTypeDependent());
      const Code value = isBool          ? "static_cast<bool>(" + result + ")"
                         : storage.early ? result
                                         : context_.runtime("switch_value(") + result + ")";
      const Purpose purpose{"condition", Slot::Role::Flag, false, range, {}};
      storage.needsDestruction = false;
      result = "*" + store({value}, storage, range, purpose).slot;
    }
    return Ending::Open;
  });
  return result;
}

void Lowering::ifStatement(const IfStmt &written) {
  const TokenIndex keyword = context_.indexOf(written.getIfLoc());
  Scope scope;
  scope.fence = written.isConstexpr() || written.isConsteval();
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
    const llvm::SaveAndRestore depth(statementDepth_, statementDepth_ - (chained ? 1 : 0));
    Steps steps = bodyOf(written.getElse(), otherwise + 1);
    auto *chain = chained && steps.size() == 2 ? std::get_if<Scope>(&steps[1].what) : nullptr;
    if (chain && !chain->fence && !chain->arms[0].head.empty()) {
      chain->arms[0].head = Code::origin(otherwise) + "else " + chain->arms[0].head;
      llvm::move(chain->arms, std::back_inserter(scope.arms));
    } else {
      scope.arms.push_back({"else", std::move(steps)});
    }
  }
  builder_.add({std::move(scope), keyword, {}});
}

void Lowering::switchStatement(const SwitchStmt &written) {
  TokenIndex begin = context_.indexOf(written.getLParenLoc()) + 1;
  if (const Stmt *init = written.getInit()) {
    statement(init, begin);
    begin = context_.syntax.endOf(init);
  }
  const Code value =
      condition(written.getCond(), written.getConditionVariableDeclStmt(), begin, true);
  builder_.origin = context_.indexOf(written.getSwitchLoc());
  addScope("switch (" + value + ")",
           bodyOf(written.getBody(), context_.indexOf(written.getRParenLoc()) + 1));
}

void Lowering::tryStatement(const CXXTryStmt &written) {
  const auto armOf = [this](SourceLocation keyword, const Stmt *block) {
    const TokenIndex brace = context_.indexOf(block->getBeginLoc());
    return Scope::Arm{TokenRange{context_.indexOf(keyword), brace}, bodyOf(block, brace)};
  };
  Scope scope;
  scope.fence = true;
  scope.arms.push_back(armOf(written.getTryLoc(), written.getTryBlock()));
  for (unsigned i = 0; i != written.getNumHandlers(); ++i)
    scope.arms.push_back(
        armOf(written.getHandler(i)->getCatchLoc(), written.getHandler(i)->getHandlerBlock()));
  builder_.add({std::move(scope), context_.indexOf(written.getTryLoc()), {}});
}

} // namespace decoro
