//===- decoro/nesting/nested.h - A callee's frame inside its caller's -----===//
//
// In `co_await word(i)` the callee's frame dies with the full-expression. So the caller has a room
// for it, and calls its body directly:
//
//   decoro::slot<decoro::nested<&word>> word_1;
//   ...
//   ::new (f.awaiter_1.storage()) auto(f.word_1->start(i));
//   f.label = 1;
//   if (auto next = f.word_1->run(f.awaiter_1->await_suspend(f.handle()), f)) return next;
//   resume_1:
//
// decoro writes run() only where it has proved that nothing is thrown out of the callee, and that
// neither await_suspend() on the way there and back lets anything else run.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_NESTING_NESTED_H
#define DECORO_NESTING_NESTED_H

#include <decoro/nesting/callee.h>

#if DECORO_CHECKS_ROOMS && __STDC_HOSTED__
#include <cstdio>
#endif

DECORO_WRAPPERS_BEGIN

namespace decoro {
namespace detail {

/// The most direct calls of recursive coroutines that are on the stack at once.
inline constexpr unsigned char deepest_call = 16;
/// The registry has to see the caller suspend and resume, so with it each call is a transfer.
inline constexpr bool is_watched = registry::record_size != 0;

/// What `caller` does once a direct call, made at `label`, has returned `target`.
template <class Frame, class Label>
DECORO_HD DECORO_INLINE next after_call(void *target, Frame &caller, Label label) noexcept {
  if (DECORO_LIKELY(target == detail::ended(&caller) && caller.label == label))
    return not_suspended;
  return {transferred, detail::without_request(target)};
}

/// The frame of a coroutine that has been compiled.
template <class Callee> struct exact_room {
  static constexpr std::size_t size = Callee::machine::size, alignment = Callee::machine::alignment;

  DECORO_EITHER_SIDE
  template <class... Args> DECORO_HD DECORO_INLINE static auto begin(void *room, Args &...args) {
    return Callee::begin(given_room{room}, args...);
  }
  DECORO_HD DECORO_INLINE static void *step(void *frame, void *caller) {
    return Callee::template step<true>(frame, caller);
  }
};

/// The frame of one that has been measured.
template <class Key> struct measured_room : Key {
  DECORO_EITHER_SIDE
  template <class... Args> DECORO_HD DECORO_INLINE static auto begin(void *room, Args &...args) {
    return begin_callee(Key{}, room, args...);
  }
  DECORO_HD DECORO_INLINE static void *step(void *frame, void *caller) {
    return step_callee(Key{}, frame, caller, 0);
  }
};

template <auto Function, class Room>
class room : public signature<decltype(Function)>::template base<room<Function, Room>> {
public:
  DECORO_EITHER_SIDE
  template <class... Args>
  DECORO_HD DECORO_INLINE typename signature<decltype(Function)>::result_type begin(Args &...args) {

    return Room::begin(bytes_, args...);
  }

  /// Transfers to `target`. The result is false if that has ended, and the caller goes straight on.
  DECORO_EITHER_SIDE
  template <class Handle, class Frame>
  DECORO_HD DECORO_INLINE next run(const Handle &target, Frame &caller) {
    void *const frame = target.address();
    if (is_watched || DECORO_UNLIKELY(frame != bytes_))
      return {transferred, frame};
    const auto label = caller.label;
    return detail::after_call(Room::step(bytes_, &caller), caller, label);
  }

protected:
  alignas(Room::alignment) unsigned char bytes_[Room::size];
};

template <auto Function, std::size_t Size = 0, std::size_t Frames = 1,
          std::size_t Align = alignof(void *)>
struct room_for {
  using type = measured_room<later_callee<Function, bound<Size, Frames, Align>>>;
};
template <auto Function> struct room_for<Function> {
  using type = exact_room<callee_at<Function>>;
};

/// A room that has only the user's word for it that the frame dies in time.
template <class Room> struct trusted : Room {
#if DECORO_CHECKS_ROOMS
  trusted() noexcept { entry() = nullptr; }
  trusted(const trusted &) = delete;
  ~trusted() {
    if (!entry() || entry() == detail::stored(&do_nothing))
      return;
#if __STDC_HOSTED__
    std::fprintf(stderr, "decoro: a nested frame outlives its co_await, in %s\n", DECORO_SIGNATURE);
#endif
    DECORO_TRAP();
  }

private:
  frame_entry &entry() noexcept { return object_at<frame_entry>(this->bytes_, 0)[1]; }
#endif
};

} // namespace detail

/// Room for the frame of `Function`. If that is compiled later, `Bound` is as in decoro::callee.
template <auto Function, std::size_t... Bound>
using nested = detail::room<Function, typename detail::room_for<Function, Bound...>::type>;

/// The same for a marked type. A sanitizer or DECORO_DEBUG has it check that it is left empty.
template <auto Function, std::size_t... Bound>
using elided = detail::trusted<nested<Function, Bound...>>;

/// Stands in for a room where the frame is allocated, as that of a recursive call is.
template <auto Function>
class allocated : public detail::signature<decltype(Function)>::template base<allocated<Function>> {
public:
  DECORO_EITHER_SIDE
  template <class... Args>
  DECORO_HD DECORO_INLINE typename detail::signature<decltype(Function)>::result_type
  begin(Args &...args) {

    return begin_callee(key{}, frame_, args...);
  }

  /// At the greatest depth it makes an ordinary transfer, which first unwinds the stack.
  DECORO_EITHER_SIDE
  template <class Handle, class Frame>
  DECORO_HD DECORO_INLINE next run(const Handle &target, Frame &caller) {
    unsigned char depth = 0;
    if constexpr (detail::probe::valid<detail::probe::nesting, Frame>)
      depth = static_cast<unsigned char>(caller.nesting + 1);
    void *const frame = target.address();
    if (detail::is_watched || DECORO_UNLIKELY(frame != frame_ || depth == detail::deepest_call))
      return {transferred, frame};
    const auto label = caller.label;
    return detail::after_call(step_callee(key{}, frame, &caller, depth), caller, label);
  }

private:
  using key = detail::later_callee<Function, detail::no_bound>;
  void *frame_;
};

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_NESTING_NESTED_H
