//===- Lower.cpp - From coroutines to machines ----------------------------===//

#include "lower/Lower.h"

#include "lower/Attributes.h"
#include "lower/Edges.h"
#include "lower/Inlinable.h"
#include "lower/Locations.h"
#include "lower/Lowering.h"
#include "lower/Meanings.h"
#include "lower/Refusals.h"
#include "lower/Statics.h"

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
  machine.body = context.coroutine.body;
  machine.variesByUnit =
      function.isDependentContext() || (function.isInlined() && function.isExternallyVisible());
  machine.takesPragmas = !isInDefault(function);

  Machine::Names &names = machine.names;
  names.runtime = context.runtime("");
  names.standard = context.standard("");
  const std::string stem = isLambda                   ? "lambda"
                           : function.getIdentifier() ? function.getName().rtrim('_').str()
                                                      : "operator";
  names.frameType = context.freshName(stem + "_frame");
  names.frame = names.root = context.freshName("f");
  names.visit = context.freshName("visit");
  names.resume = context.freshName("resume");
  names.next = context.freshName("next");
  names.resumeLabel = context.freshPrefix("resume_");
  names.waypointLabel = context.freshPrefix("waypoint_");
}

} // namespace

void Lowering::run() {
  signature();
  const Stmt &body = writtenBody(*context_.coroutine.pattern);
  builder_.origin = machine_.body.begin;
  if (const auto *attempt = dyn_cast<CXXTryStmt>(&body))
    tryStatement(*attempt);
  else
    statementsOf(&body, machine_.body.begin);
  const auto *block = dyn_cast<CompoundStmt>(&body);
  builder_.origin = machine_.body.end - 1;
  if (!block || !isa_and_present<CoreturnStmt>(block->body_back()))
    builder_.add(Kind::Build, "return " + context_.runtime("flowed_off;"),
                 "Flowing off the end is `co_return;` ([stmt.return.coroutine]).");
  standInForLocals();
  builder_.finish();
}

std::vector<Machine> lower(ArrayRef<Coroutine> coroutines, Sema &sema, const Source &source,
                           const Options &options) {
  std::vector<Machine> machines;
  // The contexts of the coroutines that enclose the current one.
  std::deque<Context> open;
  std::deque<Coroutine> adjusted;
  const std::vector<TokenRange> packed = findPackedRanges(source);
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
    Context &context =
        open.emplace_back(sema, source, options, coroutine, open.empty() ? nullptr : &open.back());
    if (coroutine.depth >= coroutineNestingLimit) {
      context.refuse({coroutine.body.begin, coroutine.body.begin + 1},
                     "coroutines are nested more than " + std::to_string(coroutineNestingLimit) +
                         " deep",
                     "move the inner ones into functions");
      break;
    }
    Machine &machine = machines.emplace_back();
    nameThings(context, machine);
    machine.inlinable = inlinableAs(coroutine, source);
    refuseUnsupported(context);
    Lowering(context, machine).run();
    writeEdges(context, machine);
    preserveMeanings(context, machine);
    preserveLocations(context);
    machine.preamble.insert(machine.preamble.begin(), context.locations.begin(),
                            context.locations.end());
    hoistStatics(context, machine);
    carryAttributes(context, machine);
    undoPacking(packed, context, machine);
    machine.edits = std::move(context.edits);
    llvm::append_range(machine.edits, context.judge.heldHeaders());
  }
  return machines;
}

} // namespace decoro
