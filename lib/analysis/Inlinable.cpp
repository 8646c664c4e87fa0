//===- Inlinable.cpp - Which bodies may be inlined -----------------------===//
//
// Small generators. One that may resume another coroutine is a relay, and any other a leaf. An
// unused one is left out, or the guard in resume() would make the compiler emit it.
//
//===----------------------------------------------------------------------===//

#include "analysis/Inlinable.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

#include "llvm/Support/Regex.h"

using namespace clang;

namespace decoro {
namespace {

constexpr TokenIndex mostTokens = 128;
constexpr std::size_t mostFunctions = 128;

using Functions = llvm::SetVector<const FunctionDecl *>;

void addCallees(const Stmt *body, Functions &callees) {
  SmallVector<const Stmt *> pending{body};
  while (!pending.empty()) {
    const Stmt *statement = pending.pop_back_val();
    if (!statement)
      continue;
    if (const auto *call = dyn_cast<CallExpr>(statement); call && call->getDirectCallee())
      callees.insert(call->getDirectCallee());
    llvm::append_range(pending, statement->children());
  }
}

bool isResume(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->getParent()->getName() == "coroutine_handle" &&
         (method->getOverloadedOperator() == OO_Call || method->getNameAsString() == "resume");
}

bool isLeaf(const FunctionDecl &instance) {
  Functions reached;
  addCallees(&writtenBody(instance), reached);
  for (std::size_t i = 0; i != reached.size(); ++i) {
    if (i == mostFunctions || isResume(*reached[i]))
      return false;
    addCallees(reached[i]->getBody(), reached);
  }
  return true;
}

} // namespace

Inlinable inlinableAs(const Coroutine &coroutine, const Source &source) {
  const TokenRange body = coroutine.body;
  const auto isYield = [&](TokenIndex token) { return source.kind(token) == tok::kw_co_yield; };
  if (body.end - body.begin > mostTokens || llvm::none_of(llvm::seq(body.begin, body.end), isYield))
    return Inlinable::No;
  Inlinable kind = Inlinable::No;
  for (const FunctionDecl *instance : coroutine.instances)
    if (instance->isUsed() && kind != Inlinable::AsLeaf)
      kind = isLeaf(*instance) ? Inlinable::AsLeaf : Inlinable::AsRelay;
  return kind;
}

bool mayHaveOptionPragmas(const SourceManager &sources) {
  for (unsigned i = 0; i != sources.local_sloc_entry_size(); ++i) {
    const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
    if (!entry.isFile() || SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      continue;
    const StringRef text = entry.getFile().getContentCache().getBufferDataIfLoaded().value_or("");
    static const llvm::Regex pragma(
        "GCC[[:space:]]+(target|optimize)|clang[[:space:]]+(attribute|optimize)");
    if (text.contains_insensitive("pragma") && pragma.match(text))
      return true;
  }
  return false;
}

bool bearsInlining(const Stmt *body) {
  // Each child of a suspension leads to its operand. A lambda's body is a function of its own.
  if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(body))
    return bearsInlining(suspension->getOperand());
  if (const auto *lambda = dyn_cast<LambdaExpr>(body))
    return llvm::all_of(lambda->capture_inits(),
                        [](const Expr *init) { return !init || bearsInlining(init); });
  const auto *call = dyn_cast<CallExpr>(body);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return !isa<AddrLabelExpr, IndirectGotoStmt, AsmStmt>(body) &&
         !(callee && callee->getIdentifier() &&
           (callee->hasAttr<ReturnsTwiceAttr>() || callee->getName().contains("jmp"))) &&
         llvm::all_of(body->children(),
                      [](const Stmt *child) { return !child || bearsInlining(child); });
}

} // namespace decoro
