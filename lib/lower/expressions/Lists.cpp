//===- Lists.cpp - The array behind a std::initializer_list ---------------===//
//
// It is a temporary that nobody wrote. If it has to outlive a suspension it gets a slot, and the
// list is made over that.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Lists.h"

#include "analysis/ByValue.h"
#include "analysis/Constants.h"
#include "lower/expressions/Expressions.h"
#include "lower/expressions/Members.h"
#include "lower/keep/DefaultArguments.h"
#include "lower/keep/Keeper.h"
#include "spell/CommonType.h"

using namespace clang;

namespace decoro {

Value Lists::keepBackingArray(const Expr *core, bool split) {
  const TokenRange range = context_.rangeOf(core);
  const TokenRange braces{context_.syntax.partnerOf(range.end - 1), range.end};
  SmallVector<QualType> arrays;
  SmallVector<TypeIn> elements;
  bool makesClass = false;
  bool extended = needs_.deducedLists.contains(core);
  for (const Use &use : context_.facts.usesOf(core)) {
    const MaterializeTemporaryExpr *array = backingArrayOf(use.core);
    if (!array)
      continue;
    arrays.push_back(array->getType());
    elements.push_back(
        {context_.ast.getAsArrayType(array->getType())->getElementType().getUnqualifiedType(),
         use.instance});
    makesClass |= isa<CXXConstructExpr>(use.core) && isBareList(core);
    extended |= array->getExtendingDecl() != nullptr;
  }
  auto element =
      (needs_.deducedLists.contains(core) ? spellForAll : spellAtAnyCost)(elements, context_);
  std::optional<Code> list;
  if (!needs_.hasImmovableMember(core, /*split=*/true))
    list = context_.splice(braces, expressions_.withEllipses(
                                       core, expressions_.lowerOperands(core, split || !extended)));
  for (const Use &use : split ? context_.facts.usesOf(core) : ArrayRef<Use>())
    requireUnseenDeaths(context_, use.core, range, use.instance);
  const bool deduces =
      !element && (list || !context_.facts.hasSteps(braces)) && needs_.deducedLists.contains(core);
  if (deduces) {
    const std::string sample = context_.numberedName("sample");
    builder_.add(StepKind::Replayed,
                 "auto " + sample + " = " +
                     returning(builder_.withPacks(Helper::ElementPointer + "(" +
                                                  list.value_or(braces) + ")")) +
                     ";",
                 "This is never called. It gives the type of the elements, as `auto` deduces it.");
    element = context_.standard("remove_pointer_t<decltype(") + sample + "())>";
  }
  if (!element || arrays.size() != context_.facts.usesOf(core).size()) {
    context_.refuse(braces,
                    "the array behind this list must outlive a suspension, and its type cannot be "
                    "named here",
                    "declare an array or a std::vector, and use that");
    return {range};
  }
  Storage storage = storageFor(arrays, context_.coroutine.pattern->isDependentContext(), context_);
  element = asOneName(*element);
  storage.type = *element + "[" + lengthOfList(core, context_) + "]";
  storage.way = Storage::Way::Array;
  storage.early &= !deduces;

  const SlotRequest request = keeper_.temporaryRequest(extended);
  Code array;
  if (context_.options.shortcuts && request.crosses && list && !deduces && !arrays.empty() &&
      !context_.facts.hasSteps(braces) &&
      llvm::all_of(context_.facts.usesOf(core), [this](const Use &use) {
        return isConstantList(*backingArrayOf(use.core)->getSubExpr(), context_.ast);
      })) {
    array = context_.numberedName("table");
    builder_.add(StepKind::Inert, "static " + *element + " const " + array + "[] = " + *list + ";",
                 "The elements are constants, so one array serves every frame ([dcl.init.list]).");
  } else {
    array = (list ? keeper_.store({*list}, storage, braces, request)
                  : Members(*this).storeMemberwise(core, storage, request))
                .lvalue();
  }
  Code arguments = Helper::ListOf + "(" + array + ")";
  if (const Code more = DefaultArguments(*this).writeDefaults(
          context_.facts.usesOf(core), range, split ? Defaults::Temporaries : Defaults::Locations);
      !more.empty())
    arguments += ", " + more;
  // Without its braces, the list no longer becomes a class by itself.
  if (!makesClass)
    return {Code(TokenRange{range.begin, braces.begin}) + "(" + arguments + ")"};
  return {"(" + writtenTypeOf(core, context_) + "(" + arguments + "))"};
}

} // namespace decoro
