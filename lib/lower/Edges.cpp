//===- Edges.cpp - The calls that surround the body -----------------------===//

#include "lower/Edges.h"

#include "lower/Locations.h"
#include "lower/Respeller.h"
#include "lower/Sinks.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace decoro {
namespace {

/// The outermost call in what Sema built that `isWanted` accepts.
const Expr *find(const Stmt *part, llvm::function_ref<bool(const Expr *)> isWanted) {
  if (const auto *expr = dyn_cast_if_present<Expr>(part); expr && isWanted(expr))
    return expr;
  if (part)
    for (const Stmt *child : part->children())
      if (const Expr *found = find(child, isWanted))
        return found;
  return nullptr;
}

const Expr *callNamed(StringRef name, const Stmt *part) {
  return find(part, [name](const Expr *expr) {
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

  std::vector<std::string> write() {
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

  std::string defaultsOf(const Calls &calls, StringRef before = "") {
    std::string text = writeLocations(calls, where_, before, context_);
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

  void add(StringRef tag, const std::string &parameters, const std::string &result,
           StringRef type = "decltype(auto)") {
    lambdas_.push_back("[](" + context_.runtime("call::") + tag.str() + ", " + parameters +
                       ") -> " + type.str() + " { return " + result + "; }");
  }

  /// The parameters and the arguments for a call that is offered the coroutine's own.
  std::pair<std::string, std::string> offer(const Calls &calls, std::size_t skipped) {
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
    if (const std::string more = defaultsOf(calls); !more.empty()) {
      const auto [parameters, arguments] = offer(calls, 1);
      add("allocate", "auto *" + name("promise") + ", auto " + name("size") + parameters,
          context_.runtime("plain<decltype(*") + name("promise") + ")>::operator new(" +
              name("size") + ", " + arguments + more + ")");
    }
  }

  void construction() {
    const Calls calls = callsOf([](const CoroutineBodyStmt &body) {
      return find(body.getPromiseDecl()->getInit(), llvm::IsaPred<CXXConstructExpr>);
    });
    if (const std::string more = defaultsOf(calls); !more.empty()) {
      const auto [parameters, arguments] = offer(calls, 0);
      add("construct", "auto &" + name("promise") + parameters,
          "::new (" + name("promise") + ".storage()) " + context_.runtime("declared<decltype(") +
              name("promise") + ")>(" + arguments + more + ")",
          "void *");
    }
  }

  void member(StringRef called,
              llvm::function_ref<const Stmt *(const CoroutineBodyStmt &)> partOf) {
    const Calls calls =
        callsOf([&](const CoroutineBodyStmt &body) { return callNamed(called, partOf(body)); });
    if (const std::string more = defaultsOf(calls); !more.empty())
      add(called, "auto &" + name("promise"),
          name("promise") + "." + called.str() + "(" + more + ")");
  }

  void suspension(StringRef called, Stmt *(CoroutineBodyStmt::*part)() const) {
    const auto stage = [&](llvm::function_ref<const Expr *(const Expr *)> locate) {
      return callsOf([&](const CoroutineBodyStmt &body) {
        return locate(find((body.*part)(), llvm::IsaPred<CoroutineSuspendExpr>));
      });
    };
    const auto awaiterCalls = [&](StringRef member) {
      return stage([member](const Expr *await) { return awaiterCallOf(await, member); });
    };
    const Calls first = stage([called](const Expr *await) {
      return callNamed(called, cast<CoroutineSuspendExpr>(await)->getCommonExpr());
    });
    const Calls operators =
        stage([](const Expr *await) { return partsOf(await).operatorCall.core; });
    const auto isFree = [](const Use &call) {
      return !isa<CXXMethodDecl>(cast<CallExpr>(call.core)->getCalleeDecl());
    };
    const std::string defaults[] = {defaultsOf(first), defaultsOf(awaiterCalls("await_ready")),
                                    defaultsOf(awaiterCalls("await_suspend"), ", "),
                                    defaultsOf(awaiterCalls("await_resume"))};
    checkTemporaries(first, operators);
    if (llvm::all_of(defaults, std::mem_fn(&std::string::empty)) &&
        llvm::none_of(operators, isFree))
      return;
    const bool areFree =
        operators.size() == context_.coroutine.instances.size() && llvm::all_of(operators, isFree);
    const auto lambda = [](const std::string &parameters, const std::string &result) {
      return ", [](" + parameters + ") -> decltype(auto) { return " + result + "; }";
    };
    const std::string &awaiter = name("awaiter");
    const std::string forwarded = "static_cast<decltype(" + awaiter + ")>(" + awaiter + ")";
    add(called, "auto &" + name("promise"),
        context_.runtime("awaiting([&]() -> decltype(auto) { return ") + name("promise") + "." +
            called.str() + "(" + defaults[0] + "); }" +
            lambda("auto &&" + awaiter,
                   context_.runtime(areFree ? "awaiter_of<false>(" : "awaiter_of(") + forwarded +
                       ", DECORO_FIND_CO_AWAIT)") +
            lambda("auto &" + awaiter, awaiter + ".await_ready(" + defaults[1] + ")") +
            lambda("auto &" + awaiter + ", auto " + name("handle"),
                   awaiter + ".await_suspend(" + context_.runtime("move(") + name("handle") + ")" +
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
  std::vector<std::string> lambdas_;
};

} // namespace

void writeEdges(Context &context, Machine &machine) {
  EdgeWriter writer(context, machine);
  const std::vector<std::string> lambdas = writer.write();
  if (lambdas.empty())
    return;
  const std::string name = context.freshName("calls");
  Code code = Code::note("The runtime makes these calls as they are written here.") + "auto " +
              name + " = " + context.runtime("calls{") + Code::newLine() + Code::indent();
  for (const std::string &lambda : lambdas)
    code += lambda + "," + Code::newLine();
  machine.preamble.push_back(code + Code::dedent() + "};");
  machine.base = context.runtime("with_calls<") + machine.base + ", decltype(" + name +
                 (writer.allocates ? "), true>" : ")>");
}

} // namespace decoro
