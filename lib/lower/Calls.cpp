//===- Calls.cpp - Arguments that are passed by value ---------------------===//
//
// The caller builds such an argument, passes its address, and destroys it at the end of the
// full-expression. So where that is split, the argument is built in a slot and passed as it lies:
//
//   before:  co_await log("hello");
//   after:   f.argument_1.build([&]() -> std::string { return "hello"; });
//            ::new (f.awaiter_1.storage()) auto(decoro::in_place(&log)(f.argument_1.get()));
//
// The call stays an ordinary one where that is proved the same. A callee with no address needs
// that proof, or is refused.
//
//===----------------------------------------------------------------------===//

#include "lower/Lowering.h"
#include "lower/Moves.h"
#include "lower/Sinks.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

bool isByAddress(const Use &use) {
  return use.outer()->isPRValue() && isPassedByAddress(use.outer()->getType());
}

} // namespace

bool Lowering::mayMissArguments(const Expr *call) const {
  return llvm::any_of(invocationsOf(call), [this](const Invocation &invocation) {
    return llvm::any_of(invocation.byAddress(), [&](unsigned position) {
      return !context_.judge.allowsShortcut(
          [&](Evidence &read) { return diesUnseen(invocation, position, read); });
    });
  });
}

bool Lowering::mayMissArguments(ArrayRef<Use> calls) const {
  return llvm::any_of(calls, [this](const Use &use) { return mayMissArguments(use.core); });
}

void Lowering::requireUnseenDeaths(const Expr *call, TokenRange where, const FunctionDecl *instance,
                                   ArrayRef<const Expr *> copied) const {
  for (const Invocation &invocation : invocationsOf(call))
    for (const unsigned position : invocation.byAddress())
      if (!llvm::is_contained(copied, invocation.arguments[position]) &&
          !context_.judge.accepts(
              [&](Evidence &read) { return diesUnseen(invocation, position, read); }))
        return context_.refuse(
            where,
            "a '" + invocation.type->getParamType(position).getAsString() +
                "' is passed by value here, and would be destroyed before the end of the "
                "full-expression, which this callee could notice",
            "give the result a variable of its own, before the statement that suspends", instance);
}

/// A callee that only copies a std::shared_ptr may be given a copy, while the slot keeps the object
/// alive. Returns the operands for which that is needed, and refuses what no such thing can save.
SmallVector<const Expr *> Lowering::argumentsToCopy(const Expr *core) {
  SmallVector<const Expr *> operands, arguments;
  const ArrayRef<Use> calls = context_.facts.usesOf(core);
  for (const Operand &operand : context_.syntax.operandsOf(core)) {
    const ArrayRef<Use> uses = context_.facts.usesOf(operand.core);
    const auto isCopied = [&](const Use &use, const Use &call) {
      return llvm::any_of(invocationsOf(call.core), [&](const Invocation &invocation) {
        const unsigned position =
            llvm::find(invocation.arguments, use.outer()) - invocation.arguments.begin();
        return llvm::is_contained(invocation.byAddress(), position) &&
               isSharedOwner(use.outer()->getType()) && context_.judge.accepts([&](Evidence &read) {
                 return isOnlyCopied(invocation, position, read);
               });
      });
    };
    if (uses.empty() || !llvm::all_of_zip(uses, calls, isCopied))
      continue;
    operands.push_back(operand.core);
    for (const Use &use : uses)
      arguments.push_back(use.outer());
  }
  for (const Use &call : calls)
    requireUnseenDeaths(call.core, context_.rangeOf(core), call.instance, arguments);
  return operands;
}

/// Whether a move out of the operand's slot would need a proof that may not be at hand.
bool Lowering::prefersNoMove(const Operand &operand) const {
  return llvm::any_of(context_.facts.usesOf(patternOf(operand.core)), [this](const Use &use) {
    return isByAddress(use) && !context_.judge.allowsShortcut([&](Evidence &read) {
      return isMoveUnobservable(use.outer()->getType(), read);
    });
  });
}

/// Whether the operand gets a slot, even if no later one makes it wait.
bool Lowering::needsOwnSlot(const Operand &operand, const Expr *parent, bool keep) {
  if (isa<PackExpansionExpr>(operand.core))
    return hasWork(operand, parent, keep);
  return isBuiltInSlot(operand.core, keep) ||
         (keep && llvm::any_of(context_.facts.usesOf(operand.core), [this](const Use &use) {
            return planFor(use, context_.ast, false, false).any(&Stage::temporary);
          }));
}

