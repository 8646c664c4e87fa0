//===- Calls.cpp - Arguments that are passed by value ---------------------===//
//
// The caller builds such an argument, passes its address, and destroys it at the end of the
// full-expression. So where that is split, the argument is built in a slot and passed as it lies:
//
//   before:  co_await log("hello");
//   after:   f.argument_1.build([&]() -> std::string { return "hello"; });
//            ::new (f.awaiter_1.storage()) auto(decoro::in_place(&log)(f.argument_1.get()));
//
// The call stays an ordinary one where that is proved the same. A callee that differs between
// instantiations is left to Callables.cpp, and a constructor gets a replica. Any other callee with
// no address needs that proof, or is refused.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Calls.h"

#include "analysis/ByValue.h"
#include "analysis/Sinks.h"
#include "analysis/Unsettled.h"
#include "lower/expressions/Callables.h"
#include "lower/expressions/Expressions.h"
#include "lower/expressions/Rooms.h"
#include "lower/keep/DefaultArguments.h"
#include "spell/Replicas.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {

std::optional<Address> Calls::addressOf(ArrayRef<Use> calls, ArrayRef<Operand> arguments,
                                        bool isInPlace) {
  const auto isPack = [](const Operand &each) {
    return isa_and_present<PackExpansionExpr>(each.core);
  };
  std::optional<Address> address =
      Address::of(calls, llvm::map_to_vector(arguments, isPack), context_);
  if (!address || !DefaultArguments(*this).planDefaults(calls, {}, Defaults::All))
    return std::nullopt;
  for (const auto &[index, argument] : llvm::enumerate(arguments))
    if (isInPlace && argument.core &&
        (address->readsArgument(index) ||
         llvm::any_of(context_.facts.usesOf(patternOf(argument.core)), isByAddress)))
      needs_.inPlace.insert(patternOf(argument.core));
  return address;
}

Code Calls::callInPlace(const Code &callee, ArrayRef<Code> arguments, const ValueFacts &calls) {
  return Helper::InPlace + "(" + callee + ")" + withDefaults(arguments, calls);
}

Code Calls::withDefaults(ArrayRef<Code> arguments, const ValueFacts &calls) {
  Code list;
  for (const Code &argument : arguments)
    list += (list.empty() ? "" : ", ") + argument;
  if (const Code defaults =
          DefaultArguments(*this).writeDefaults(calls.uses, calls.range, Defaults::All);
      !defaults.empty())
    list += (list.empty() ? "" : ", ") + defaults;
  return "(" + list + ")";
}

std::optional<Value> Calls::flattenCall(const Expr *core, bool split) {
  const ValueFacts calls = needs_.factsOf(core);
  const auto waitsUnmoved = [&](const Turn &turn) {
    return prefersNoMove(turn.operand, context_) &&
           (turn.pins || needs_.needsOwnSlot(turn.operand, core, split));
  };
  const bool hasRoom = context_.plannedRooms.contains(core);
  // A default argument that is written out waits in a slot.
  const bool isInPlace = (split && mayMissArguments(calls.uses, context_)) ||
                         llvm::any_of(needs_.turnsOf(core, split), waitsUnmoved) ||
                         (hasRoom && llvm::any_of(calls.uses, [](const Use &use) {
                            return !defaultArgumentsOf(use.core).empty();
                          }));
  if (!isInPlace && !hasRoom)
    return std::nullopt;

  // What comes before the arguments: an object, a pointer to a function, or both.
  const Operands operands = context_.syntax.operandsOf(core);
  const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(core);
  const bool hasBrackets =
      isa<CallExpr>(core) && (!overloaded || overloaded->getOperator() == OO_Call);
  const auto first = invocationOf(calls.uses.front().core);
  std::size_t heads = first && first->object ? 1 : 0;
  if (hasBrackets)
    heads = llvm::count_if(operands, [&](const Operand &each) {
      return context_.rangeOf(each.core).end <= context_.syntax.partnerOf(calls.range.end - 1);
    });
  else if (!first || operands.size() != heads + first->arguments.size())
    return std::nullopt;
  const std::optional<Address> address =
      addressOf(calls.uses, ArrayRef(operands).drop_front(heads), isInPlace);
  if (!address)
    return hasBrackets ? Callables(*this).flattenCall(core, heads, split) : std::nullopt;

  const bool hasObject = first->object && !first->object->isImplicitCXXThis();
  // The pointer that `->` ends at has a slot, and the operands of an operator keep their order.
  for (const Operand &operand : operands)
    if (!hasBrackets || (hasObject && &operand == operands.begin() &&
                         (address->readsObject() ||
                          llvm::any_of(context_.facts.usesOf(operand.core), [](const Use &use) {
                            return llvm::any_of(use.wrappers, llvm::IsaPred<CXXOperatorCallExpr>);
                          }))))
      needs_.inPlace.insert(operand.core);
  std::vector<Replacement> lowered = expressions_.lowerOperands(core, split);
  const SmallVector<Code> patterns = expressions_.codesOf(core, lowered);
  SmallVector<Code> codes = patterns;
  for (const auto &[operand, code] : llvm::zip(operands, codes))
    code += isa<PackExpansionExpr>(operand.core) ? "..." : "";

  // In a template, the operand of `owner.callback(x)` is the owner, whatever the member turns out
  // to be.
  const auto callee = [&] {
    const TokenRange range{calls.range.begin, context_.syntax.partnerOf(calls.range.end - 1)};
    llvm::erase_if(lowered, [&](const Replacement &each) { return !range.contains(each.range); });
    return context_.splice(range, lowered);
  };
  Code object = "*this";
  if (hasObject && hasBrackets && isa<CXXOperatorCallExpr>(first->call)) {
    object = callee();
  } else if (hasObject) {
    const tok::TokenKind next = context_.source.kind(context_.rangeOf(operands[0].core).end);
    object = hasBrackets && (next == tok::arrow || next == tok::arrowstar) ? "*(" + codes[0] + ")"
                                                                           : codes[0];
  }
  if (hasRoom) {
    const Code list = withDefaults(ArrayRef(codes).drop_front(heads), calls);
    return Value{Rooms(*this).add(core) +
                 (first->object ? Helper::On + "(" + object + ")." : Code()) +
                 (isInPlace ? Helper::StartInPlace : Helper::Start) + list};
  }
  const bool isNamed =
      address->form == Address::Form::Function || address->form == Address::Form::Member;
  const Code pointer = isNamed ? address->write(object, ArrayRef(patterns).drop_front(heads))
                       : address->form == Address::Form::Pointer ? callee()
                                                                 : codes[heads - 1];
  return Value{callInPlace(first->object ? object + ", " + pointer : pointer,
                           ArrayRef(codes).drop_front(heads), calls)};
}

