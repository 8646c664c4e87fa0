//===- Vocabulary.cpp - The runtime's names for a machine's terms ---------===//

#include "emit/Vocabulary.h"

#include "llvm/Support/ErrorHandling.h"

namespace decoro {
namespace {

constexpr llvm::StringLiteral core = "", nesting = "nesting/nested";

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
    return {"closure", "closure"};
  case Helper::PackOfSlots:
    return {"pack", "pack"};
  case Helper::Movable:
    return {"movable", "operands"};
  case Helper::SwitchValue:
    return {"switch_value", "operands"};
  case Helper::CoReturnWith:
    return {"co_return_with", "awaits"};
  case Helper::Declared:
    return {"declared"};
  case Helper::Plain:
    return {"plain", "operands"};
  case Helper::TypeAlias:
    return {"type", "operands"};
  case Helper::Trivial:
    return {"trivial", "locals"};
  case Helper::Scalar:
    return {"scalar", "locals"};
  case Helper::Pinned:
    return {"pinned", "operands"};
  case Helper::Bound:
    return {"bound", "operands"};
  case Helper::Referred:
    return {"referred", "locals"};
  case Helper::Conversions:
    return {"conversions", "operands"};
  case Helper::BoundToPacked:
    return {"bound_to_packed", "locals"};
  case Helper::ArrayIn:
    return {"array_in", "locals"};
  case Helper::ArrayElementIn:
    return {"element_in", "locals"};
  case Helper::LengthIn:
    return {"length_in", "locals"};
  case Helper::AsAuto:
    return {"as_auto", "locals"};
  case Helper::AsIs:
    return {"as_is", "locals"};
  case Helper::CopyOf:
    return {"copy_of", "in_place"};
  case Helper::Lvalue:
    return {"lvalue", "operands"};
  case Helper::Move:
    return {"move", "operands"};
  case Helper::Arrow:
    return {"arrow", "operands"};
  case Helper::ArrowStep:
    return {"arrow_step", "operands"};
  case Helper::StandIn:
    return {"stand_in", "locals"};
  case Helper::HasDestructor:
    return {"detail::has_destructor"};
  case Helper::Larger:
    return {"detail::larger"};
  case Helper::BeginOf:
    return {"begin_of", "ranges"};
  case Helper::EndOf:
    return {"end_of", "ranges"};
  case Helper::RangeBegin:
    return {"range_begin", "ranges"};
  case Helper::RangeEnd:
    return {"range_end", "ranges"};
  case Helper::LengthOf:
    return {"length_of", "locals"};
  case Helper::ListOf:
    return {"list_of", "operands"};
  case Helper::ElementPointer:
    return {"element_pointer", "operands"};
  case Helper::TupleElement:
    return {"element", "bindings"};
  case Helper::TupleElements:
    return {"elements_of", "bindings"};
  case Helper::MemberSlot:
    return {"member", "members"};
  case Helper::ReferenceMemberSlot:
    return {"reference_member", "members"};
  case Helper::Reserved:
    return {"reserved", "members"};
  case Helper::AwaitableOf:
    return {"awaitable_of", "awaits"};
  case Helper::AwaiterOf:
    return {"awaiter_of", "awaits"};
  case Helper::Expect:
    return {"expect", "awaits"};
  case Helper::Suspending:
    return {"suspending", "calls"};
  case Helper::Awaiting:
    return {"awaiting", "calls"};
  case Helper::Calls:
    return {"calls", "calls"};
  case Helper::WithCalls:
    return {"with_calls", "calls"};
  case Helper::CallTag:
    return {"call", "calls"};
  case Helper::Nested:
    return {"nested", nesting};
  case Helper::Elided:
    return {"elided", nesting};
  case Helper::Allocated:
    return {"allocated", nesting};
  case Helper::On:
    return {"on", core, Unqualified};
  case Helper::Start:
    return {"start", core, Unqualified};
  case Helper::StartInPlace:
    return {"start_in_place", core, Unqualified};
  case Helper::InPlace:
    return {"in_place", "in_place"};
  case Helper::InPlaceIfPlain:
    return {"in_place_if_plain", "in_place"};
  case Helper::ArgumentOf:
    return {"argument_of", "in_place"};
  case Helper::Passed:
    return {"passed", "in_place"};
  case Helper::ReplicaTag:
    return {"replica", "in_place"};
  case Helper::Sample:
    return {"sample", "operands"};
  case Helper::ElementBase:
    return {"element_base", "expansion"};
  case Helper::Elements:
    return {"elements", "expansion"};
  case Helper::LeftFold:
    return {"left_fold", "expansion"};
  case Helper::RightFold:
    return {"right_fold", "expansion"};
  case Helper::Nth:
    return {"nth", "expansion"};
  case Helper::NthType:
    return {"nth_type", "expansion"};
  case Helper::NthValue:
    return {"nth_value", "expansion"};
  case Helper::ApplyUnlessVoid:
    return {"apply_unless_void", "expansion"};
  case Helper::CheckedAwaitableOf:
    return {"checked_awaitable_of", "unsettled"};
  case Helper::CheckedAwaiterOf:
    return {"checked_awaiter_of", "unsettled"};
  case Helper::CheckArrow:
    return {"check_arrow", "unsettled"};
  case Helper::CheckCall:
    return {"check_call", "unsettled"};
  case Helper::CheckConstruction:
    return {"check_construction", "unsettled"};
  case Helper::CheckMember:
    return {"check_member", "unsettled"};
  case Helper::Once:
    return {"once", "statics"};
  case Helper::FirstPass:
    return {"first_pass", "statics"};
  case Helper::AtExit:
    return {"at_exit", "statics"};
  case Helper::NativeOr:
    return {"native_or", "statics"};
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
    return {"DECORO_FIND_CO_AWAIT", "awaits", Unqualified};
  case Helper::MemberProbe:
    return {"DECORO_MEMBER", "unsettled", Unqualified};
  case Helper::FunctionProbe:
    return {"DECORO_FUNCTION", "unsettled", Unqualified};
  case Helper::Outdated:
    return {"DECORO_OUTDATED", core, Unqualified};
  case Helper::NotConstant:
    return {"DECORO_NOT_CONSTANT", "locals", Unqualified};
  case Helper::NameAssertions:
    return {"DECORO_NAME_ASSERTIONS", "calls", Unqualified};
  case Helper::OneCopy:
    return {"DECORO_ONE_COPY", "one_copy", Unqualified};
  case Helper::OneCopyBefore:
    return {"DECORO_ONE_COPY_BEFORE", "one_copy", Unqualified};
  case Helper::OneCopyAfter:
    return {"DECORO_ONE_COPY_AFTER", "one_copy", Unqualified};
  case Helper::Wrapper:
    return {"DECORO_WRAPPER", core, Unqualified};
  case Helper::FindFolded:
    return {"DECORO_FIND_FOLDED", "statics", Unqualified};
  case Helper::FindNative:
    return {"DECORO_FIND_NATIVE", "statics", Unqualified};
  case Helper::FoundNative:
    return {"DECORO_FOUND_NATIVE", "statics", Unqualified};
  case Helper::ReferenceOf:
    return {"reference_of", "ranges"};
  case Helper::ElementOf:
    return {"element_of", "ranges"};
  case Helper::MemberGuard:
    return {"member_guard", "members"};
  case Helper::AsConst:
    return {"as_const", "operands"};
  case Helper::Add:
    return {"add", core, Unqualified};
  case Helper::Dismiss:
    return {"dismiss", core, Unqualified};
  case Helper::AwaitResume:
    return {"await_resume", core, Unqualified};
  case Helper::Get:
    return {"get", core, Unqualified};
  }
  llvm_unreachable("every helper has a name");
}

} // namespace