std::optional<Address> Lowering::addressOf(ArrayRef<Use> calls, ArrayRef<Operand> arguments) {
  const auto isPack = [](const Operand &each) { return isa<PackExpansionExpr>(each.core); };
  std::optional<Address> address =
      Address::of(calls, llvm::map_to_vector(arguments, isPack), context_);
  if (!address || !planDefaults(calls, {}, Defaults::All))
    return std::nullopt;
  for (const auto &[index, argument] : llvm::enumerate(arguments))
    if (argument.core &&
        (address->readsArgument(index) ||
         llvm::any_of(context_.facts.usesOf(patternOf(argument.core)), isByAddress)))
      inPlace_.insert(patternOf(argument.core));
  return address;
}

Code Lowering::callInPlace(const Code &callee, ArrayRef<Code> arguments, const Subject &calls) {
  Code list;
  for (const Code &argument : arguments)
    list += (list.empty() ? "" : ", ") + argument;
  if (const Code defaults = writeDefaults(calls.uses, calls.range, Defaults::All);
      !defaults.empty())
    list += (list.empty() ? "" : ", ") + defaults;
  return context_.runtime("in_place(") + callee + ")(" + list + ")";
}

std::optional<Value> Lowering::flattenCall(const Expr *core, bool keep) {
  const Subject calls = subjectOf(core);
  const auto waitsUnmoved = [&](const Turn &turn) {
    return prefersNoMove(turn.operand) && (turn.pins || needsOwnSlot(turn.operand, core, keep));
  };
  if (!(keep && mayMissArguments(calls.uses)) && llvm::none_of(turnsOf(core, keep), waitsUnmoved))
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
      addressOf(calls.uses, ArrayRef(operands).drop_front(heads));
  if (!address)
    return std::nullopt;

  const bool hasObject = first->object && !first->object->isImplicitCXXThis();
  // The pointer that `->` ends at has a slot, and the operands of an operator keep their order.
  for (const Operand &operand : operands)
    if (!hasBrackets || (hasObject && &operand == operands.begin() &&
                         (address->readsObject() ||
                          llvm::any_of(context_.facts.usesOf(operand.core), [](const Use &use) {
                            return llvm::any_of(use.wrappers, llvm::IsaPred<CXXOperatorCallExpr>);
                          }))))
      inPlace_.insert(operand.core);
  const SmallVector<Code> patterns = codesOf(core, lowerOperands(core, keep));
  SmallVector<Code> codes = patterns;
  for (const auto &[operand, code] : llvm::zip(operands, codes))
    code += isa<PackExpansionExpr>(operand.core) ? "..." : "";

  Code object = "*this";
  if (hasObject) {
    const tok::TokenKind next = context_.source.kind(context_.rangeOf(operands[0].core).end);
    object = hasBrackets && (next == tok::arrow || next == tok::arrowstar) ? "*(" + codes[0] + ")"
                                                                           : codes[0];
  }
  const bool isNamed =
      address->form == Address::Form::Function || address->form == Address::Form::Member;
  const Code pointer = isNamed
                           ? address->write(object, ArrayRef(patterns).drop_front(heads), context_)
                           : codes[heads - 1];
  return Value{callInPlace(first->object ? object + ", " + pointer : pointer,
                           ArrayRef(codes).drop_front(heads), calls)};
}

/// A call that the language makes on the promise, with `operand` as its argument.
Code Lowering::callPromise(StringRef name, const Subject &calls, const Operand &operand,
                           Demand demand, llvm::function_ref<Value(Demand)> evaluate) {
  const bool keep = demand != Demand::Extended;
  const bool wanted =
      (keep && mayMissArguments(calls.uses)) ||
      (operand.core && prefersNoMove(operand) && needsOwnSlot(operand, nullptr, keep));
  if (const auto address = wanted ? addressOf(calls.uses, operand) : std::nullopt;
      address && address->form == Address::Form::Member) {
    const Code promise = "*" + machine_.names.root + ".promise";
    const Code argument = evaluate(Demand::Everything).code;
    return callInPlace(promise + ", " + address->write(promise, argument, context_), argument,
                       calls);
  }
  inPlace_.erase(operand.core);
  for (const Use &call : keep ? ArrayRef(calls.uses) : ArrayRef<Use>())
    requireUnseenDeaths(call.core, calls.range, call.instance);
  const Code argument = evaluate(demand).code;
  if (keep && calls.uses.empty() && context_.options.header) {
    const Code call = promise() + name.str() + "(" + argument + ")";
    return isBareList(operand.core)
               ? refuseUnsettled(calls.range)
               : "(" + context_.runtime("check_member<decltype(") + call + "), decltype(*" +
                     machine_.names.root + ".promise), decltype((" + argument +
                     "))>(DECORO_MEMBER(" + name.str() + ")), " + call + ")";
  }
  const Code defaults =
      writeDefaults(calls.uses, calls.range, keep ? Defaults::Temporaries : Defaults::Locations);
  return promise() + name.str() + "(" + argument + (defaults.empty() ? "" : ", ") + defaults + ")";
}

} // namespace decoro