/// A replica puts a copy of a header into the output, so every proof is tried first.
bool Calls::needsReplica(const Expr *core, bool split) {
  const auto gainsMove = [&](const Turn &turn) {
    return (turn.pins && (turn.crosses || isSequenced(core, context_)) &&
            needs_.mustNotMove(turn.operand, core)) ||
           (needs_.isBuiltInSlot(turn.operand.core, split) &&
            initializesDirectly(turn.operand.core, context_));
  };
  return (split &&
          llvm::any_of(context_.facts.usesOf(core),
                       [this](const Use &use) { return !missesNoArgument(use.core, context_); })) ||
         llvm::any_of(needs_.turnsOf(core, split), gainsMove);
}

std::optional<std::vector<Replacement>> Calls::constructInPlace(const Expr *core, bool split) {
  SmallVector<Use, 1> calls;
  for (const Use &use : context_.facts.usesOf(core)) {
    const auto invocations = invocationsOf(use.core);
    if (invocations.empty() || !isa<CXXConstructExpr>(invocations.front().call))
      return std::nullopt;
    calls.push_back({{invocations.front().call, {}}, use.instance});
  }
  const TokenRange range = context_.rangeOf(core);
  const TokenIndex close = range.end - 1;
  if (calls.empty() ||
      !llvm::is_contained({tok::r_paren, tok::r_brace}, context_.source.kind(close)) ||
      !needsReplica(core, split))
    return std::nullopt;
  const std::optional<Replica> replica = replicaFor(calls, context_);
  if (!replica || !DefaultArguments(*this).planDefaults(calls, {}, Defaults::All))
    return std::nullopt;
  llvm::append_range(context_.edits, replica->edits);

  const TokenIndex open = context_.syntax.partnerOf(close);
  for (const Operand &operand : context_.syntax.operandsOf(core))
    if (context_.rangeOf(operand.core).begin > open &&
        llvm::any_of(context_.facts.usesOf(patternOf(operand.core)), isByAddress))
      needs_.inPlace.insert(patternOf(operand.core));
  std::vector<Replacement> replacements =
      expressions_.withEllipses(core, expressions_.lowerOperands(core, split));
  const TokenRange bracket{open, open + 1};
  replacements.push_back({bracket, bracket + replica->tag + (bracket.end == close ? "" : ", ")});
  if (const Code defaults = DefaultArguments(*this).writeDefaults(calls, range, Defaults::All);
      !defaults.empty())
    replacements.push_back(
        {{close, close}, (context_.source.kind(close - 1) == tok::comma ? "" : ", ") + defaults});
  return replacements;
}

Code Calls::callPromise(StringRef name, const ValueFacts &calls, const Operand &operand,
                        Demand demand, llvm::function_ref<Value(Demand)> evaluate) {
  const bool split = demand != Demand::Extended;
  const bool wanted = (split && mayMissArguments(calls.uses, context_)) ||
                      (operand.core && prefersNoMove(operand, context_) &&
                       needs_.needsOwnSlot(operand, nullptr, split));
  if (const auto address = wanted ? addressOf(calls.uses, operand) : std::nullopt;
      address && address->form == Address::Form::Member) {
    const Code promise = "*" + promiseSlot();
    const Code argument = evaluate(Demand::Everything).code;
    return callInPlace(promise + ", " + address->write(promise, argument), argument, calls);
  }
  needs_.inPlace.erase(operand.core);
  for (const Use &call : split ? ArrayRef(calls.uses) : ArrayRef<Use>())
    requireUnseenDeaths(context_, call.core, calls.range, call.instance);
  const Code argument = evaluate(demand).code;
  if (split && calls.uses.empty() && context_.options.header) {
    const Code call = promiseSlot() + "->" + name.str() + "(" + argument + ")";
    if (isBareList(operand.core))
      refuseUnsettled(context_, calls.range);
    return "(" + Helper::CheckMember + "<decltype(" + call + "), decltype(*" + promiseSlot() +
           "), decltype((" + argument + "))>(" + Helper::MemberProbe + "(" + name.str() + ")), " +
           call + ")";
  }
  const Code defaults = DefaultArguments(*this).writeDefaults(
      calls.uses, calls.range, split ? Defaults::Temporaries : Defaults::Locations);
  return promiseSlot() + "->" + name.str() + "(" + argument + (defaults.empty() ? "" : ", ") +
         defaults + ")";
}

} // namespace decoro
