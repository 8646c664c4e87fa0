//===- Rooms.cpp - Awaited calls of coroutines that are in sight ----------===//
//
//   before:  co_await word(i);
//   after:   ::new (f.awaiter_1.storage()) auto(f.word_1->start(i));
//
// Calls.cpp writes the call, and machine/Nesting.cpp decides whether the frame fits.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Rooms.h"

#include "analysis/DirectCalls.h"
#include "analysis/Ownership.h"
#include "analysis/Sinks.h"
#include "compat/Ast.h"
#include "lower/keep/DefaultArguments.h"
#include "lower/keep/Keeper.h"
#include "spell/Addresses.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Sema/Lookup.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace decoro {
namespace {

constexpr const char *headerMayChange =
    "the proof reads a header that may change, and the output is not --tracked";

bool isNamedByOption(QualType type, const Options &options) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && llvm::any_of(options.nestedTypes, [record](StringRef name) {
           name.consume_front("::");
           return name == record->getQualifiedNameAsString();
         });
}

bool hasAttribute(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && isElidable(*record);
}

/// Clang heeds the attribute only in a caller that has it too. Another caller can be trusted if its
/// promise never sees the task.
bool isMarked(const Use &call, bool isTransformed, const Options &options) {
  const QualType type = call.core->getType();
  return isa<CallExpr>(call.core) && call.core->isPRValue() &&
         (isNamedByOption(type, options) ||
          (hasAttribute(type) && (!isTransformed || hasAttribute(call.instance->getReturnType()))));
}

bool bringsStorage(const FunctionDecl &coroutine, Sema &sema) {
  CXXRecordDecl *promise =
      coroutineBody(coroutine).getPromiseDecl()->getType()->getAsCXXRecordDecl();
  DeclarationNameTable &names = sema.Context.DeclarationNames;
  for (const DeclarationName name :
       {names.getCXXOperatorName(OO_New), names.getCXXOperatorName(OO_Delete),
        DeclarationName(&sema.Context.Idents.get("allocate_frame"))}) {
    LookupResult found(sema, name, {}, Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    if (sema.LookupQualifiedName(found, promise))
      return true;
  }
  return false;
}

const FunctionDecl &calleeOf(const Use &call) {
  return *cast<CallExpr>(call.core)->getDirectCallee()->getDefinition();
}

/// The written arguments of a call in brackets.
Operands argumentsOf(const Expr *call, const Context &context) {
  Operands operands = context.syntax.operandsOf(call);
  const TokenIndex open = context.syntax.partnerOf(context.rangeOf(call).end - 1);
  llvm::erase_if(operands,
                 [&](const Operand &each) { return context.rangeOf(each.core).end <= open; });
  return operands;
}

/// Such a co_await gets no state.
bool neverSuspends(const Use &suspension) {
  const auto *resolved = dyn_cast<CoroutineSuspendExpr>(suspension.core);
  const CXXRecordDecl *awaiter =
      resolved ? resolved->getCommonExpr()->getType()->getAsCXXRecordDecl() : nullptr;
  return awaiter && awaiter->isInStdNamespace() && awaiter->getName() == "suspend_never";
}

bool hasBrackets(const Expr *core) {
  const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(core);
  return isa<CallExpr>(core) && !isa<UserDefinedLiteral>(core) &&
         (!overloaded || overloaded->getOperator() == OO_Call);
}

} // namespace

std::string Rooms::findCallee(const Expr *call, Room &room) {
  const auto numbers = llvm::map_to_vector(context_.facts.usesOf(call), [this](const Use &use) {
    const auto *resolved = dyn_cast<CallExpr>(use.core);
    return context_.callees.find(resolved ? resolved->getDirectCallee() : nullptr);
  });
  if (!llvm::all_equal(numbers))
    return "instantiations call different functions";
  if (!numbers.front())
    return "the callee is no coroutine whose definition is in sight";
  room.callee = *numbers.front();
  const FunctionDecl &callee = *context_.callees[room.callee].pattern;
  const SourceManager &sources = context_.ast.getSourceManager();
  const SourceLocation here = context_.coroutine.pattern->getLocation();
  if (context_.options.header && sources.getFileID(sources.getExpansionLoc(callee.getLocation())) !=
                                     sources.getFileID(sources.getExpansionLoc(here)))
    return "the callee is in another header";
  room.isMeasured = !context_.callees.isCompiledBefore(
      room.callee, here, /*inMemberBody=*/!isLambdaCallOperator(context_.coroutine.pattern));
  return context_.callees.nameOf(room.callee).obstacle.str();
}

