//===- Helpers.h - What generated code may ask of the runtime -------------===//
//
// A machine names a helper by its enumerator. emit/Vocabulary.cpp has the name that the runtime
// gives it, and the header that declares and describes it.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_MACHINE_HELPERS_H
#define DECORO_MACHINE_HELPERS_H

#include <cstdint>

namespace decoro {

enum class Helper : std::uint8_t {
  // The frame and its parameters
  FrameBase,
  Closure,
  PackOfSlots,
  Movable,
  SwitchValue,
  CoReturnWith,

  // Types of slots, and values on their way into them
  Declared,
  Plain,
  TypeAlias,
  Scalar,
  Trivial,
  Pinned,
  Bound,
  Referred,
  Conversions,
  BoundToPacked,
  ArrayIn,
  ArrayElementIn,
  LengthIn,
  AsAuto,
  AsIs,
  CopyOf,
  Lvalue,
  AsConst,
  Move,
  Arrow,
  ArrowStep,
  StandIn,
  HasDestructor,
  Larger,

  // Ranges, lists and structured bindings
  BeginOf,
  ReferenceOf,
  ElementOf,
  EndOf,
  RangeBegin,
  RangeEnd,
  LengthOf,
  ListOf,
  ElementPointer,
  TupleElement,
  TupleElements,
  MemberSlot,
  ReferenceMemberSlot,
  MemberGuard,
  Reserved,

  // Awaiting
  AwaitableOf,
  AwaiterOf,
  Expect,
  Suspending,
  Awaiting,
  Calls,
  WithCalls,
  CallTag,

  // Rooms for the frames of callees
  Nested,
  Elided,
  Allocated,

  // Arguments that are passed as they lie
  InPlace,
  InPlaceIfPlain,
  ArgumentOf,
  Passed,
  ReplicaTag,
  Sample,

  // Packs
  ElementBase,
  Elements,
  LeftFold,
  RightFold,
  Nth,
  NthType,
  NthValue,
  ApplyUnlessVoid,

  // Checks in a header that is lowered alone
  CheckedAwaitableOf,
  CheckedAwaiterOf,
  CheckArrow,
  CheckCall,
  CheckConstruction,
  CheckMember,

  // Static locals
  Once,
  FirstPass,
  AtExit,
  NativeOr,

  // Members of the above, which follow a `.`, `->` or `::`
  Get,
  On,
  Start,
  StartInPlace,

  Dismiss,
  Add,
  Storage,
  Build,
  Bind,
  Room,
  Finish,
  Release,
  ObjectAddress,
  FromEnd,
  Apply,
  ApplyLast,
  ConversionOf,

  // Macros
  CoAwait,
  FindCoAwait,
  MemberProbe,
  FunctionProbe,
  Outdated,
  NotConstant,
  NameAssertions,
  OneCopy,
  OneCopyBefore,
  OneCopyAfter,
  Wrapper,
  FindFolded,
  FindNative,
  FoundNative,

  // The one call of an awaiter that is left in a residual
  AwaitResume,
};

// Names that generated ones have to keep clear of.

constexpr const char *runtimeNamespace = "decoro";
/// What a frame struct inherits or needs to name, and what it may declare besides its fields.
constexpr const char *inheritedMembers[] = {
    "promise",          "handle",      "resume_entry",    "destroy_entry",  "result_type",
    "promise_type",     "frame",       "header",          "unwind",         "DECORO_INFO",
    "decoro_inlinable", "decoro_last", "decoro_metadata", runtimeNamespace, "std"};
constexpr const char *ownMembers[] = {"label", "nesting", "size_limit", "late_slots",
                                      "result_slot"};

} // namespace decoro

#endif
