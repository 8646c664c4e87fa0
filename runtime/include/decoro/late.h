//===- decoro/late.h - Slots whose type is known only inside the body -----===//
//
// A closure or a local class cannot be named in the frame struct, which comes before the body. Its
// slot is added where the variable is declared:
//
//   auto &done_slot = decoro::extend<0, decltype(done_init())>(f);
//   auto &more_slot = decoro::extend<1, Local, decltype(done_slot)>(f);    // lies after slot 0
//
// Slots of sibling scopes follow the same slot, and so share storage. Each use of extend() defines
// a friend function whose return type tells where the slot ends. The frame's size is read from
// those, and is still a constant.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_LATE_H
#define DECORO_LATE_H

#include <decoro/config.h>
#include <decoro/slot.h>

#include <cstddef>
#include <type_traits>
#include <utility>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

namespace decoro {
namespace detail {

template <class Slot, std::size_t Offset> struct placed : Slot {
  static constexpr std::size_t offset = Offset;
  static constexpr std::size_t end = Offset + sizeof(Slot);
};

/// What the first late slot follows: the last field of the struct, without the padding after it.
template <class Frame> struct fields_of {
  struct probe : Frame {
    char after;
  };
  static constexpr std::size_t end = offsetof(probe, after);
};

template <class Frame, std::size_t Number> struct late_key {
  friend DECORO_HD auto late_type(late_key);
};

template <class Frame, std::size_t Number, class Slot, class Before> struct late_definition {
  using type = placed<Slot, round_up(Before::end, alignof(Slot))>;
  friend DECORO_HD auto late_type(late_key<Frame, Number>) { return static_cast<type *>(nullptr); }
};

/// Declared only. A slot in a discarded arm of `if constexpr` is never defined, and takes no room.
template <class Frame, std::size_t Number,
          class Pointer = decltype(late_type(late_key<Frame, Number>{}))>
DECORO_HD Pointer find_late(int);
template <class Frame, std::size_t Number> DECORO_HD placed<slot<void>, 0> *find_late(...);

template <class Frame, std::size_t Number>
using late = std::remove_pointer_t<decltype(detail::find_late<Frame, Number>(0))>;

/// How far the fields and the late slots reach. Valid once the body has been instantiated.
template <class Frame, class = std::make_index_sequence<Frame::late_slots>> struct extent;
template <class Frame, std::size_t... Numbers>
struct extent<Frame, std::index_sequence<Numbers...>> {
  DECORO_HD static constexpr std::size_t end() {
    std::size_t most = fields_of<Frame>::end;
    ((most = larger(most, late<Frame, Numbers>::end)), ...);
    return most;
  }
  DECORO_HD static constexpr std::size_t alignment() {
    std::size_t most = alignof(Frame);
    ((most = larger(most, alignof(late<Frame, Numbers>))), ...);
    return most;
  }
};

} // namespace detail

/// Adds slot `Number` to the frame, after the late slot `Before` if there is one.
template <std::size_t Number, class T, class Before = void, std::size_t Align = 1, class Frame>
DECORO_HD DECORO_INLINE auto &extend(Frame &frame) noexcept {
  using before = std::conditional_t<std::is_void<Before>::value, detail::fields_of<Frame>,
                                    std::remove_reference_t<Before>>;
  using added = typename detail::late_definition<Frame, Number, slot<T, Align>, before>::type;
  return *detail::object_at<added>(&frame, added::offset);
}

/// Slot `Number`, for code after the block that added it.
template <std::size_t Number, class Frame>
DECORO_HD DECORO_INLINE auto &extension(Frame &frame) noexcept {
  using added = detail::late<Frame, Number>;
  return *detail::object_at<added>(&frame, added::offset);
}

} // namespace decoro

#pragma GCC diagnostic pop
#endif // DECORO_LATE_H
