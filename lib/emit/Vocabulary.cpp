//===- Vocabulary.cpp - The runtime's names for a machine's terms ---------===//

#include "emit/Vocabulary.h"

#include "llvm/Support/ErrorHandling.h"

namespace decoro {
namespace {

constexpr llvm::StringLiteral core = "";

enum Form : std::uint8_t { InNamespace, Unqualified };

struct Word {
  llvm::StringRef name, header = core;
  Form form = InNamespace;
};

Word wordFor(Helper helper) {
  switch (helper) {
  case Helper::FrameBase:
    return {"frame"};
  case Helper::Closure:
    return {"closure"};
  case Helper::PackOfSlots:
    return {"pack"};
  case Helper::Movable:
    return {"movable"};
  case Helper::SwitchValue:
    return {"switch_value"};
  case Helper::CoReturnWith:
    return {"co_return_with"};
  case Helper::Declared:
    return {"declared"};
  case Helper::Plain:
    return {"plain"};
  case Helper::TypeAlias:
    return {"type"};
  case Helper::Scalar:
    return {"scalar"};
  case Helper::Pinned:
    return {"pinned"};
  case Helper::Bound:
    return {"bound"};
  case Helper::Referred:
    return {"referred"};
  case Helper::Conversions:
    return {"conversions"};
  case Helper::BoundToPacked:
    return {"bound_to_packed"};
  case Helper::ArrayIn:
    return {"array_in"};
  case Helper::ArrayElementIn:
    return {"element_in"};
  case Helper::LengthIn:
    return {"length_in"};
  case Helper::AsAuto:
    return {"as_auto"};
  case Helper::AsIs:
    return {"as_is"};
  case Helper::CopyOf:
    return {"copy_of"};
  case Helper::Lvalue:
    return {"lvalue"};
  case Helper::Move:
    return {"move"};
  case Helper::Arrow:
    return {"arrow"};
  case Helper::ArrowStep:
    return {"arrow_step"};
  case Helper::StandIn:
    return {"stand_in"};
  case Helper::HasDestructor:
    return {"detail::has_destructor"};
  case Helper::Larger:
    return {"detail::larger"};
  case Helper::BeginOf:
    return {"begin_of"};
  case Helper::EndOf:
    return {"end_of"};
  case Helper::RangeBegin:
    return {"range_begin"};
  case Helper::RangeEnd:
    return {"range_end"};
  case Helper::LengthOf:
    return {"length_of"};
  case Helper::ListOf:
    return {"list_of"};
  case Helper::ElementPointer:
    return {"element_pointer"};
  case Helper::TupleElement:
    return {"element"};
  case Helper::TupleElements:
    return {"elements_of"};
  case Helper::MemberSlot:
    return {"piece"};
  case Helper::ReferenceMemberSlot:
    return {"reference_piece"};
  case Helper::Reserved:
    return {"reserved"};
  case Helper::AwaitableOf:
    return {"awaitable_of"};
  case Helper::AwaiterOf:
    return {"awaiter_of"};
  case Helper::Expect:
    return {"expect"};
  case Helper::Suspending:
    return {"suspending"};
  case Helper::Awaiting:
    return {"awaiting"};
  case Helper::Calls:
    return {"calls"};
  case Helper::WithCalls:
    return {"with_calls"};
  case Helper::CallTag:
    return {"call"};
  case Helper::InPlace:
    return {"in_place"};
  case Helper::InPlaceIfPlain:
    return {"in_place_if_plain"};
  case Helper::ArgumentOf:
    return {"argument_of"};
  case Helper::Passed:
    return {"passed"};
  case Helper::ReplicaTag:
    return {"replica"};
  case Helper::Sample:
    return {"sample"};
  case Helper::ElementBase:
    return {"part"};
  case Helper::Elements:
    return {"parts"};
  case Helper::LeftFold:
    return {"left_fold"};
  case Helper::RightFold:
    return {"right_fold"};
  case Helper::Nth:
    return {"nth"};
  case Helper::NthType:
    return {"nth_type"};
  case Helper::NthValue:
    return {"nth_value"};
  case Helper::ApplyUnlessVoid:
    return {"apply_unless_void"};
  case Helper::CheckedAwaitableOf:
    return {"checked_awaitable_of"};
  case Helper::CheckedAwaiterOf:
    return {"checked_awaiter_of"};
  case Helper::CheckArrow:
    return {"check_arrow"};
  case Helper::CheckCall:
    return {"check_call"};
  case Helper::CheckConstruction:
    return {"check_construction"};
  case Helper::CheckMember:
    return {"check_member"};
  case Helper::Once:
    return {"once"};
  case Helper::FirstPass:
    return {"first_pass"};
  case Helper::AtExit:
    return {"at_exit"};
  case Helper::NativeOr:
    return {"native_or"};
  case Helper::Storage:
    return {"storage", core, Unqualified};
  case Helper::Build:
    return {"build", core, Unqualified};
  case Helper::Bind:
    return {"bind", core, Unqualified};
  case Helper::Room:
    return {"room", core, Unqualified};
  case Helper::Finish:
    return {"finish", core, Unqualified};
  case Helper::Release:
    return {"release", core, Unqualified};
  case Helper::ObjectAddress:
    return {"object_address", core, Unqualified};
  case Helper::FromEnd:
    return {"from_end", core, Unqualified};
  case Helper::Apply:
    return {"apply", core, Unqualified};
  case Helper::ApplyLast:
    return {"apply_last", core, Unqualified};
  case Helper::ConversionOf:
    return {"of", core, Unqualified};
  case Helper::CoAwait:
    return {"DECORO_CO_AWAIT", core, Unqualified};
  case Helper::FindCoAwait:
    return {"DECORO_FIND_CO_AWAIT", core, Unqualified};
  case Helper::MemberProbe:
    return {"DECORO_MEMBER", core, Unqualified};
  case Helper::FunctionProbe:
    return {"DECORO_FUNCTION", core, Unqualified};
  case Helper::Outdated:
    return {"DECORO_OUTDATED", core, Unqualified};
  case Helper::NotConstant:
    return {"DECORO_NOT_CONSTANT", core, Unqualified};
  case Helper::NameAssertions:
    return {"DECORO_NAME_ASSERTIONS", core, Unqualified};
  case Helper::OneCopy:
    return {"DECORO_ONE_COPY", core, Unqualified};
  case Helper::OneCopyBefore:
    return {"DECORO_ONE_COPY_BEFORE", core, Unqualified};
  case Helper::OneCopyAfter:
    return {"DECORO_ONE_COPY_AFTER", core, Unqualified};
  case Helper::Wrapper:
    return {"DECORO_WRAPPER", core, Unqualified};
  case Helper::FindFolded:
    return {"DECORO_FIND_FOLDED", core, Unqualified};
  case Helper::FindNative:
    return {"DECORO_FIND_NATIVE", core, Unqualified};
  case Helper::FoundNative:
    return {"DECORO_FOUND_NATIVE", core, Unqualified};
  case Helper::Get:
    return {"get", core, Unqualified};
  }
  llvm_unreachable("every helper has a name");
}

} // namespace

llvm::StringRef spellingOf(Helper helper) { return wordFor(helper).name; }

std::string Vocabulary::runtime(llvm::StringRef name, llvm::StringRef header) const {
  if (!header.empty())
    headers_.insert(header);
  return (coroutine_.names.hidesRuntime ? "::decoro::" : "decoro::") + name.str();
}

std::string Vocabulary::standard(llvm::StringRef name) const {
  return (coroutine_.names.hidesStandard ? "::std::" : "std::") + name.str();
}

Code Vocabulary::typeOf(const Slot &slot) const {
  const bool isAligned = !slot.alignment.empty() && slot.role != Slot::Role::Parameter;
  return runtime(slot.isBrief ? "brief_slot<" : "slot<") + slot.type +
         (isAligned ? ", " + slot.alignment : Code()) + ">";
}

std::string Vocabulary::findLate(const Machine &machine, const Slot &slot) const {
  return runtime("extension<") + std::to_string(slot.lateNumber) + ">(" + machine.names.frame + ")";
}

std::string Vocabulary::spell(SlotRef ref) const {
  const Machine &machine = coroutine_.numbered(ref.machine);
  const Slot &slot = machine.slots[ref.id];
  if (slot.home == Slot::Home::Field)
    return machine.names.frame + "." + slot.name;
  return slot.isJumpedOver ? findLate(machine, slot) : slot.name;
}

Code Vocabulary::spell(const Code::Piece &piece, const Code &attributes) const {
  const std::optional<TermKind> kind = termIn(piece);
  if (!kind)
    return piece.kind == Code::Kind::Name ? piece.text : Code(piece);
  const SlotRef slot{piece.term.owner, piece.term.index};
  switch (*kind) {
  case TermKind::Helper:
  case TermKind::RootedHelper: {
    const Word word = wordFor(static_cast<Helper>(piece.term.index));
    const std::string qualified = runtime(word.name, word.header);
    if (word.form == Unqualified)
      return word.name.str();
    return kind == TermKind::RootedHelper && !coroutine_.names.hidesRuntime ? "::" + qualified
                                                                            : qualified;
  }
  case TermKind::Slot:
    return spell(slot);
  case TermKind::Object:
    return "*" + spell(slot);
  case TermKind::Value:
    return spell(slot) + ".get()";
  case TermKind::Members:
    return spell(slot) + "->";
  case TermKind::Promise:
    return coroutine_.names.frame + ".promise";
  case TermKind::Pack:
    return coroutine_.numbered(piece.term.owner).packs[piece.term.index].name;
  case TermKind::Captures:
    return {};
  case TermKind::Attributes:
    return attributes;
  case TermKind::BareAttributes:
    return attributes.empty() ? Code() : "()" + attributes;
  }
  llvm_unreachable("every kind of term is handled");
}

Code Vocabulary::spell(const Code &code, const Code &attributes) const {
  return mapPieces(code, [&](const Code::Piece &piece) { return spell(piece, attributes); });
}

} // namespace decoro
