//===- decoro/frame_for.h - A frame's size, and storage of exactly that ---===//
//
//   Task blink(int pin) { ... }
//
//   static_assert(decoro::frame_size<blink> <= 128);
//   static decoro::frame_for<blink> storage;
//   Task task = storage.start(13);                 // blink(13), with its frame in `storage`
//
// The coroutine is defined further up, and is no template. The frames that are nested in its own
// are counted. A native frame has no constant size: there the figures are those of its two entries,
// and start() makes an ordinary call. decoro's own parse sees the same.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_FRAME_FOR_H
#define DECORO_FRAME_FOR_H

#include <decoro/nesting/nested.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {
namespace detail {

template <auto Function, class = void> struct frame_of {
  static_assert(
      DECORO_NATIVE || sizeof(Function) == 0,
      "decoro: lower the coroutine together with the code that asks for its frame's size");
  static constexpr std::size_t size = sizeof(header), alignment = alignof(header);

  DECORO_EITHER_SIDE
  template <class... Args> DECORO_HD static auto begin(bool, void *, Args &...args) {
    return signature<decltype(Function)>::call(Function, args...);
  }
};

template <auto Function> struct frame_of<Function, std::void_t<callee_at<Function>>> {
  using callee = callee_at<Function>;
  static constexpr std::size_t size = callee::machine::size, alignment = callee::machine::alignment;

  DECORO_EITHER_SIDE
  template <class... Args> DECORO_HD static auto begin(bool in_use, void *room, Args &...args) {
    if (in_use)
      return detail::fail_allocation<typename callee::machine::promise_type,
                                     typename callee::result_type>();
    return callee::begin(given_room{room}, args...);
  }
};

} // namespace detail

// decoro looks for the uses of these three, and has each of those coroutines make itself known.

template <auto Function> inline constexpr std::size_t frame_size = detail::frame_of<Function>::size;
template <auto Function>
inline constexpr std::size_t frame_alignment = detail::frame_of<Function>::alignment;

/// Holds one frame of `Function` at a time, and must outlive it. `start(args...)` calls a function,
/// and `on(object).start(args...)` a member. If it is in use, that is an allocation failure.
template <auto Function>
class frame_for : public detail::signature<decltype(Function)>::template base<frame_for<Function>> {
public:
  DECORO_HD constexpr frame_for() noexcept : head_{} {}
  frame_for(const frame_for &) = delete;
  frame_for &operator=(const frame_for &) = delete;

  DECORO_HD bool in_use() const noexcept {
    const void *const frame = bytes_;
    return static_cast<const detail::frame_entry *>(frame)[1];
  }

  DECORO_EITHER_SIDE
  template <class... Args> DECORO_HD auto begin(Args &...args) {
    return detail::frame_of<Function>::begin(in_use(), bytes_, args...);
  }

private:
  // The union spares the constructor from filling the rest.
  union {
    detail::header head_;
    alignas(detail::frame_of<
            Function>::alignment) unsigned char bytes_[detail::frame_of<Function>::size];
  };
};

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_FRAME_FOR_H
