//===- Lower.cpp - From coroutines to machines ----------------------------===//

#include "lower/Lower.h"

#include "analysis/Flow.h"
#include "analysis/Inlinable.h"
#include "analysis/Refusals.h"
#include "lower/Lowering.h"
#include "lower/Publicity.h"
#include "lower/Signature.h"
#include "lower/preserve/Attributes.h"
#include "lower/preserve/CopiedText.h"
#include "lower/preserve/Edges.h"
#include "lower/preserve/Locations.h"
#include "lower/preserve/Statics.h"

#include "clang/AST/ASTLambda.h"
#include "llvm/Support/Path.h"

#include <deque>

using namespace clang;

namespace decoro {
namespace {

/// The most that lambda coroutines may nest.
constexpr unsigned coroutineNestingLimit = 64;

bool isInDefault(const FunctionDecl &function) {
  for (const DeclContext *scope = &function; scope; scope = scope->getParent())
    if (const auto *closure = dyn_cast<CXXRecordDecl>(scope);
        closure && closure->isLambda() &&
        isa_and_present<FieldDecl, ParmVarDecl>(closure->getLambdaContextDecl()))
      return true;
  return false;
}

void nameThings(Context &context, Machine &machine) {
  const FunctionDecl &function = *context.coroutine.pattern;
  const bool isLambda = isLambdaCallOperator(&function);
  machine.title = titleOf(function);
  machine.origin = context.indexOf(function.getLocation());
  const PresumedLoc place = context.source.place(machine.origin);
  machine.file = llvm::sys::path::filename(place.getFilename());
  machine.line = place.getLine();
  const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  machine.begin = isLambda ? machine.origin
                           : context.indexOf(generic && generic->getBeginLoc().isValid()
                                                 ? generic->getBeginLoc()
                                                 : function.getOuterLocStart());
  machine.body = context.coroutine.body;
  machine.variesByUnit =
      function.isDependentContext() || (function.isInlined() && function.isExternallyVisible());
  machine.takesPragmas = !isInDefault(function);

  Machine::Names &names = machine.names;
  names.hidesRuntime = context.speller.isShadowed(runtimeNamespace);
  names.hidesStandard = context.speller.isShadowed("std");
  const std::string stem = isLambda                   ? "lambda"
                           : function.getIdentifier() ? function.getName().rtrim('_').str()
                                                      : "operator";
  names.frameType = context.firstFree({stem + "_frame"});
  names.frame = context.firstFree({"f", "frame", "inner", "own", "mine"}, /*reachesInside=*/true);
  names.visit = context.firstFree({"visit", "call"});
  names.resume = context.firstFree({"resume", "body"});
  names.next = context.firstFree({"next", "reached"});
  names.tryGuard = context.firstFree({"guard", "try_guard"});
  names.resumeLabel = context.freshPrefix("resume_");
  names.tryLabel = context.freshPrefix("try_");
  names.branchLabel = context.freshPrefix("if_constexpr_");
  names.packLabel = context.freshPrefix("pack_");
  names.declarationLabel = context.freshPrefix("declare_");
}

} // namespace

std::vector<Machine> lower(ArrayRef<Coroutine> coroutines, Sema &sema, const Source &source,
                           const Options &options) {
  std::vector<Machine> machines;
  machines.reserve(coroutines.size()); // Each context refers to its own.
  // The contexts of the coroutines that enclose the current one.
  std::deque<Context> open;
  std::deque<Coroutine> adjusted;
  const std::vector<TokenRange> packed = findPackedRanges(source);
  const Callees callees(coroutines, sema, options);
  const bool hasOptionPragmas =
      !coroutines.empty() && mayHaveOptionPragmas(sema.getSourceManager());
  for (const Coroutine &found : coroutines) {
    const CrashNote note(*found.pattern);
    while (open.size() > found.depth) {
      open.pop_back();
      adjusted.pop_back();
    }
    Coroutine &coroutine = adjusted.emplace_back(found);
    // A header's templates must work for instantiations that are yet to come.
    if (options.header && coroutine.pattern->isDependentContext())
      coroutine.instances.clear();
    Machine &machine = machines.emplace_back();
    Context &context = open.emplace_back(sema, source, options, coroutine,
                                         open.empty() ? nullptr : &open.back(), callees, machine);
    if (coroutine.depth >= coroutineNestingLimit) {
      context.refuse({coroutine.body.begin, coroutine.body.begin + 1},
                     "coroutines are nested more than " + std::to_string(coroutineNestingLimit) +
                         " deep",
                     "move the inner ones into functions");
      break;
    }
    nameThings(context, machine);
    machine.inlinable = inlinableAs(coroutine, source);
    refuseUnsupported(context);
    Lowering lowering(context, machine);
    lowerSignature(context, lowering.builder);
    lowering.statements.body();
    standInForLocals(context);
    lowering.builder.finish();
    machine.jumps = context.facts.jumps();
    machine.graph = traceFlow(coroutine, machine.states, source);
    writeEdges(context, machine);
    adaptCopiedText(context, machine);
    preserveLocations(context);
    machine.preamble.insert(machine.preamble.begin(), context.locations.begin(),
                            context.locations.end());
    hoistStatics(context, machine);
    carryAttributes(context, machine);
    undoPacking(packed, context, machine);
    machine.publicity.tokens = machine.body.end - machine.body.begin;
    machine.publicity.canInline =
        !hasOptionPragmas && machine.attributes.empty() && !machine.staysApart &&
        !coroutine.pattern->hasAttr<NoInlineAttr>() && machine.takesPragmas &&
        bearsInlining(&writtenBody(*coroutine.pattern)) && context.hasSmallStack();
    machine.edits = std::move(context.edits);
    llvm::append_range(machine.edits, context.judge.heldHeaders());
  }
  if (machines.size() == coroutines.size())
    findUsers(machines, callees, sema, source);
  return machines;
}

} // namespace decoro
