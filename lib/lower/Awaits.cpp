//===- Awaits.cpp - co_await and co_yield ---------------------------------===//
//
// [expr.await]/3, one stage after another: the operand, the promise's await_transform or
// yield_value, operator co_await, and then the three calls on the awaiter. Each stage is spelled as
// the call that Sema resolved. Only if instantiations disagree does the runtime choose.
//
//===----------------------------------------------------------------------===//

#include "lower/Locations.h"
#include "lower/Lowering.h"

#include "clang/Sema/Lookup.h"

using namespace clang;

namespace decoro {
namespace {

/// What each instance passes on from one stage of its suspension.
Subject stageOf(const Await &await, Operand AwaitParts::*stage) {
  Subject subject;
  subject.range = await.range;
  subject.dependent = await.dependent;
  for (const Use &use : await.uses)
    if (const Operand operand = partsOf(use.core).*stage; operand.core)
      subject.uses.push_back({operand, use.instance});
  return subject;
}

/// "suspend_always" or "suspend_never", if that is the awaiter everywhere.
StringRef trivialAwaiterOf(const Subject &subject) {
  StringRef common;
  for (const Use &use : subject.uses) {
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
std::string finderOf(const Context &context, bool isAlwaysCalled) {
  if (!isInClassWithOperator(*context.coroutine.pattern))
    return ", DECORO_FIND_CO_AWAIT";
  const std::optional<std::string> prefix = namespaceWithOperator(context);
  if (!prefix)
    return "";
  const std::string name = *prefix + "DECORO_CO_AWAIT";
  const std::string operand = "(static_cast<decltype(decoro_operand)>(decoro_operand))";
  const std::string start = ", [](auto &&decoro_operand) -> decltype(";
  // Only an unqualified call also weighs the operand's own namespaces, but it cannot be tried.
  if (isAlwaysCalled)
    return start + "auto) { using " + name + "; return DECORO_CO_AWAIT" + operand + "; }";
  return start + name + operand + ") { return " + name + operand + "; }";
}

} // namespace

/// Keeps a stage's value for a function of the runtime, which takes it by reference.
Value Lowering::keepForRuntime(const Value &value, const Subject &subject) {
  for (const Use &use : subject.uses)
    if (const Plan plan = planFor(use, context_.ast, false, false);
        !plan.later.empty() || (use.core->isPRValue() && mustNotMove(plan)))
      context_.refuse(subject.range,
                      "instantiations await this in different ways, and one of them converts it or "
                      "takes it by value",
                      "choose between them with 'if constexpr'", use.instance);
  return keepAsItIs(value, subject, temporaryPurpose(false));
}

/// Returns the awaitable, not yet kept, and sets `subject` to what is known of it.
Value Lowering::awaitableOf(const Await &await, Subject &subject) {
  const Expr *written = await.written;
  const AwaitParts parts = written ? partsOf(written) : AwaitParts();
  const ArrayRef<Use> uses = await.uses;
  const Subject called = stageOf(await, &AwaitParts::promiseCall);
  if (parts.isYield || (!uses.empty() && called.uses.size() == uses.size())) {
    subject = called;
    return {callPromise(parts.isYield ? "yield_value" : "await_transform", called, parts.operand,
                        Demand::Temporaries, [&](Demand demand) {
                          return written
                                     ? operandValue(parts.operand, demand, argumentPurpose(),
                                                    written)
                                     : keep({await.operand}, stageOf(await, &AwaitParts::operand),
                                            demand, argumentPurpose());
                        })};
  }

  subject = written ? subjectOf(parts.operand.core) : stageOf(await, &AwaitParts::operand);
  Value operand = written ? unkept(parts.operand, true) : Value{await.operand};
  if (!uses.empty() && called.uses.empty())
    return operand;
  for (const Use &use : called.uses) {
    requireUnseenDeaths(use.core, called.range, use.instance);
    if (hasDefaultTemporaries(use))
      refuseDefault(called.range, use.instance);
  }
  operand = keepForRuntime(operand, subject);
  subject = Subject{{}, called.range, true};
  const Code arguments = "(*" + machine_.names.root + ".promise, " + operand.code;
  if (context_.options.header && uses.empty())
    return {context_.runtime("checked_awaitable_of") + arguments +
            ", DECORO_MEMBER(await_transform))"};
  return {context_.runtime("awaitable_of") + arguments + ")"};
}

/// Leaves it to the runtime to find `operator co_await`. That tries a member first, unless told
/// that a non-member is the better match.
Value Lowering::chooseAwaiter(Value awaitable, const Await &await, Subject &subject) {
  const Subject called = stageOf(await, &AwaitParts::operatorCall);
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
    requireUnseenDeaths(use.core, called.range, use.instance);
  awaitable = keepForRuntime(awaitable, subject);
  subject = Subject{{}, called.range, true};
  if (context_.options.header && await.uses.empty()) {
    const auto *dependent = dyn_cast_if_present<DependentCoawaitExpr>(await.written);
    const bool seesOperator =
        dependent && dependent->getOperatorCoawaitLookup()->getNumDecls() != 0;
    return {context_.runtime("checked_awaiter_of(") + awaitable.code + ", DECORO_FIND_CO_AWAIT" +
            (seesOperator ? ", DECORO_FUNCTION(DECORO_CO_AWAIT))" : ")")};
  }
  const char *choice = rival != called.uses.end() ? "awaiter_of<false>(" : "awaiter_of(";
  const bool isAlwaysCalled = !await.uses.empty() && called.uses.size() == await.uses.size();
  return {context_.runtime(choice) + awaitable.code + finderOf(context_, isAlwaysCalled) + ")"};
}

/// The same for the awaiter.
Value Lowering::awaiterOf(Value awaitable, const Await &await, Subject &subject) {
  const ArrayRef<Use> uses = await.uses;
  const Subject called = stageOf(await, &AwaitParts::operatorCall);
  if (!uses.empty() && called.uses.empty())
    return awaitable;
  const std::size_t members = llvm::count_if(called.uses, isMemberCall);
  const bool agree = !uses.empty() && called.uses.size() == uses.size() &&
                     (members == uses.size() ||
                      (members == 0 && !isInClassWithOperator(*context_.coroutine.pattern)));
  if (!agree)
    return chooseAwaiter(std::move(awaitable), await, subject);
  const Subject operand = std::exchange(subject, called);
  if (const auto address = members == 0 && mayMissArguments(called.uses)
                               ? Address::of(called.uses, false, context_)
                               : std::nullopt) {
    const Code argument =
        keep(std::move(awaitable), operand, Demand::Everything, argumentPurpose()).code;
    return {callInPlace(address->write({}, argument, context_), argument, called)};
  }
  for (const Use &use : called.uses)
    requireUnseenDeaths(use.core, called.range, use.instance);
  awaitable = keep(std::move(awaitable), operand, Demand::Temporaries, {});
  if (members == 0)
    return {"DECORO_CO_AWAIT(" + awaitable.code + ")"};
  return {(awaitable.slot.empty() && !isOneToken(awaitable.code) ? "(" + awaitable.code + ")"
                                                                 : awaitable.code) +
          ".DECORO_CO_AWAIT()"};
}

Value Lowering::suspend(const Expr *written) {
  return suspend({context_.facts.usesOf(written), context_.rangeOf(written),
                  written->isTypeDependent(), written});
}

Value Lowering::suspend(const Await &await) {
  const TokenRange range = await.range;
  Subject subject;
  Value awaiter = awaitableOf(await, subject);
  awaiter = awaiterOf(std::move(awaiter), await, subject);
  builder_.origin = range.begin;

  // Their members are known to do nothing, so nothing is left of them but the suspension.
  if (const StringRef trivial = trivialAwaiterOf(subject); !trivial.empty()) {
    const Expr &sample = *subject.uses.front().core;
    const auto *call = dyn_cast<CallExpr>(&sample);
    const Code code = consume(awaiter.code);
    if (subject.dependent)
      builder_.add(Kind::Build,
                   context_.runtime("expect<") + context_.standard(trivial) + ">(" + code + ");",
                   "In each instantiation the awaiter is std::" + trivial.str() +
                       ", which need not be kept.");
    else if (call && !call->hasUnusedResultAttr(context_.ast))
      builder_.add(Kind::Build, code + ";",
                   "The result is std::" + trivial.str() + ", which need not be kept.");
    else if (!awaiter.stable &&
             !(isBareList(sample.IgnoreParenCasts()) && !sample.HasSideEffects(context_.ast)))
      builder_.add(Kind::Build, "static_cast<void>(" + code + ");",
                   "The operand is evaluated, but need not be kept.");
    if (trivial == "suspend_always")
      builder_.add({builder_.suspension(range, {}), range.begin,
                    "The label records where the coroutine is suspended."});
    builder_.passSuspensions(1);
    return {"void()", {}, true};
  }

  Purpose purpose{"awaiter", Slot::Role::Awaiter, true, std::nullopt, {}};
  subject.range = range;
  awaiter = keep(std::move(awaiter), subject, Demand::Everything, purpose);
  machine_.usesVisit = machine_.mayTransfer = true;
  const auto defaultsOf = [&](StringRef member, StringRef before) {
    return writeLocations(callsOf(await, member), range, before, context_);
  };
  const Code ready = memberOf(awaiter) + "await_ready(" + defaultsOf("await_ready", "") + ")";
  Code told = lvalueOf(awaiter);
  if (const std::string more = defaultsOf("await_suspend", ", "); !more.empty()) {
    const std::string handle = context_.freshName("handle");
    told = context_.runtime("suspending([&](auto ") + handle + ") -> decltype(auto) { return " +
           memberOf(awaiter) + "await_suspend(" + context_.runtime("move(") + handle + ")" + more +
           "); })";
  }
  Scope unlessReady;
  unlessReady.arms.push_back({answersWithClass(await.uses)
                                  ? "if (!static_cast<bool>(" + ready + "))"
                                  : "if (!" + ready + ")",
                              {}});
  unlessReady.arms[0].steps.push_back({builder_.suspension(range, told), range.begin,
                                       "The label is set first: once await_suspend() runs, the "
                                       "frame may be resumed or destroyed."});
  builder_.add({std::move(unlessReady), range.begin,
                "The coroutine suspends only if the awaiter has no result yet ([expr.await])."});
  builder_.passSuspensions(1);
  return {memberOf(awaiter) + "await_resume(" + defaultsOf("await_resume", "") + ")"};
}

} // namespace decoro