std::string Rooms::findAddress(const Expr *call, Room &room) {
  const ArrayRef<Use> calls = context_.facts.usesOf(call);
  // Every instance compiles the address, also one that is out of sight or never makes the call.
  if (call->isInstantiationDependent() &&
      (context_.options.header || calls.size() != context_.coroutine.instances.size()))
    return "the callee depends on the instantiation, and not each of those makes this call";
  const std::optional<Address> address =
      Address::of(calls, llvm::map_to_vector(argumentsOf(call, context_), isExpansion), context_);
  if (address && address->isConstant())
    room.address = context_.flattened(address->writeConstant(
        calleeOf(calls.front()).getType()->castAs<FunctionProtoType>()->isNothrow()));
  if (room.address.empty() || !context_.isEarly(room.address))
    return "the callee's address cannot be written before the body";
  if (!DefaultArguments(*this).planDefaults(calls, {}, Defaults::All))
    return "a default argument cannot be written out";
  room.name = context_.indexOf(
      cast<CallExpr>(calls.front().core)->getCallee()->IgnoreImpCasts()->getExprLoc());
  return "";
}

/// For a callee that is not marked.
std::string Rooms::againstNesting(const FunctionDecl &callee) const {
  if (bringsStorage(callee, context_.sema))
    return "its promise allocates the frame itself";
  // Such storage may have a fixed size.
  for (const FunctionDecl *caller : context_.coroutine.instances)
    if (bringsStorage(*caller, context_.sema))
      return "the caller's promise allocates the frame that would grow";
  return "";
}

std::string Rooms::planCall(const Expr *call, ArrayRef<Use> suspensions, bool isMarked,
                            Room &room) {
  for (const auto find : {&Rooms::findCallee, &Rooms::findAddress})
    if (std::string obstacle = (this->*find)(call, room); !obstacle.empty())
      return obstacle;
  room.isMarked = isMarked;
  room.whyIndirect = "another coroutine awaits it";
  if (suspensions.empty())
    return "";

  const auto pairs = llvm::zip_equal(context_.facts.usesOf(call), suspensions);
  bool isProved = false;
  room.isOwned = context_.judge.allowsShortcut([&](Evidence &read) {
    return isProved = llvm::all_of(pairs, [&](const auto &pair) {
             const FunctionDecl &callee = calleeOf(std::get<0>(pair));
             read.insert(coroutineBody(callee).getPromiseDecl()->getType()->getAsCXXRecordDecl());
             return diesWithAwait(callee, std::get<1>(pair).core, read);
           });
  });
  if (!room.isOwned && !isMarked)
    return isProved ? headerMayChange : "nothing shows that its frame dies with the co_await";

  room.whyIndirect = headerMayChange;
  if (context_.judge.allowsShortcut([&](Evidence &read) {
        for (const auto &[made, suspension] : pairs)
          if (const StringRef obstacle =
                  againstDirectCall(calleeOf(made), suspension.core, context_.sema, read);
              !obstacle.empty())
            return room.whyIndirect = obstacle, false;
        return true;
      }))
    room.whyIndirect = context_.hasSmallStack() ? "" : "the caller has large objects";
  for (const Use &made : context_.facts.usesOf(call))
    if (!isMarked && room.whyAllocated.empty())
      room.whyAllocated = againstNesting(calleeOf(made));
  return room.whyIndirect.empty() ? "" : room.whyAllocated;
}

