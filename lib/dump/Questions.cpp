//===- Questions.cpp - How each analysis is asked, for its dump -----------===//
//
// An answer lists what holds, or is "-" if nothing does. In a template, " | " parts the instances.
//
//===----------------------------------------------------------------------===//

#include "dump/Questions.h"

#include "analysis/Escapes.h"
#include "analysis/Flow.h"
#include "analysis/Handles.h"
#include "analysis/Moves.h"
#include "analysis/Needs.h"
#include "analysis/Places.h"
#include "analysis/Sinks.h"
#include "emit/Vocabulary.h"
#include "spell/CommonType.h"
#include "spell/Lists.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace decoro {
namespace {

using Words = std::vector<std::string>;

std::string listed(const Words &words) { return words.empty() ? "-" : llvm::join(words, ", "); }

Words whichHold(std::initializer_list<std::pair<bool, const char *>> claims) {
  Words words;
  for (const auto &[holds, word] : claims)
    if (holds)
      words.emplace_back(word);
  return words;
}

template <class Versions, class Ask> std::string forEach(const Versions &versions, Ask ask) {
  return llvm::join(llvm::map_range(versions, ask), " | ");
}

std::string quoted(const Expr *core, Site &site) {
  return "`" + site.source.text(site.rangeOf(core)) + "`";
}

std::string nameOf(QualType type, Site &site) {
  return type.getCanonicalType().getAsString(site.ast.getPrintingPolicy());
}

std::string syntax(const Operand &operand, const Expr * /*parent*/, Site &site) {
  Words operands;
  for (const Operand &inner : site.syntax.operandsOf(operand.core))
    operands.push_back(quoted(inner.core, site));
  return listed(operands);
}

std::string facts(const Operand &operand, const Expr * /*parent*/, Site &site) {
  const ArrayRef<Use> uses = site.facts.usesOf(operand.core);
  const std::string types = forEach(uses, [&](const Use &use) {
    const std::string own = nameOf(categoryOf(*use.core, site.ast), site);
    const std::string taken = nameOf(categoryOf(*use.outer(), site.ast), site);
    return own == taken ? own : own + " as " + taken;
  });
  const TokenRange range = site.rangeOf(operand.core);
  Words words = whichHold(
      {{site.facts.suspensionsIn(range) != 0, "suspends"}, {site.facts.jumpsIn(range), "jumps"}});
  words.insert(words.begin(), uses.empty() ? "no instance" : types);
  return listed(words);
}

std::string describe(const Intermediate &made, Site &site) {
  constexpr const char *verbs[] = {"keep", "convert to", "follow -> to", "point with"};
  const char *life = made.extended ? " extended " : made.temporary ? " temporary " : " ";
  return verbs[static_cast<int>(made.kind)] + (life + nameOf(made.type, site));
}

std::string plan(const Operand &operand, const Expr * /*parent*/, Site &site) {
  return forEach(site.facts.usesOf(operand.core), [&](const Use &use) {
    const Plan plan = planFor(use, site.ast, Wanted::Value);
    Words steps;
    if (plan.core)
      steps.push_back(describe(*plan.core, site));
    for (const Intermediate &made : plan.later)
      steps.push_back(describe(made, site));
    if (!plan.object.isNull())
      steps.push_back("initialises " + nameOf(plan.object, site));
    return listed(steps);
  });
}

std::string variables(const VarDecl &decl, Site &site) {
  const Variable &variable = site.variables.of(decl);
  return listed(whichHold({{isa<ParmVarDecl>(decl), "parameter"},
                           {variable.crosses, "crosses"},
                           {variable.constant, "constant"},
                           {variable.spills, "spills"},
                           {!variable.sources.empty(), "recomputed"}}));
}

std::string escapes(const VarDecl &decl, Site &site) {
  const Coroutine &coroutine = site.coroutine;
  const Escapes found = findEscapes(coroutine.instances.empty() ? ArrayRef(coroutine.pattern)
                                                                : ArrayRef(coroutine.instances),
                                    site.variables.certainty);
  const SourceLocation place = decl.getLocation();
  return listed(whichHold({{found.escaped.contains(place), "escapes"},
                           {found.pointedTo.contains(place), "pointed to"},
                           {found.written.contains(place), "written"}}));
}

std::string places(const Operand &operand, const Expr * /*parent*/, Site &site) {
  return listed(whichHold({{isName(operand.core), "name"},
                           {isPlace(operand.core, site), "place"},
                           {isPackedMember(operand.core), "packed"}}));
}

std::string moves(const VarDecl &decl, Site &site) {
  return forEach(site.facts.versionsOf(decl), [](const VarDecl *version) {
    const QualType type = version->getType();
    Evidence read;
    return listed(whichHold({{isPassedByAddress(type), "by address"},
                             {isPlainValue(type, read), "plain"},
                             {isSpentByMove(type, read), "spent by a move"},
                             {isMoveUnobservable(type, read), "moves unseen"}}));
  });
}

std::string handles(const VarDecl &decl, Site &site) {
  return forEach(site.facts.versionsOf(decl), [](const VarDecl *version) {
    const CXXRecordDecl *record = version->getType()->getAsCXXRecordDecl();
    Evidence read;
    return listed(whichHold({{record && isHandle(*record, read), "handle"},
                             {record && ignoresOwnAddress(*record, read), "ignores its address"}}));
  });
}

std::string sinks(const Operand &operand, const Expr *parent, Site &site) {
  Words fates;
  for (const Use &call : parent ? site.facts.usesOf(parent) : ArrayRef<Use>())
    for (const Invocation &invocation : invocationsOf(call.core))
      for (const unsigned position : invocation.byAddress())
        if (llvm::any_of(site.facts.usesOf(patternOf(operand.core)), [&](const Use &use) {
              return use.outer() == invocation.arguments[position];
            })) {
          Evidence read;
          fates.push_back(
              listed(whichHold({{diesUnseen(invocation, position, read), "dies unseen"},
                                {isOnlyCopied(invocation, position, read), "only copied"}})));
        }
  return llvm::join(fates, " | ");
}

std::string certaintyOfOperand(const Operand &operand, const Expr * /*parent*/, Site &site) {
  return forEach(site.facts.usesOf(operand.core), [&](const Use &use) {
    return listed(whichHold({{site.variables.certainty.ofExpression(use.core), "certain"}}));
  });
}

std::string certaintyOfVariable(const VarDecl &decl, Site &site) {
  return forEach(site.facts.versionsOf(decl), [&](const VarDecl *version) {
    return listed(whichHold({{site.variables.certainty.ofType(version->getType()), "certain"}}));
  });
}

/// The turns are those of an expression after which no step follows.
std::string needs(const Operand &operand, const Expr *parent, Site &site) {
  Needs needs(site, [&site](const Use &list) {
    return site.speller.spell(list.core->getType()) && membersOf(list, {}, site);
  });
  const Temporaries made = needs.of(operand, parent);
  Words words =
      whichHold({{made.any, "temporaries"},
                 {made.extended, "extended"},
                 {needs.isBuiltInSlot(operand.core, /*split=*/false), "built in a slot"}});
  for (const Turn &turn : needs.turnsOf(operand.core, /*split=*/false))
    words.push_back((turn.pins ? "pin " : "run ") + quoted(turn.operand.core, site) +
                    (turn.crosses ? " across" : ""));
  return listed(words);
}

void addStates(const Stmt *statement, Site &site, std::vector<State> &states) {
  if (!statement)
    return;
  const auto add = [&states](TokenRange range) {
    states.push_back({static_cast<unsigned>(states.size()) + 1, range});
  };
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
    addStates(loop->getInit(), site, states);
    addStates(loop->getRangeInit(), site, states);
    if (loop->getCoawaitLoc().isValid())
      add(site.syntax.rangeOfAwait(*loop, /*isBegin=*/true));
    addStates(loop->getBody(), site, states);
    if (loop->getCoawaitLoc().isValid())
      add(site.syntax.rangeOfAwait(*loop, /*isBegin=*/false));
  } else if (const auto *result = dyn_cast<CoreturnStmt>(statement)) {
    addStates(operandOf(*result).core, site, states);
  } else if (const auto *expr = dyn_cast<Expr>(statement); expr && !isa<StmtExpr>(expr)) {
    const Expr *core = operandAt(expr).core;
    if (const auto *block = dyn_cast<StmtExpr>(core))
      addStates(block, site, states);
    for (const Operand &inner : site.syntax.operandsOf(core))
      addStates(inner.core, site, states);
    if (isSuspension(core))
      add(site.rangeOf(core));
  } else {
    for (const Stmt *child : statement->children())
      addStates(child, site, states);
  }
}

