//===- Packs.cpp - Pack expansions ----------------------------------------===//
//
// A pattern that has steps is lowered once, into a machine of its own, in which each pack is
// replaced by its element at `index`. <decoro/parts.h> runs one such machine for each element. The
// residual gets the results back as a pack:
//
//   before:  f(co_await tasks...)
//   after:   parts->apply([&](auto &...kept) { return f(kept.get()...); })
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"

using namespace clang;

namespace decoro {
namespace {

SmallVector<UnexpandedParameterPack> packsIn(const Expr &pattern, Sema &sema) {
  SmallVector<UnexpandedParameterPack> packs;
  sema.collectUnexpandedParameterPacks(const_cast<Expr *>(&pattern), packs);
  return packs;
}

} // namespace

Code Lowering::lengthOf(const Expr &pattern) const {
  const TokenIndex name = context_.indexOf(packsIn(pattern, context_.sema).front().second);
  return "sizeof...(" + context_.source.spelling(name) + ")";
}

void Lowering::selectElements(const Expr &pattern, const std::string &index, Machine &part) {
  llvm::DenseMap<const NamedDecl *, std::string> elements;
  llvm::DenseSet<TokenIndex> seen;
  for (const auto &[pack, location] : packsIn(pattern, context_.sema)) {
    const TokenIndex token = context_.indexOf(location);
    if (!seen.insert(token).second)
      continue;
    const auto *decl = dyn_cast<NamedDecl *>(pack);
    const std::string at = "<decltype(" + index + ")";
    TokenRange range{token, token + 1};
    if (context_.source.kind(token - 2) == tok::kw_decltype &&
        context_.source.kind(token + 1) == tok::r_paren) {
      range = {token - 2, token + 2};
      decl = nullptr;
    }
    // A name of its own lets a lambda capture the element, and not the whole pack.
    const auto nameElement = [&](const NamedDecl &pack) {
      std::string &name = elements[&pack];
      if (name.empty()) {
        name = context_.freshName(pack.getName().str() + "_element");
        part.bindings.push_back(Code::note("This machine's element of the pack.") + "auto &" +
                                name + " = " + context_.runtime("nth") + at + ">(" +
                                pack.getName().str() + "...);");
      }
      return name;
    };
    if (!decl || isa<TypeDecl>(decl))
      context_.edits.push_back({range, context_.runtime("nth_type") + at + ", " + range + "...>"});
    else if (isa<NonTypeTemplateParmDecl>(decl))
      context_.edits.push_back({range, context_.runtime("nth_value") + at + ", " + range + "...>"});
    else if (isa<VarDecl>(decl))
      context_.edits.push_back({range, nameElement(*decl)});
    else
      context_.refuse(range, "this kind of pack cannot be expanded round a suspension",
                      "move the pattern into a coroutine of its own");
  }
}

Value Lowering::lateResult(const Value &value, TokenRange origin, const Purpose &purpose) {
  if (!value.slot.empty() && builder_.slot(builder_.slotAt(value.slot)).home == Slot::Home::Late)
    return value;
  return store(value, Storage(), origin, purpose);
}

std::string Lowering::runParts(const Expr &pattern, Element element, const Chain *chain) {
  const TokenRange range = context_.rangeOf(&pattern);
  Part part{context_.numberedName("each"), {}, std::make_shared<Machine>()};
  const std::string index = context_.freshName("index");
  part.parameters = "auto " + index + (chain ? ", auto &..." + chain->waiting : "");
  const bool evaluatesPattern = !chain || chain->evaluatesPattern;
  if (evaluatesPattern)
    selectElements(pattern, index, *part.machine);

  Machine &machine = *part.machine;
  machine.origin = range.begin;
  machine.body = range;
  machine.names = machine_.names;
  machine.names.frameType = context_.freshName("element_frame");
  machine.names.frame = context_.freshName("element");
  machine.base = context_.runtime("part");
  machine.result = 0;
  Lowering inner(context_, machine);
  inner.statementDepth_ = statementDepth_;
  inner.expressionDepth_ = expressionDepth_;
  inner.inPlace_ = inPlace_;
  inner.builder_.origin = range.begin;
  inner.builder_.fullExpression(range, [&] {
    inner.builder_.suspendAtEnd();
    const Value value =
        inner.lateResult(element(inner, index), range, inner.temporaryPurpose(false));
    machine.result = inner.builder_.slot(inner.builder_.slotAt(value.slot)).lateNumber;
    inner.builder_.add({Suspension{inner.builder_.addState(range), {}, true}, range.begin,
                        "The element's temporaries wait here for the end of the full-expression."});
    return Ending::Closed;
  });
  inner.builder_.add(Kind::Build, "return " + context_.runtime("done;"),
                     "The element has no more to do.");
  inner.builder_.finish();

  const std::string each = part.name;
  builder_.add(
      {std::move(part), range.begin, "Each element of the pack runs a machine of its own."});
  Slot slot;
  slot.name = context_.numberedName("parts");
  slot.type = context_.runtime("parts<decltype(") + each + "), " + lengthOf(pattern) +
              (chain ? ", " + chain->type : "") + ">";
  slot.life = builder_.expressionRange();
  slot.origin = range;
  slot.reason = "it holds the state of each element of `" + context_.source.text(range) + "...`";
  const SlotId id = builder_.addSlot(std::move(slot), false, Extent::FullExpression);
  std::string parts = builder_.access(id);
  const std::string runner = context_.numberedName("elements");
  builder_.when({}, [&] {
    builder_.add(Kind::Build, parts + "->reset(" + (chain ? chain->seed : "") + ");",
                 "No element has started yet.");
  });
  machine_.usesVisit = machine_.mayTransfer = true;
  builder_.add({Statement{Kind::Replayed,
                          context_.runtime("expansion ") + runner + "{*" + parts + ", " + each +
                              ", " + machine_.names.frame + ", " + machine_.names.visit + "};",
                          id},
                range.begin, "At the end of this scope it destroys the elements' temporaries."});
  builder_.noteCleanup();
  builder_.add({Expansion{builder_.addState(range), runner}, range.begin,
                "The elements run in order, and any of them may suspend the coroutine."});
  if (evaluatesPattern)
    builder_.passSuspensions(context_.facts.suspensionsIn(range));
  return parts;
}

Value Lowering::expand(const Operand &pattern, Demand demand, const Expr *parent) {
  const TokenRange range = context_.rangeOf(pattern.core);

  if (!hasWork(pattern, parent, demand != Demand::Extended) &&
      (demand != Demand::Everything || needsNoPin(pattern)))
    return {range};
  const auto *fold = dyn_cast_if_present<CXXFoldExpr>(parent);
  // An element that only names an object can wait for the call, so just its temporaries are kept.
  const bool waits = demand != Demand::Everything && isName(pattern.core);
  if (!waits && mustNotMove(pattern, fold ? nullptr : parent) &&
      !(fold && fold->getOperator() == BO_Comma))
    refuseGainedMove(range);
  if (needsOf(pattern, parent).extended)
    context_.refuse(range, "a reference cannot extend the temporaries of a pack round a suspension",
                    "hold the elements by value");
  const std::string parts = runParts(*pattern.core, [&](Lowering &inner, const std::string &) {
    return inner.operandValue(pattern, waits ? Demand::Temporaries : Demand::Everything,
                              inner.temporaryPurpose(false), parent);
  });
  keptPacks_.emplace_back(context_.numberedName("kept"), parts + "->apply(");
  return {keptPacks_.back().first + ".get()"};
}

bool Lowering::hasKeptPack(const Code &code) const {
  return !keptPacks_.empty() && context_.mentions(code, [this](StringRef name) {
    return llvm::is_contained(llvm::make_first_range(keptPacks_), name);
  });
}

Code Lowering::consume(const Code &code, const Code &result) const {
  Code wrapped = code;
  for (const auto &[pack, call] : keptPacks_)
    if (context_.mentions(code, [&](StringRef name) { return name == pack; }))
      wrapped = call + "[&](auto &..." + pack + ") -> " + result + " { return " + wrapped + "; })";
  return wrapped;
}

} // namespace decoro
