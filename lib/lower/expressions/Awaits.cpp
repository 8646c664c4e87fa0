//===- Awaits.cpp - co_await and co_yield ---------------------------------===//
//
// [expr.await]/3, in order: the operand, the promise's await_transform or
// yield_value, operator co_await, and then the three calls on the awaiter. Each is spelled as
// the call that Sema resolved. Only if instantiations disagree does the runtime choose.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Awaits.h"

#include "analysis/ByValue.h"
#include "lower/expressions/Calls.h"
#include "lower/expressions/Expressions.h"
#include "lower/expressions/Rooms.h"
#include "lower/keep/Keeper.h"
#include "spell/Locations.h"

#include "clang/Sema/Lookup.h"

using namespace clang;

namespace decoro {
namespace {

/// What each instance passes on from one call of its suspension.
ValueFacts factsAt(const Await &await, Operand AwaitSyntax::*call) {
  ValueFacts known;
  known.range = await.range;
  known.dependent = await.dependent;
  for (const Use &use : await.uses)
    if (const Operand operand = syntaxOf(use.core).*call; operand.core)
      known.uses.push_back({operand, use.instance});
  return known;
}

/// "suspend_always" or "suspend_never", if that is the awaiter everywhere.
StringRef trivialAwaiterOf(const ValueFacts &known) {
  StringRef common;
  for (const Use &use : known.uses) {
    const CXXRecordDecl *record = use.outer()->getType()->getAsCXXRecordDecl();
    if (!record || !record->isInStdNamespace() || !record->getIdentifier() ||
        (!common.empty() && common != record->getName()))
      return {};
    common = record->getName();
  }
  return common == "suspend_always" || common == "suspend_never" ? common : "";
}

/// Whether await_ready() returns a class, which may have an operator! of its own.
bool answersWithClass(ArrayRef<Use> suspensions) {
  return llvm::any_of(suspensions, [](const Use &use) {
    const auto *resolved = dyn_cast<CoroutineSuspendExpr>(use.core);
    return resolved && resolved->getReadyExpr() &&
           operandAt(resolved->getReadyExpr()).core->getType()->isRecordType();
  });
}

/// What each instance calls on its awaiter.
SmallVector<Use, 1> callsOf(const Await &await, StringRef name) {
  SmallVector<Use, 1> calls;
  for (const Use &use : await.uses)
    if (const Expr *call = awaiterCallOf(use.core, name))
      calls.push_back({{call, {}}, use.instance});
  return calls;
}

bool isMemberCall(const Use &use) {
  return isa<CXXMethodDecl>(cast<CallExpr>(use.core)->getCalleeDecl());
}

bool hidesFreeOperators(const CXXRecordDecl &record) {
  const DeclarationName name =
      record.getASTContext().DeclarationNames.getCXXOperatorName(OO_Coawait);
  return !record.lookup(name).empty() ||
         (record.hasDefinition() && llvm::any_of(record.bases(), [](const auto &base) {
            const CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl();
            return inherited && hidesFreeOperators(*inherited);
          }));
}

bool isInClassWithOperator(const FunctionDecl &function) {
  for (const DeclContext *scope = &function; scope; scope = scope->getParent())
    if (const auto *record = dyn_cast<CXXRecordDecl>(scope); record && hidesFreeOperators(*record))
      return true;
  return false;
}

/// `::a::b::` for the innermost namespace round the coroutine that has an `operator co_await`.
std::optional<std::string> namespaceWithOperator(const Context &context) {
  const FunctionDecl &function = *context.coroutine.pattern;
  for (const DeclContext *scope = &function; scope; scope = scope->getParent()) {
    LookupResult found(context.sema, context.ast.DeclarationNames.getCXXOperatorName(OO_Coawait),
                       {}, Sema::LookupOperatorName);
    if (!scope->isFileContext() ||
        !context.sema.LookupQualifiedName(found, const_cast<DeclContext *>(scope)) ||
        llvm::none_of(found, [&](const NamedDecl *each) {
          return context.indexOf(each->getCanonicalDecl()->getLocation()) <
                 context.coroutine.body.begin;
        }))
      continue;
    std::string prefix = "::";
    for (; scope; scope = scope->getParent())
      if (const auto *space = dyn_cast<NamespaceDecl>(scope); space && space->getIdentifier())
        prefix.insert(0, "::" + space->getName().str());
    return prefix;
  }
  return std::nullopt;
}

/// The argument by which `awaiter_of` finds the non-member operators. An operator's lookup passes
/// over members ([over.match.oper]/3), but that of the call written in its place stops at one.
Code finderOf(const Context &context, bool isAlwaysCalled) {
  if (!isInClassWithOperator(*context.coroutine.pattern))
    return ", " + Helper::FindCoAwait;
  const std::optional<std::string> prefix = namespaceWithOperator(context);
  if (!prefix)
    return "";
  const Code name = *prefix + Helper::CoAwait;
  const std::string operand = "(static_cast<decltype(decoro_operand)>(decoro_operand))";
  const std::string start = ", [](auto &&decoro_operand) -> decltype(";
  // Only an unqualified call also weighs the operand's own namespaces, but it cannot be tried.
  if (isAlwaysCalled)
    return start + "auto) { using " + name + "; return " + Helper::CoAwait + operand + "; }";
  return start + name + operand + ") { return " + name + operand + "; }";
}

bool hasLambda(const Code &code) {
  return llvm::any_of(code.pieces(),
                      [](const Code::Piece &piece) { return termIn(piece) == TermKind::Captures; });
}

/// What await_suspend() returns, if that is alike in every instance.
Suspension::Kind kindOf(ArrayRef<Use> calls) {
  const auto kinds = llvm::map_range(calls, [](const Use &call) {
    const QualType type = call.core->getType();
    return type->isVoidType()      ? Suspension::Kind::Void
           : type->isBooleanType() ? Suspension::Kind::Bool
                                   : Suspension::Kind::Transfer;
  });
  return !calls.empty() && llvm::all_equal(kinds) ? *kinds.begin() : Suspension::Kind::Any;
}

} // namespace

/// Keeps a value for a function of the runtime, which takes it by reference.
Value Awaits::keepForRuntime(const Value &value, const ValueFacts &known) {
  for (const Use &use : known.uses)
    if (const Plan plan = planFor(use, context_.ast);
        !plan.later.empty() || (use.core->isPRValue() && mustNotMove(plan, context_)))
      context_.refuse(known.range,
                      "instantiations await this in different ways, and one of them converts it or "
                      "takes it by value",
                      "choose between them with 'if constexpr'", use.instance);
  return keeper_.keepAsItIs(value, known, keeper_.temporaryRequest());
}

/// Returns the awaitable, not yet kept, and sets `known` to what is known of it.
Value Awaits::awaitableOf(const Await &await, ValueFacts &known) {
  const Expr *written = await.written;
  const AwaitSyntax syntax = written ? syntaxOf(written) : AwaitSyntax();
  const ArrayRef<Use> uses = await.uses;
  const ValueFacts called = factsAt(await, &AwaitSyntax::promiseCall);
  if (syntax.isYield || (!uses.empty() && called.uses.size() == uses.size())) {
    known = called;
    return {Calls(*this).callPromise(
        syntax.isYield ? "yield_value" : "await_transform", called, syntax.operand,
        Demand::Temporaries, [&](Demand demand) {
          return written ? expressions_.operandValue(syntax.operand, demand,
                                                     keeper_.argumentRequest(), written)
                         : keeper_.keep({await.operand}, factsAt(await, &AwaitSyntax::operand),
                                        demand, keeper_.argumentRequest());
        })};
  }

  known = written ? needs_.factsOf(syntax.operand.core) : factsAt(await, &AwaitSyntax::operand);
  Value operand =
      written ? expressions_.unkept(syntax.operand, /*split=*/true) : Value{await.operand};
  if (!uses.empty() && called.uses.empty())
    return operand;
  for (const Use &use : called.uses) {
    requireUnseenDeaths(context_, use.core, called.range, use.instance);
    if (hasDefaultTemporaries(use, context_))
      refuseDefault(context_, called.range, use.instance);
  }
  operand = keepForRuntime(operand, known);
  known = ValueFacts{{}, called.range, true};
  const Code arguments = "(*" + promiseSlot() + ", " + operand.code;
  if (context_.options.header && uses.empty())
    return {Helper::CheckedAwaitableOf + arguments + ", " + Helper::MemberProbe +
            "(await_transform))"};
  return {Helper::AwaitableOf + arguments + ")"};
}

/// Leaves it to the runtime to find `operator co_await`. That tries a member first, unless told
/// that a non-member is the better match.
Value Awaits::chooseAwaiter(Value awaitable, const Await &await, ValueFacts &known) {
  const ValueFacts called = factsAt(await, &AwaitSyntax::operatorCall);
  const auto *rival = llvm::find_if(called.uses, [](const Use &use) {
    const CXXRecordDecl *record =
        operandAt(cast<CallExpr>(use.core)->getArg(0)).core->getType()->getAsCXXRecordDecl();
    return !isMemberCall(use) && record && hidesFreeOperators(*record);
  });
  if (rival != called.uses.end() && llvm::any_of(called.uses, isMemberCall))
    context_.refuse(await.range,
                    "some instantiations await this with a member 'operator co_await', and others "
                    "pass over theirs",
                    "choose between them with 'if constexpr'", rival->instance);
  for (const Use &use : called.uses)
    requireUnseenDeaths(context_, use.core, called.range, use.instance);
  awaitable = keepForRuntime(awaitable, known);
  known = ValueFacts{{}, called.range, true};
  if (context_.options.header && await.uses.empty()) {
    const auto *dependent = dyn_cast_if_present<DependentCoawaitExpr>(await.written);
    const bool seesOperator =
        dependent && dependent->getOperatorCoawaitLookup()->getNumDecls() != 0;
    return {Helper::CheckedAwaiterOf + "(" + awaitable.code + ", " + Helper::FindCoAwait +
            (seesOperator ? ", " + Helper::FunctionProbe + "(" + Helper::CoAwait + "))" : ")")};
  }

  const bool isAlwaysCalled = !await.uses.empty() && called.uses.size() == await.uses.size();
  return {Helper::AwaiterOf + (rival != called.uses.end() ? "<false>(" : "(") + awaitable.code +
          finderOf(context_, isAlwaysCalled) + ")"};
}

/// The same for the awaiter.
Value Awaits::awaiterOf(Value awaitable, const Await &await, ValueFacts &known) {
  const ArrayRef<Use> uses = await.uses;
  const ValueFacts called = factsAt(await, &AwaitSyntax::operatorCall);
  if (!uses.empty() && called.uses.empty())
    return awaitable;
  const std::size_t members = llvm::count_if(called.uses, isMemberCall);
  const bool agree = !uses.empty() && called.uses.size() == uses.size() &&
                     (members == uses.size() ||
                      (members == 0 && !isInClassWithOperator(*context_.coroutine.pattern)));
  if (!agree)
    return chooseAwaiter(std::move(awaitable), await, known);
  const ValueFacts operand = std::exchange(known, called);
  if (const auto address = members == 0 && mayMissArguments(called.uses, context_)
                               ? Address::of(called.uses, /*isPack=*/false, context_)
                               : std::nullopt) {
    const Code argument =
        keeper_.keep(std::move(awaitable), operand, Demand::Everything, keeper_.argumentRequest())
            .code;
    return {Calls(*this).callInPlace(address->write({}, argument), argument, called)};
  }
  for (const Use &use : called.uses)
    requireUnseenDeaths(context_, use.core, called.range, use.instance);
  awaitable = keeper_.keep(std::move(awaitable), operand, Demand::Temporaries, {});
  if (members == 0)
    return {Helper::CoAwait + "(" + awaitable.code + ")"};
  return {(!awaitable.slot && !isOneToken(awaitable.code) ? "(" + awaitable.code + ")"
                                                          : awaitable.code) +
          "." + Helper::CoAwait + "()"};
}

/// For std::suspend_always, or else std::suspend_never.
void Awaits::suspendTrivially(bool always, const Value &awaiter, const ValueFacts &known,
                              TokenRange range) {
  const Expr &sample = *known.uses.front().core;
  const auto *call = dyn_cast<CallExpr>(&sample);
  const Code code = builder_.withPacks(awaiter.code);
  const bool isEvaluated = known.dependent || call ||
                           (!awaiter.stable && !(isBareList(sample.IgnoreParenCasts()) &&
                                                 !sample.HasSideEffects(context_.ast)));
  const bool isCertain =
      context_.options.tracked ||
      (!known.dependent &&
       (!call || (call->getDirectCallee() &&
                  context_.variables.certainty.holds(call->getDirectCallee()->getLocation()))));
  std::optional<Suspension> step;
  if (always)
    step = builder_.suspension(range);
  const char *note = "The awaiter has no state, and need not be kept.";
  if (step && isEvaluated && step->spills.empty() && !builder_.hasPack(code) && !hasLambda(code))
    step->suspend = code;
  else if (isEvaluated && !isCertain)
    builder_.add(StepKind::Expression,
                 Helper::Expect + "<" +
                     context_.standard(always ? "suspend_always" : "suspend_never") + ">(" + code +
                     ");",
                 note);
  else if (isEvaluated)
    builder_.add(StepKind::Expression,
                 call && !call->hasUnusedResultAttr(context_.ast) && !known.dependent
                     ? code + ";"
                     : "static_cast<void>(" + code + ");",
                 note);
  if (step)
    builder_.add({std::move(*step), range.begin});
}

Value Awaits::suspend(const Expr *written) {
  return suspend({context_.facts.usesOf(written), context_.rangeOf(written),
                  written->isTypeDependent(), written});
}

Value Awaits::suspend(const Await &await) {
  const TokenRange range = await.range;
  if (await.written)
    Rooms(*this).plan(await.written);
  ValueFacts known;
  Value awaiter = awaitableOf(await, known);
  awaiter = awaiterOf(std::move(awaiter), await, known);
  builder_.origin = range.begin;

  // Their members are known to do nothing, so nothing is left of them but the suspension.
  if (const StringRef trivial = trivialAwaiterOf(known); !trivial.empty()) {
    suspendTrivially(trivial == "suspend_always", awaiter, known, range);
    if (trivial == "suspend_always")
      Rooms(*this).finish(await.written, builder_.machine().states.size());
    builder_.passSuspensions(1);
    return {"void()", {}, true};
  }

  SlotRequest request{"awaiter", Slot::Role::Awaiter, true, std::nullopt, {}};
  known.range = range;
  awaiter = keeper_.keep(std::move(awaiter), known, Demand::Everything, request);

  const auto defaultsOf = [&](StringRef member, StringRef before) {
    return writeLocations(callsOf(await, member), range, before, context_);
  };
  const Code ready = awaiter.members() + "await_ready(" + defaultsOf("await_ready", "") + ")";
  const SmallVector<Use, 1> suspends = callsOf(await, "await_suspend");
  const Code more = defaultsOf("await_suspend", ", ");
  Suspension step = builder_.suspension(range);
  Rooms(*this).finish(await.written, step.label);
  step.ready = answersWithClass(await.uses) ? "static_cast<bool>(" + ready + ")" : ready;
  step.kind = suspends.size() == await.uses.size() ? kindOf(suspends) : Suspension::Kind::Any;
  builder_.machine().mayTransfer |=
      step.kind == Suspension::Kind::Transfer || step.kind == Suspension::Kind::Any;
  const auto suspendWith = [&](const Code &handle) {
    return awaiter.members() + "await_suspend(" + handle + more + ")";
  };
  if (step.kind != Suspension::Kind::Any) {
    step.suspend = suspendWith(term(TermKind::Handle));
  } else if (more.empty()) {
    step.suspend = awaiter.lvalue();
  } else {
    const std::string handle = context_.freshName("handle");
    step.suspend = Helper::Suspending + "(" + lambdaHead("auto " + handle) +
                   " -> decltype(auto) { return " + suspendWith(Helper::Move + "(" + handle + ")") +
                   "; })";
  }
  // A handle would convert to bool too.
  if (step.kind == Suspension::Kind::Bool && !context_.options.tracked &&
      (known.dependent || llvm::any_of(suspends, [this](const Use &call) {
         const FunctionDecl *callee = cast<CallExpr>(call.core)->getDirectCallee();
         return !callee || !context_.variables.certainty.holds(callee->getLocation());
       })))
    step.suspend = Helper::AsAuto + "<bool>(" + step.suspend + ")";
  builder_.add({std::move(step), range.begin});
  builder_.passSuspensions(1);
  return {awaiter.members() + Helper::AwaitResume + "(" + defaultsOf("await_resume", "") + ")"};
}

} // namespace decoro
