//===- Packs.cpp - Pack expansions ----------------------------------------===//
//
// A pattern that has steps is lowered once, into a machine of its own, in which each pack is
// replaced by its element at `index`. <decoro/lowering/expansion.h> runs one such machine for each
// element. The residual gets the results back as a pack:
//
//   before:  f(co_await tasks...)
//   after:   elements->apply([&](auto &...kept) { return f(kept.get()...); })
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Packs.h"

#include "analysis/ByValue.h"
#include "analysis/Places.h"
#include "lower/Lowering.h"

using namespace clang;

namespace decoro {

void Packs::selectElements(const Expr &pattern, const std::string &index, Builder &inner) {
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
        inner.addAtTop(
            Bind{"auto &" + name, Helper::Nth + at + ">(" + pack.getName().str() + "...)"},
            "`" + name + "` is this machine's element of the pack.");
      }
      return name;
    };
    if (!decl || isa<TypeDecl>(decl))
      context_.edits.push_back({range, Helper::NthType + at + ", " + range + "...>"});
    else if (isa<NonTypeTemplateParmDecl>(decl))
      context_.edits.push_back({range, Helper::NthValue + at + ", " + range + "...>"});
    else if (isa<VarDecl>(decl))
      context_.edits.push_back({range, nameElement(*decl)});
    else
      context_.refuse(range, "this kind of pack cannot be expanded round a suspension",
                      "move the pattern into a coroutine of its own");
  }
}

Value Packs::lateResult(const Value &value, TokenRange origin, const SlotRequest &request) {
  if (value.slot && builder_.slot(*value.slot).home == Slot::Home::Late)
    return value;
  return keeper_.store(value, Storage(), origin, request);
}

SlotRef Packs::runElements(const Expr &pattern, Element element, const Chain *chain) {
  const TokenRange range = context_.rangeOf(&pattern);
  Machine &machine = *context_.machine.elements.emplace_back(std::make_unique<Machine>());
  machine.number = context_.machine.elements.size();
  ElementMaker maker{context_.numberedName("each"), {}, machine.number};
  const std::string index = context_.freshName("index");
  maker.parameters = "auto " + index + (chain ? ", auto &..." + chain->waiting : "");
  machine.origin = range.begin;
  machine.body = range;
  machine.names = context_.machine.names;
  machine.names.frameType = context_.freshName("element_frame");
  machine.base = named(Helper::ElementBase);
  machine.result = 0;

  Lowering inner(context_, machine);
  const bool evaluatesPattern = !chain || chain->evaluatesPattern;
  if (evaluatesPattern)
    selectElements(pattern, index, inner.builder);
  machine.names.frame = context_.freshName("element");
  inner.needs.inPlace = needs_.inPlace;
  inner.builder.origin = range.begin;
  inner.builder.fullExpression(range, [&] {
    inner.builder.suspendAtEnd();
    const Value value =
        Packs(inner.walk).lateResult(element(inner, index), range, inner.keeper.temporaryRequest());
    machine.result = inner.builder.slot(*value.slot).lateNumber;
    inner.builder.add(Exit{Exit::Kind::Element},
                      "The element's temporaries live on, to the end of the full-expression.");
    return Ending::Closed;
  });

  inner.builder.finish();

  builder_.add({maker, range.begin, "Each element of the pack runs a machine of its own."});
  Slot slot;
  slot.name = context_.numberedName("elements");
  slot.type = Helper::Elements + "<decltype(" + maker.name + "), " + lengthOf(pattern, context_) +
              (chain ? ", " + chain->type : "") + ">";
  slot.life = builder_.expressionRange();
  slot.origin = range;
  slot.reason = "it holds the state of each element of `" + context_.source.text(range) + "...`";

  const SlotRef all = builder_.addSlot(std::move(slot), /*early=*/false, Lifetime::FullExpression);

  builder_.when({}, [&] {
    builder_.add(Build{Build::How::Reset, named(all), chain ? named(chain->seed) : Code(), all.id});
  });
  builder_.machine().mayTransfer |= machine.mayTransfer;
  builder_.when({},
                [&] { builder_.own(all, Lifetime::FullExpression, /*needsDestruction=*/true); });
  const std::size_t suspensions = evaluatesPattern ? context_.facts.suspensionsIn(range) : 0;
  builder_.add({Expansion{suspensions == 0 ? 0 : builder_.addState(range), maker.name, all.id},
                range.begin});
  builder_.passSuspensions(suspensions);
  return all;
}

Value Packs::expand(const Operand &pattern, Demand demand, const Expr *parent) {
  const TokenRange range = context_.rangeOf(pattern.core);

  if (!needs_.hasWork(pattern, parent, demand != Demand::Extended) &&
      (demand != Demand::Everything || needs_.needsNoPin(pattern)))
    return {range};
  const auto *fold = dyn_cast_if_present<CXXFoldExpr>(parent);
  // An element that only names an object can wait for the call, so just its temporaries are kept.
  const bool waits = demand != Demand::Everything && isName(pattern.core);
  if (!waits && needs_.mustNotMove(pattern, fold ? nullptr : parent) &&
      !(fold && fold->getOperator() == BO_Comma))
    refuseGainedMove(context_, range);
  if (needs_.of(pattern, parent).extended)
    context_.refuse(range, "a reference cannot extend the temporaries of a pack round a suspension",
                    "hold the elements by value");
  const SlotRef all = runElements(*pattern.core, [&](Lowering &inner, const std::string &) {
    return inner.expressions.operandValue(pattern, waits ? Demand::Temporaries : Demand::Everything,
                                          inner.keeper.temporaryRequest(), parent);
  });
  return {builder_.addPack(KeptPack::Kind::Elements, "kept", all) + "." + Helper::Get + "()"};
}

} // namespace decoro
