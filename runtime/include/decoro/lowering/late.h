//===- decoro/lowering/late.h - Slots whose type is known only inside the body ----------------===//
//
// A closure or a local class cannot be named in the frame struct, which comes before the body. Its
// slot is added where the variable is declared:
//
//   auto &done_slot = decoro::extend<0, decltype(done_init())>(f);
//   auto &more_slot = decoro::extend<1, Local, decltype(done_slot)>(f);    // lies after slot 0
//
// Slots of sibling scopes follow the same slot, and so share storage. Temporaries stack up in the
// same way, by scratch(), in an area of their own after the variables: in `auto x = co_await y` the
// awaiter's type is known first and it dies first, and would otherwise leave a hole below x.
//
// Each use defines a friend function whose return type tells where the slot lies. The frame's size
// is read from those, and is still a constant.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_LATE_H
#define DECORO_LOWERING_LATE_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

namespace decoro {
namespace detail {

/// A slot at `Offset` from the frame, or from the start of the scratch area.
template <class Slot, bool Scratch, std::size_t Offset> struct alignas(Slot) placed : Slot {
  static constexpr bool in_scratch = Scratch;
  static constexpr std::size_t offset = Offset;
  static constexpr std::size_t end = Offset + sizeof(Slot);
};

struct nothing {
  static constexpr bool in_scratch = false;
  static constexpr std::size_t end = 0;
};

template <class Frame, std::size_t Number> struct late_key {
  friend DECORO_HD auto late_type(late_key);
};

template <class Frame, std::size_t Number, class Slot, bool Scratch, class Before>
struct late_definition {
  using first = std::conditional_t<Scratch, nothing, fields_of<Frame>>;
  using before =
      std::conditional_t<std::is_void<Before>::value, first, std::remove_reference_t<Before>>;
  using type = placed<Slot, Scratch, round_up(before::end, alignof(Slot))>;
  friend DECORO_HD auto late_type(late_key<Frame, Number>) { return static_cast<type *>(nullptr); }
};

/// Declared only. A slot in a discarded arm of `if constexpr` is never defined, and takes no room.
template <class Frame, std::size_t Number,
          class Pointer = decltype(late_type(late_key<Frame, Number>{}))>
DECORO_HD Pointer find_late(int);
template <class Frame, std::size_t Number> DECORO_HD nothing *find_late(...);

template <class Frame, std::size_t Number>
using late = std::remove_pointer_t<decltype(detail::find_late<Frame, Number>(0))>;

template <class... Slots> DECORO_HD constexpr std::size_t area_end(bool scratch) {
  const std::size_t ends[] = {0, (Slots::in_scratch == scratch ? Slots::end : 0)...};
  std::size_t most = 0;
  for (const std::size_t end : ends)
    most = larger(most, end);
  return most;
}

template <class... Slots> DECORO_HD constexpr std::size_t area_alignment(bool scratch) {
  const std::size_t alignments[] = {1, (Slots::in_scratch == scratch ? alignof(Slots) : 1)...};
  std::size_t most = 1;
  for (const std::size_t alignment : alignments)
    most = larger(most, alignment);
  return most;
}

template <class Frame, class = indices_below<Frame::late_slots>> struct late_areas;
template <class Frame, std::size_t... Numbers> struct late_areas<Frame, indices<Numbers...>> {
  static constexpr std::size_t scratch =
      round_up(larger(fields_of<Frame>::end, area_end<late<Frame, Numbers>...>(false)),
               area_alignment<late<Frame, Numbers>...>(true));
  static constexpr std::size_t end = scratch + area_end<late<Frame, Numbers>...>(true);
  static constexpr std::size_t alignment =
      larger(alignof(Frame), larger(area_alignment<late<Frame, Numbers>...>(false),
                                    area_alignment<late<Frame, Numbers>...>(true)));
  /// For a debugger: where the scratch area starts, and each slot.
  using late_types = void(text<static_cast<int>(scratch)> *, late<Frame, Numbers> *...);
};

/// Valid once the body has been instantiated.
template <class Frame> struct extent<Frame, true> : late_areas<Frame> {
  static constexpr std::size_t scratch = late_areas<Frame>::scratch;
};

/// Not constexpr, and with no deduced type, so that it is instantiated after the whole body.
template <class Frame> DECORO_HD DECORO_INLINE std::size_t scratch_offset() noexcept {
  return extent<Frame>::scratch;
}

template <class Placed, class Frame> DECORO_HD DECORO_INLINE Placed &locate(Frame &frame) noexcept {
  if constexpr (Placed::in_scratch)
    return *object_at<Placed>(&frame, scratch_offset<Frame>() + Placed::offset);
  else
    return *object_at<Placed>(&frame, Placed::offset);
}

} // namespace detail

/// Adds slot `Number` for a variable, after the late variable `Before` if there is one.
template <std::size_t Number, class T, class Before = void, std::size_t Align = 1, class Frame>
DECORO_HD DECORO_INLINE auto &extend(Frame &frame) noexcept {
  using definition = detail::late_definition<Frame, Number, slot<T, Align>, false, Before>;
  return detail::locate<typename definition::type>(frame);
}

/// Adds slot `Number` for a temporary, after the late temporary `Before` if there is one.
template <std::size_t Number, class T, class Before = void, class Frame>
DECORO_HD DECORO_INLINE auto &scratch(Frame &frame) noexcept {
  using definition = detail::late_definition<Frame, Number, slot<T>, true, Before>;
  return detail::locate<typename definition::type>(frame);
}

/// Slot `Number`, for code after the block that added it.
template <std::size_t Number, class Frame>
DECORO_HD DECORO_INLINE auto &extension(Frame &frame) noexcept {
  return detail::locate<detail::late<Frame, Number>>(frame);
}

} // namespace decoro

#pragma GCC diagnostic pop

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_LATE_H
