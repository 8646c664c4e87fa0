//===- Edges.cpp - The calls that surround the body -----------------------===//

#include "lower/preserve/Edges.h"

#include "analysis/Sinks.h"
#include "spell/Expressions.h"
#include "spell/Locations.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace decoro {
namespace {

/// The outermost call in what Sema built that `isWanted` accepts.
const Expr *find(const Stmt *built, llvm::function_ref<bool(const Expr *)> isWanted) {
  if (const auto *expr = dyn_cast_if_present<Expr>(built); expr && isWanted(expr))
    return expr;
  if (built)
    for (const Stmt *child : built->children())
      if (const Expr *found = find(child, isWanted))
        return found;
  return nullptr;
}

const Expr *callNamed(StringRef name, const Stmt *built) {
  return find(built, [name](const Expr *expr) {
    const auto *call = dyn_cast<CallExpr>(expr);
    return call && call->getDirectCallee() && call->getDirectCallee()->getNameAsString() == name;
  });
}

std::size_t countGiven(const Use &call) {
  return llvm::count_if(invocationOf(call.core)->arguments,
                        [](const Expr *each) { return !isa<CXXDefaultArgExpr>(each); });
}

class EdgeWriter {
public:
  EdgeWriter(Context &context, const Machine &machine)
      : context_(context), where_{machine.origin, machine.origin + 1} {}

  std::vector<Code> write() {
    allocation();
    allocates = !lambdas_.empty();
    construction();
    member("get_return_object",
           [](const CoroutineBodyStmt &body) { return body.getReturnValueInit(); });
    member("return_void",
           [](const CoroutineBodyStmt &body) { return body.getFallthroughHandler(); });
    member("unhandled_exception",
           [](const CoroutineBodyStmt &body) { return body.getExceptionHandler(); });
    suspension("initial_suspend", &CoroutineBodyStmt::getInitSuspendStmt);
    suspension("final_suspend", &CoroutineBodyStmt::getFinalSuspendStmt);
    return std::move(lambdas_);
  }

  /// Whether the first lambda is the call of operator new.
  bool allocates = false;

private:
  using Calls = SmallVector<Use, 1>;

  Calls callsOf(llvm::function_ref<const Expr *(const CoroutineBodyStmt &)> locate) const {
    Calls calls;
    for (const FunctionDecl *instance : context_.coroutine.instances)
      if (const Expr *call = locate(coroutineBody(*instance)))
        calls.push_back({{call, {}}, instance});
    return calls;
  }

  Code defaultsOf(const Calls &calls, StringRef before = "") {
    Code text = writeLocations(calls, where_, before, context_);
    if (!text.empty() && calls.size() != context_.coroutine.instances.size())
      refuseMixed(calls);
    return text;
  }

  void refuseMixed(const Calls &calls) const {
    context_.refuse(
        where_,
        "the instantiations of this coroutine start or end in different ways, which one "
        "lowering cannot follow",
        "write a coroutine for each kind of promise", calls.front().instance);
  }

  /// The same name serves all the lambdas.
  const std::string &name(StringRef base) {
    std::string &name = names_[base];
    return name.empty() ? name = context_.freshName(base) : name;
  }

  void add(StringRef tag, const Code &parameters, const Code &result,
           StringRef type = "decltype(auto)") {
    lambdas_.push_back("[](" + Helper::CallTag + "::" + tag.str() + ", " + parameters + ") -> " +
                       type.str() + " { return " + result + "; }");
  }

  /// The parameters and the arguments for a call that is offered the coroutine's own.
  std::pair<Code, Code> offer(const Calls &calls, std::size_t skipped) {
    const auto takesAny = [skipped](const Use &call) { return countGiven(call) > skipped; };
    if (llvm::none_of(calls, takesAny))
      return {", auto &...", ""};
    if (!llvm::all_of(calls, takesAny))
      refuseMixed(calls);
    // Clang does not offer a closure.
    const auto *method = dyn_cast<CXXMethodDecl>(context_.coroutine.pattern);
    const bool hasClosure =
        method && isLambdaCallOperator(method) && method->isImplicitObjectMemberFunction() &&
        countGiven(calls.front()) == skipped + calls.front().instance->getNumParams();
    return {(hasClosure ? ", auto &, auto &..." : ", auto &...") + name("arguments"),
            name("arguments") + "..., "};
  }

  void allocation() {
    const Calls calls = callsOf([](const CoroutineBodyStmt &body) {
      return callNamed("operator new", body.getAllocate());
    });
    if (const Code more = defaultsOf(calls); !more.empty()) {
      const auto [parameters, arguments] = offer(calls, 1);
      add("allocate", "auto *" + name("promise") + ", auto " + name("size") + parameters,
          Helper::Plain + "<decltype(*" + name("promise") + ")>::operator new(" + name("size") +
              ", " + arguments + more + ")");
    }
  }