/// Each written suspension is a state, and the body's first token stands for the initial one.
std::vector<Answer> flow(Site &site) {
  std::vector<State> states;
  addStates(&writtenBody(*site.coroutine.pattern), site, states);
  const Graph graph = traceFlow(site.coroutine, states, site.source);
  states.push_back({0, {site.coroutine.body.begin, site.coroutine.body.begin + 1}});
  std::vector<Answer> answers;
  for (const State &state : states) {
    Words next;
    for (const Graph::Point point : graph.successorsOf(state.label))
      next.push_back(point == graph.final ? "end" : std::to_string(point));
    answers.push_back({state.expression, std::to_string(state.label) + " -> " + listed(next)});
  }
  return answers;
}

std::string textOf(const Code &code, Site &site) {
  std::string text;
  const Code flat = site.flattened(code);
  for (const Code::Piece &piece : flat.pieces())
    text += termIn(piece) ? spellingOf(static_cast<Helper>(piece.term.index)).str() : piece.text;
  return text;
}

/// How the variable's type is written before the body, or failing that inside it.
std::string types(const VarDecl &decl, Site &site) {
  SmallVector<TypeIn> all;
  for (const VarDecl *version : site.facts.versionsOf(decl))
    all.push_back({version->getType(), cast<FunctionDecl>(version->getDeclContext())});
  const auto isSame = [&](const TypeIn &each) {
    return site.ast.hasSameType(each.type, all[0].type);
  };
  if (const auto early = !all.empty() && llvm::all_of(all, isSame) ? site.speller.spell(all[0].type)
                                                                   : std::nullopt)
    return textOf(*early, site);
  const std::optional<Code> inside = spellAtAnyCost(all, site);
  return inside ? "inside: " + textOf(*inside, site) : "-";
}

} // namespace

ArrayRef<Question> questions() {
  static const Question all[] = {
      {.name = "syntax", .ofOperand = syntax},
      {.name = "facts", .ofOperand = facts},
      {.name = "plan", .ofOperand = plan},
      {.name = "variables", .ofVariable = variables},
      {.name = "escapes", .ofVariable = escapes},
      {.name = "places", .ofOperand = places},
      {.name = "moves", .ofVariable = moves},
      {.name = "handles", .ofVariable = handles},
      {.name = "sinks", .ofOperand = sinks},
      {.name = "certainty", .ofOperand = certaintyOfOperand, .ofVariable = certaintyOfVariable},
      {.name = "needs", .ofOperand = needs},
      {.name = "flow", .ofBody = flow},
      {.name = "types", .ofVariable = types},
  };
  return all;
}

} // namespace decoro