void Rooms::planOperand(const Expr *core, const Expr *suspension, bool isArgument) {
  const Expr *call = unparenthesized(core);
  const ArrayRef<Use> calls = context_.facts.usesOf(call);
  const ArrayRef<Use> suspensions = context_.facts.usesOf(suspension);
  const bool isTransformed =
      llvm::any_of(suspensions, [](const Use &use) { return syntaxOf(use.core).promiseCall.core; });
  const bool marked = llvm::all_of(
      calls, [&](const Use &use) { return isMarked(use, isTransformed, context_.options); });

  Room room;
  const std::string obstacle =
      !hasBrackets(call)                         ? "it is not a call"
      : llvm::any_of(suspensions, neverSuspends) ? "the awaiter is std::suspend_never"
      : !context_.options.nests                  ? "--no-nest is given"
      : calls.empty()                            ? "no instantiation is in sight"
      : builder_.machine().number != 0 || calls.size() != suspensions.size()
          ? "it is part of a pack expansion"
      : isArgument && !marked
          ? "its type is not marked"
          : planCall(call, isArgument ? ArrayRef<Use>() : suspensions, marked, room);
  if (obstacle.empty()) {
    context_.plannedRooms[call] = std::move(room);
    needs_.noteRoom(call);
  }
  context_.awaitedCalls[suspension].push_back({call, obstacle});

  if (marked && hasBrackets(call) && !calls.empty())
    for (const auto &[index, argument] : llvm::enumerate(argumentsOf(call, context_))) {
      if (isExpansion(argument))
        break;
      if (llvm::all_of(calls, [&](const Use &use) {
            const FunctionDecl *callee = cast<CallExpr>(use.core)->getDirectCallee();
            return callee && index < callee->getNumParams() &&
                   isElidable(*callee->getParamDecl(index));
          }))
        planOperand(argument.core, suspension, /*isArgument=*/true);
    }
}

void Rooms::plan(const Expr *suspension) {
  if (const AwaitSyntax syntax = syntaxOf(suspension); !syntax.isYield) {
    context_.awaitedCalls[suspension].clear();
    planOperand(syntax.operand.core, suspension, /*isArgument=*/false);
  }
}

Code Rooms::add(const Expr *call) {
  Room &room = context_.plannedRooms.find(call)->second;
  const FunctionDecl &callee = *context_.callees[room.callee].pattern;
  SlotRequest request = keeper_.temporaryRequest();
  request.role = Slot::Role::Room;
  request.name = callee.getIdentifier() ? callee.getName().trim('_').str() : "";
  if (request.name.empty() || llvm::isDigit(request.name.front()))
    request.name = "callee";
  Slot slot = keeper_.slotFor({}, context_.rangeOf(call), request);
  slot.type = Helper::Nested + "<" + room.address + ">";
  slot.hasBuild = !room.isOwned;
  slot.reason =
      "the frame of `" + titleOf(callee) + "` lies here, and dies with the full-expression";
  const SlotRef ref = builder_.addSlot(std::move(slot), /*early=*/true, Lifetime::FullExpression);
  if (!room.isOwned) {
    builder_.add(Build{Build::How::New, named(ref), typeIn(named(ref)), ref.id});
    builder_.own(ref, Lifetime::FullExpression, /*needsDestruction=*/true);
  }
  if (callee.isDependentContext() && context_.coroutine.pattern->isDependentContext())
    context_.machine.preamble.push_back(
        Code::note("GCC may not instantiate a function that a template names only in a type.") +
        "static_cast<void>(" + room.address + ");");
  room.slot = ref.id;
  room.isAdded = true;
  return membersOf(ref);
}

void Rooms::finish(const Expr *suspension, unsigned label) {
  Machine &machine = builder_.machine();
  for (const auto &[call, obstacle] : context_.awaitedCalls.lookup(suspension)) {
    const auto planned = context_.plannedRooms.find(call);
    if (planned != context_.plannedRooms.end() && planned->second.isAdded) {
      machine.rooms.emplace_back(planned->second).label = label;
      continue;
    }
    machine.states[label - 1].nesting.push_back(
        "`" + context_.source.text(context_.rangeOf(call)) + "` is not nested: " +
        (obstacle.empty() ? "its arguments cannot be passed on" : obstacle) + ".");
  }
}

} // namespace decoro