Code spelled(const Code &code, const Machine &coroutine) {
  RuntimeHeaders unused;
  return Vocabulary(coroutine, unused).spell(code);
}

llvm::StringRef spellingOf(Helper helper) { return wordFor(helper).name; }

std::string Vocabulary::runtime(llvm::StringRef name, llvm::StringRef header) const {
  if (!header.empty())
    headers_.insert(
        ((header.contains('/') ? "decoro/" : "decoro/lowering/") + header + ".h").str());
  return (coroutine_.names.hidesRuntime ? "::decoro::" : "decoro::") + name.str();
}

std::string Vocabulary::standard(llvm::StringRef name) const {
  return (coroutine_.names.hidesStandard ? "::std::" : "std::") + name.str();
}

Code Vocabulary::typeOf(const Slot &slot) const {
  const bool isAligned = !slot.alignment.empty() && slot.role != Slot::Role::Parameter;
  return (slot.bit ? runtime("owner<", "cleanups") + slot.type + ", " + std::to_string(*slot.bit)
                   : runtime("slot<") + slot.type) +
         (isAligned ? ", " + slot.alignment : Code()) + ">";
}

Code Vocabulary::listOf(const Machine &machine, llvm::ArrayRef<SlotId> slots,
                        Finding finding) const {
  const bool inStruct = finding == Finding::InStruct;
  return joined(llvm::map_range(slots, [&](SlotId id) {
    const Slot &slot = machine.slots[id];
    if (slot.home == Slot::Home::Late && finding != Finding::Now)
      return runtime("later<", "late") + slot.name + ">(" +
             (inStruct ? "*this" : machine.names.frame) + ")";
    return inStruct ? slot.name : spell({machine.number, id});
  }));
}

std::string Vocabulary::spell(SlotRef ref) const {
  const Machine &machine = coroutine_.numbered(ref.machine);
  const Slot &slot = machine.slots[ref.id];
  if (slot.home == Slot::Home::Field)
    return machine.names.frame + "." + slot.name;
  return slot.home == Slot::Home::Stack
             ? slot.name
             : runtime("late<", "late") + slot.name + ">(" + machine.names.frame + ")";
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
  case TermKind::Handle:
    return coroutine_.names.frame + ".handle()";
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
