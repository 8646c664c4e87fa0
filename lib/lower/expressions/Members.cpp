//===- Members.cpp - Aggregates that are built member by member -----------===//
//
// Usually the elements of a list wait in slots, and the list is rebuilt from those. But an element
// that would notice being moved is built where it belongs. Its aggregate is then made member by
// member, and each member has a guard until the whole is complete.
//
//===----------------------------------------------------------------------===//

#include "lower/expressions/Members.h"

#include "analysis/Defaults.h"
#include "analysis/Identity.h"
#include "lower/Lowering.h"
#include "lower/expressions/Packs.h"

using namespace clang;

namespace decoro {
namespace {

/// The member at `path`, as a slot.
Code slotAt(const Code &path) { return Helper::MemberSlot + "(" + path + ")"; }

} // namespace

Value Members::keepMemberwise(const Expr *core, const SlotRequest &request) {
  SmallVector<QualType> types;
  for (const Use &use : context_.facts.usesOf(core))
    types.push_back(use.core->getType());
  Storage storage =
      storageFor(types, core->isTypeDependent() || core->getType()->isVoidType(), context_);
  if (!storage.early)
    storage.type = writtenTypeOf(core, context_);
  return storeMemberwise(core, storage, request);
}

Value Members::storeMemberwise(const Expr *core, const Storage &storage,
                               const SlotRequest &request) {
  Slot slot = keeper_.slotFor(storage, context_.rangeOf(core), request);
  const Lifetime lifetime = request.life ? Lifetime::Beyond : Lifetime::FullExpression;
  slot.hasBuild = false;
  const SlotRef whole = builder_.addSlot(std::move(slot), storage.early, lifetime);
  buildMemberwise(core, named(whole));
  builder_.own(whole, lifetime, storage.needsDestruction);
  return Value::in(whole);
}

void Members::buildMemberwise(const Expr *core, const Code &whole) {
  const TokenRange range = context_.rangeOf(core);
  const Operands elements = context_.syntax.operandsOf(core);
  const bool expands = llvm::any_of(elements, isExpansion);
  std::vector<Member> members;
  for (const Use &use : context_.facts.usesOf(core)) {
    std::optional<std::vector<Member>> own = membersOf(use, "(*" + whole + ")", context_);
    if (!own || (expands && arrayOf(*own).empty()) ||
        (!members.empty() && (expands ? arrayOf(*own) != arrayOf(members) : *own != members)))
      return context_.refuse(range,
                             "this aggregate has to be built member by member round a suspension, "
                             "and one of its members cannot be",
                             "await into variables first, and build the object from those",
                             use.instance);
    members = std::move(*own);
    context_.writtenDefaults.insert(callIn(use.core));
  }
  if (expands)
    return buildElements(core, arrayOf(members));

  std::vector<SlotRef> guards;
  const Member *previous = nullptr;
  const Operand *element = elements.begin();
  for (const Member &member : members) {
    const Operand *written = member.byDefault.empty() ? element++ : nullptr;
    const auto evaluate = [&] {
      return written ? expressions_.operandValue(*written, Demand::Temporaries, {}, core).code
                     : member.byDefault;
    };
    if (member.field && member.field->isBitField()) {
      builder_.add(Build{Build::How::Assign, member.path, evaluate()});
      continue;
    }
    if (member.field && member.type->isReferenceType()) {
      const std::string type = context_.freshName("whole_type");
      builder_.add(StepKind::Inert, "using " + type + " = " +
                                        context_.standard("remove_reference_t<decltype((") +
                                        member.owner + "))>;");
      builder_.add(Build{Build::How::Refer,
                         Helper::ReferenceMemberSlot + "<decltype(" + member.path + ")>(" +
                             member.owner + ", __builtin_offsetof(" + type + ", " +
                             member.field->getName().str() + "))",
                         evaluate()});
      continue;
    }
    const Code name = slotAt(member.path);
    if (member.isElement && !(previous && previous->isElement && previous->owner == member.owner))
      guards.push_back(guardMember({}, range));
    previous = &member;
    if (written)
      buildMember(name, *written, core);
    else
      initializeMember(name, member.byDefault, member.type->isArrayType());
    if (member.isElement)
      guardElement(guards.back(), name);
    else
      guards.push_back(guardMember(name, range));
  }
  dismissMembers(guards);
}

/// For a list with a pack expansion, where the machine of each element builds it and guards it.
void Members::buildElements(const Expr *core, const Code &array) {
  const SlotRef guard = guardMember({}, context_.rangeOf(core));
  Code position = "0";
  for (const Operand &element : context_.syntax.operandsOf(core)) {
    if (!isExpansion(element)) {
      const Code name = slotAt(array + "[" + position + "]");
      buildMember(name, element, core);
      guardElement(guard, name);
      position += " + 1";
      continue;
    }
    const Operand pattern = operandAt(cast<PackExpansionExpr>(element.core)->getPattern());
    Packs(*this).runElements(*pattern.core, [&](Lowering &inner, const std::string &index) {
      const Code name = slotAt(array + "[" + position + " + decltype(" + index + ")::value]");
      Members(inner.walk).buildMember(name, pattern, core);
      Members(inner.walk).guardElement(guard, name);
      return Value{"true"};
    });
    position += " + " + lengthOf(*pattern.core, context_);
  }
  dismissMembers(guard);
}

void Members::guardElement(SlotRef guard, const Code &element) {
  builder_.add(StepKind::Expression, membersOf(guard) + Helper::Add + "(" + element + ");",
               "The element is built, and is destroyed if the array is never completed.");
}

SlotRef Members::guardMember(const Code &member, TokenRange origin) {
  Storage storage =
      storageFor({context_.ast.getConstantArrayType(context_.ast.VoidPtrTy, llvm::APInt(32, 3),
                                                    nullptr, ArraySizeModifier::Normal, 0)},
                 /*dependent=*/true, context_);
  storage.type = named(Helper::MemberGuard);
  storage.early = true;
  storage.way = Storage::Way::Elide;
  SlotRequest request = keeper_.temporaryRequest();
  request.name = "member";
  const Code guard = Helper::MemberGuard + "(" + member + ")";
  const SlotRef kept = *keeper_.store({guard}, storage, origin, request).slot;
  builder_.slot(kept).reason =
      (member.empty() ? "it destroys the finished elements of `" : "it destroys one member of `") +
      context_.source.text(origin) + "`, should the whole never be completed";
  return kept;
}

void Members::buildMember(const Code &name, const Operand &written, const Expr *list) {
  // Its temporaries have to outlive the suspensions of later members.
  if (needs_.isMemberwise(unparenthesized(written.core), /*split=*/true))
    return buildMemberwise(unparenthesized(written.core), name);
  const bool isArray = llvm::any_of(context_.facts.usesOf(written.core), [](const Use &use) {
    return use.outer()->getType()->isArrayType();
  });
  const Value value = expressions_.operandValue(written, Demand::Temporaries, {}, list);
  if (!mustNotBeReturned(context_.facts.usesOf(written.core), context_))
    return initializeMember(name, value.code, isArray);
  builder_.add(Build{Build::How::New, name,
                     typeIn(name) + (value.bare ? value.code : "(" + value.code + ")")});
}

void Members::initializeMember(const Code &name, const Code &value, bool isArray) {
  builder_.add(isArray ? Build{Build::How::New, name,
                               Helper::ArrayIn + "<decltype(" + name + ")>{" + value + "}"}
                       : Build{Build::How::Call, name, returning(value, typeIn(name))});
}

void Members::dismissMembers(ArrayRef<SlotRef> guards) {
  for (const SlotRef guard : guards)
    builder_.add(StepKind::Expression, membersOf(guard) + Helper::Dismiss + "();",
                 "The whole object is complete, and owns its members.");
}

} // namespace decoro