  void construction() {
    const Calls calls = callsOf([](const CoroutineBodyStmt &body) {
      return find(body.getPromiseDecl()->getInit(), llvm::IsaPred<CXXConstructExpr>);
    });
    if (const Code more = defaultsOf(calls); !more.empty()) {
      const auto [parameters, arguments] = offer(calls, 0);
      add("construct", "auto &" + name("promise") + parameters,
          "::new (" + name("promise") + "." + Helper::Storage + "()) " + Helper::Declared +
              "<decltype(" + name("promise") + ")>(" + arguments + more + ")",
          "void *");
    }
  }

  void member(StringRef called,
              llvm::function_ref<const Stmt *(const CoroutineBodyStmt &)> locate) {
    const Calls calls =
        callsOf([&](const CoroutineBodyStmt &body) { return callNamed(called, locate(body)); });
    if (const Code more = defaultsOf(calls); !more.empty())
      add(called, "auto &" + name("promise"),
          name("promise") + "." + called.str() + "(" + more + ")");
  }

  void suspension(StringRef called, Stmt *(CoroutineBodyStmt::*built)() const) {
    const auto inEach = [&](llvm::function_ref<const Expr *(const Expr *)> locate) {
      return callsOf([&](const CoroutineBodyStmt &body) {
        return locate(find((body.*built)(), llvm::IsaPred<CoroutineSuspendExpr>));
      });
    };
    const auto awaiterCalls = [&](StringRef member) {
      return inEach([member](const Expr *await) { return awaiterCallOf(await, member); });
    };
    const Calls first = inEach([called](const Expr *await) {
      return callNamed(called, cast<CoroutineSuspendExpr>(await)->getCommonExpr());
    });
    const Calls operators =
        inEach([](const Expr *await) { return syntaxOf(await).operatorCall.core; });
    const auto isFree = [](const Use &call) {
      return !isa<CXXMethodDecl>(cast<CallExpr>(call.core)->getCalleeDecl());
    };
    const Code defaults[] = {defaultsOf(first), defaultsOf(awaiterCalls("await_ready")),
                             defaultsOf(awaiterCalls("await_suspend"), ", "),
                             defaultsOf(awaiterCalls("await_resume"))};
    checkTemporaries(first, operators);
    if (llvm::all_of(defaults, std::mem_fn(&Code::empty)) && llvm::none_of(operators, isFree))
      return;
    const bool areFree =
        operators.size() == context_.coroutine.instances.size() && llvm::all_of(operators, isFree);
    const auto lambda = [](const Code &parameters, const Code &result) {
      return ", [](" + parameters + ") -> decltype(auto) { return " + result + "; }";
    };
    const std::string &awaiter = name("awaiter");
    const Code forwarded = "static_cast<decltype(" + awaiter + ")>(" + awaiter + ")";
    add(called, "auto &" + name("promise"),
        Helper::Awaiting + "([&]() -> decltype(auto) { return " + name("promise") + "." +
            called.str() + "(" + defaults[0] + "); }" +
            lambda("auto &&" + awaiter, Helper::AwaiterOf + (areFree ? "<false>(" : "(") +
                                            forwarded + ", " + Helper::FindCoAwait + ")") +
            lambda("auto &" + awaiter, awaiter + ".await_ready(" + defaults[1] + ")") +
            lambda("auto &" + awaiter + ", auto " + name("handle"),
                   awaiter + ".await_suspend(" + Helper::Move + "(" + name("handle") + ")" +
                       defaults[2] + ")") +
            lambda("auto &" + awaiter, awaiter + ".await_resume(" + defaults[3] + ")") + ")");
  }

  /// The runtime keeps the awaitable and the awaiter, and nothing else.
  void checkTemporaries(const Calls &first, const Calls &operators) const {
    for (const Use &call : llvm::concat<const Use>(first, operators)) {
      const Invocation invocation = *invocationOf(call.core);
      const auto isKept = [&](unsigned position) {
        return context_.judge.accepts(
            [&](Evidence &read) { return diesUnseen(invocation, position, read); });
      };
      if (!llvm::all_of(invocation.byAddress(), isKept) ||
          llvm::any_of(defaultArgumentsOf(call.core), [this](const Expr *argument) {
            return askedBy(argument) == Asked::Nothing && hasTemporary(argument, context_);
          }))
        return context_.refuse(where_,
                               "'" + invocation.callee->getQualifiedNameAsString() +
                                   "' takes an argument that would have to outlive the first or "
                                   "the last suspension",
                               "keep that object in the promise or in the awaiter", call.instance);
    }
  }

  Context &context_;
  const TokenRange where_;
  llvm::StringMap<std::string> names_;
  std::vector<Code> lambdas_;
};

} // namespace

void writeEdges(Context &context, Machine &machine) {
  EdgeWriter writer(context, machine);
  const std::vector<Code> lambdas = writer.write();
  if (lambdas.empty())
    return;
  const std::string name = context.freshName("calls");
  Code code = Code::note("The runtime makes these calls as they are written here.") + "auto " +
              name + " = " + Helper::Calls + "{" + Code::newLine() + Code::indent();
  for (const Code &lambda : lambdas)
    code += lambda + "," + Code::newLine();
  machine.preamble.push_back(code + Code::dedent() + "};");
  machine.base = Helper::WithCalls + "<" + machine.base + ", decltype(" + name +
                 (writer.allocates ? "), true>" : ")>");
}

} // namespace decoro
