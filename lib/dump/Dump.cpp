//===- Dump.cpp - What one analysis says of each coroutine ----------------===//

#include "dump/Dump.h"

#include "dump/Machines.h"
#include "dump/Questions.h"

#include <cassert>
#include <deque>

using namespace clang;

namespace decoro {
namespace {

/// Puts a question to each written operand and each variable of one coroutine.
class Asker {
public:
  Asker(const Question &question, Site &site) : question_(question), site_(site) {}

  std::vector<Answer> run() {
    if (question_.ofBody)
      answers_ = question_.ofBody(site_);
    for (const ParmVarDecl *parameter : site_.coroutine.pattern->parameters())
      ask(*parameter);
    ask(&writtenBody(*site_.coroutine.pattern));
    std::erase_if(answers_, [](const Answer &answer) { return answer.text.empty(); });
    llvm::stable_sort(answers_, [](const Answer &a, const Answer &b) {
      return std::pair(a.where.begin, b.where.end) < std::pair(b.where.begin, a.where.end);
    });
    return std::move(answers_);
  }

private:
  void ask(const VarDecl &variable) {
    if (!question_.ofVariable || !variable.getIdentifier() || !site_.variables.has(variable))
      return;
    const TokenIndex name = site_.indexOf(variable.getLocation());
    answers_.push_back({{name, name + 1}, question_.ofVariable(variable, site_)});
  }

  void ask(const Operand &operand, const Expr *parent) {
    if (!operand.core || writtenRange(operand.core).isInvalid())
      return;
    if (question_.ofOperand)
      answers_.push_back(
          {site_.rangeOf(operand.core), question_.ofOperand(operand, parent, site_)});
    if (const auto *block = dyn_cast<StmtExpr>(operand.core))
      ask(block->getSubStmt());
    for (const Operand &inner : site_.syntax.operandsOf(operand.core))
      ask(inner, operand.core);
  }

  void ask(const Stmt *statement) {
    if (!statement)
      return;
    if (const auto *expr = dyn_cast<Expr>(statement))
      return ask(operandAt(expr), nullptr);
    if (const auto *result = dyn_cast<CoreturnStmt>(statement))
      return ask(operandOf(*result), nullptr);
    if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
      ask(loop->getInit());
      ask(*loop->getLoopVariable());
      ask(loop->getRangeInit());
      return ask(loop->getBody());
    }
    if (const auto *declaration = dyn_cast<DeclStmt>(statement))
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          ask(*variable);
    for (const Stmt *child : statement->children())
      ask(child);
  }

  const Question &question_;
  Site &site_;
  std::vector<Answer> answers_;
};

} // namespace

std::vector<StringRef> dumpNames() {
  std::vector<StringRef> names;
  for (const Question &question : questions())
    names.push_back(question.name);
  names.push_back(machineDump);
  return names;
}

std::vector<Dump> dump(StringRef name, Sema &sema, const Source &source, const Options &options) {
  const Question *question =
      llvm::find_if(questions(), [name](const Question &each) { return each.name == name; });
  assert(question != questions().end() && "the caller checks the name");
  std::vector<Coroutine> coroutines = findCoroutines(sema.getASTContext(), source, options);
  std::deque<Site> sites;
  std::vector<Dump> dumps;
  for (Coroutine &coroutine : coroutines) {
    // As in the lowering, a header's templates are judged without their instantiations.
    if (options.header && coroutine.pattern->isDependentContext())
      coroutine.instances.clear();
    Site &site = sites.emplace_back(sema, source, options, coroutine,
                                    coroutine.parent ? &sites[*coroutine.parent] : nullptr);
    dumps.push_back({titleOf(*coroutine.pattern), Asker(*question, site).run()});
  }
  return dumps;
}

std::string printDump(StringRef name, Sema &sema, const Source &source, const Options &options) {
  if (name == machineDump)
    return printMachines(sema, source, options);
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Dump &each : dump(name, sema, source, options)) {
    out << each.title << '\n';
    for (const Answer &answer : each.answers) {
      const PresumedLoc place = source.place(answer.where.begin);
      out << "  " << place.getLine() << ':' << place.getColumn() << " `"
          << source.text(answer.where) << "`: " << answer.text << '\n';
    }
  }
  return text;
}

} // namespace decoro
