//===- decoro/lowering/late.h - Slots whose type is known only inside the body ----------------===//
//
// A closure or a local class cannot be named in the frame struct, which comes before the body. Its
// slot is added where the variable is declared:
//
//   enum : unsigned { done_slot, more_slot };               // before the struct
//   decoro::emplace<done_slot>(f, [&] { return [] { ... }; });
//   decoro::extend<more_slot, Local, done_slot>(f);         // lies after done_slot
//   ::new (decoro::late_slot<more_slot>(f).storage()) Local;
//
// Slots of sibling scopes follow the same slot, and so share storage. Temporaries stack up in the
// same way, in a *scratch* area of their own after the variables: in `auto x = co_await y` the
// awaiter's type is known first and it dies first, and would otherwise leave a hole below x.
//
// Each use defines a friend function whose return type tells where the slot lies. The frame's size
// is read from those, and is still a constant.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_LATE_H
#define DECORO_LOWERING_LATE_H

#include <decoro/lowering/cleanups.h>

DECORO_WRAPPERS_BEGIN

#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

namespace decoro {

/// In place of the slot that a late slot goes after.
inline constexpr unsigned first = ~0U;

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
  friend DECORO_HD void end_late(late_key, Frame &, unsigned char *);
};

/// Declared only. A slot in a discarded arm of `if constexpr` is never defined, and takes no room.
template <class Frame, std::size_t Number,
          class Pointer = decltype(late_type(late_key<Frame, Number>{}))>
DECORO_HD Pointer find_late(int);
template <class Frame, std::size_t Number> DECORO_HD nothing *find_late(...);

template <class Frame, std::size_t Number>
using late_slot = std::remove_pointer_t<decltype(detail::find_late<Frame, Number>(0))>;

template <class Frame, unsigned Before, bool Scratch> struct ends_at {
  static constexpr std::size_t end = late_slot<Frame, Before>::end;
};
template <class Frame> struct ends_at<Frame, first, true> : nothing {};
template <class Frame> struct ends_at<Frame, first, false> : fields_of<Frame> {};

template <class Frame, std::size_t Number, class Slot, bool Scratch, unsigned Before>
struct late_definition {
  using type = placed<Slot, Scratch, round_up(ends_at<Frame, Before, Scratch>::end, alignof(Slot))>;
  friend DECORO_HD auto late_type(late_key<Frame, Number>) { return static_cast<type *>(nullptr); }
};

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

template <class Placed, class Frame> DECORO_HD DECORO_ALWAYS Placed &locate(Frame &frame) noexcept;

/// In a template, Clang instantiates all that a local struct's members call as soon as the struct
/// ends, when no late slot exists yet. So unwind() calls a friend, which only this defines.
template <class Frame, std::size_t Number> struct late_ending {
  friend DECORO_HD void end_late(late_key<Frame, Number>, [[maybe_unused]] Frame &frame,
                                 [[maybe_unused]] unsigned char *bits) {
    using owner = late_slot<Frame, Number>;
    if constexpr (!is_same<owner, nothing>)
      if constexpr (owner::bit != 0)
        detail::end_if_alive(detail::locate<owner>(frame), bits[owner::byte], owner::bit);
  }
};

template <class Frame, class = indices_below<Frame::late_slots>> struct late_areas;
template <class Frame, std::size_t... Numbers>
struct late_areas<Frame, indices<Numbers...>> : late_ending<Frame, Numbers>... {
  static constexpr std::size_t scratch =
      round_up(larger(fields_of<Frame>::end, area_end<late_slot<Frame, Numbers>...>(false)),
               area_alignment<late_slot<Frame, Numbers>...>(true));
  static constexpr std::size_t end = scratch + area_end<late_slot<Frame, Numbers>...>(true);
  static constexpr std::size_t alignment =
      larger(alignof(Frame), larger(area_alignment<late_slot<Frame, Numbers>...>(false),
                                    area_alignment<late_slot<Frame, Numbers>...>(true)));
  /// For a debugger: where the scratch area starts, and each slot.
  using late_types = void(text<static_cast<int>(scratch)> *, late_slot<Frame, Numbers> *...);
};

/// Valid once the body has been instantiated.
template <class Frame> struct extent<Frame, true> : late_areas<Frame> {
  static constexpr std::size_t scratch = late_areas<Frame>::scratch;
};

/// Not constexpr, and with no deduced type, so that it is instantiated after the whole body.
template <class Frame> DECORO_HD DECORO_ALWAYS std::size_t scratch_offset() noexcept {
  return extent<Frame>::scratch;
}

template <class Placed, class Frame> DECORO_HD DECORO_ALWAYS Placed &locate(Frame &frame) noexcept {
  if constexpr (Placed::in_scratch)
    return *object_at<Placed>(&frame, scratch_offset<Frame>() + Placed::offset);
  else
    return *object_at<Placed>(&frame, Placed::offset);
}

} // namespace detail

/// Slot `Number`, for code after the place that added it.
template <unsigned Number, class Frame> DECORO_HD DECORO_ALWAYS auto &late(Frame &frame) noexcept {
  return detail::locate<detail::late_slot<Frame, Number>>(frame);
}

/// Adds slot `Number` for a variable, after the late variable `Before`.
template <unsigned Number, class T, unsigned Before = first, std::size_t Align = 1, class Frame>
DECORO_HD DECORO_ALWAYS auto extend(Frame &) noexcept {
  static_cast<void>(
      sizeof(detail::late_definition<Frame, Number, owner<T, Number, Align>, false, Before>));
}
/// The same for a temporary, after the late temporary `Before`.
template <unsigned Number, class T, unsigned Before = first, class Frame>
DECORO_HD DECORO_ALWAYS auto extend_scratch(Frame &) noexcept {
  static_cast<void>(sizeof(detail::late_definition<Frame, Number, owner<T, Number>, true, Before>));
}

/// Adds a slot for what `init` returns, and builds that in it.
DECORO_EITHER_SIDE
template <unsigned Number, unsigned Before = first, bool Scratch = false, class Frame, class Init>
DECORO_HD DECORO_ALWAYS auto &emplace(Frame &frame, Init init) {
  using definition =
      detail::late_definition<Frame, Number, owner<decltype(init()), Number>, Scratch, Before>;
  auto &added = detail::locate<typename definition::type>(frame);
  added.build(init);
  return added;
}
template <unsigned Number, unsigned Before = first, class Frame, class Init>
DECORO_HD DECORO_ALWAYS auto &emplace_scratch(Frame &frame, Init init) {
  return decoro::emplace<Number, Before, true>(frame, init);
}

/// Stands for a slot that may be added further down, or never. It is looked up after the whole
/// body.
template <unsigned Number, class Frame> struct late_owner {
  DECORO_HD DECORO_ALWAYS void destroy_in(unsigned char *bits) {
    end_late(detail::late_key<Frame, Number>{}, frame, bits);
  }
  Frame &frame;
};
template <unsigned Number, class Frame>
DECORO_HD DECORO_INLINE late_owner<Number, Frame> later(Frame &frame) noexcept {
  return {frame};
}

} // namespace decoro

#pragma GCC diagnostic pop

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_LATE_H
