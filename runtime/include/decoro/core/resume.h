//===- decoro/core/resume.h - Resuming and destroying a frame -------------===//
//
// Everything in [dcl.fct.def.coroutine]/5 that surrounds the body, from the initial await_resume to
// the release of the frame. Read step() first.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_RESUME_H
#define DECORO_CORE_RESUME_H

#include <decoro/core/allocate.h>
#include <decoro/core/edge.h>
#include <decoro/core/parameters.h>
#include <decoro/debug/metadata.h>

namespace decoro::detail {

/// Marks an address that step() returns, to say that the coroutine has ended.
DECORO_HD DECORO_INLINE void *ended(void *frame) noexcept { return detail::offset(frame, 1); }

/// Whether the call makes its result from the return object only once the coroutine gives control
/// back. The promise is then still alive, even if the coroutine has ended.
template <class Result, class Promise,
          class Object = decltype(probe::lvalue<Promise>().get_return_object())>
inline constexpr bool converts_late =
    !is_same<Object, void> && !is_same<const volatile Object, const volatile Result>;

namespace probe {
template <class Promise> using return_void = decltype(lvalue<Promise>().return_void());
} // namespace probe

template <class Frame> struct unwinder {
  Frame &frame;
  bool needed = true;
  DECORO_HD DECORO_ALWAYS ~unwinder() {
    if (needed)
      detail::unwind(frame);
  }
};

/// Each function here is compiled again for every coroutine, so there are as few as can be.
template <class Frame, class Body, class Parameters, class Packed> struct machine;

template <class Frame, class Body, class... Parameters, class... Packed>
struct machine<Frame, Body, parameter_list<Parameters...>, parameter_list<Packed...>> {
  static_assert(alignof(Frame) >= alignof(void *),
                "decoro: this frame is packed; lower the file again, with the same packing");

  using frame_type = Frame;
  using promise_type = typename Frame::promise_type;
  using calls = typename Frame::decoro_calls;
  using initial_edge = edge_of<edge_call<promise_type, calls, false>>;
  using final_edge = edge_of<edge_call<promise_type, calls, true>>;
  using shortcut = direct<machine, promise_type, Frame::decoro_inlinable>;
  using described = description<Frame>;

  static constexpr bool body_transfers =
      is_same<next, decltype(probe::lvalue<Body>()(probe::lvalue<Frame>(),
                                                   Packed::get(probe::lvalue<Frame>())...))>;
  static constexpr bool outlives_end = converts_late<typename Frame::result_type, promise_type> &&
                                       !always_suspends<initial_edge, promise_type> &&
                                       !always_suspends<final_edge, promise_type>;
  /// A generator never transfers, so the argument of its entry is always the frame.
  static constexpr bool takes_requests = body_transfers || transfers<initial_edge, promise_type> ||
                                         transfers<final_edge, promise_type> || outlives_end;
  /// Whether release() is the destroy entry in every state.
  static constexpr bool always_releases =
      !has_cleanups<Frame> && !takes_requests && initial_edge::stateless && final_edge::stateless;

  // What has no state is taken to be at the start of the frame.
  static constexpr std::size_t initial_offset =
      initial_edge::stateless ? 0 : round_up(fields_of<Frame>::end, alignof(initial_edge));
  static constexpr std::size_t final_offset =
      final_edge::stateless ? 0 : round_up(fields_of<Frame>::end, alignof(final_edge));
  static constexpr std::size_t slots_end =
      larger(extent<Frame>::end,
             larger(initial_offset + sizeof(initial_edge), final_offset + sizeof(final_edge)));
  static constexpr std::size_t body_offset =
      __is_empty(Body) ? 0 : round_up(slots_end, alignof(Body));
  static constexpr std::size_t alignment =
      larger(larger(extent<Frame>::alignment, alignof(Body)),
             larger(alignof(initial_edge), alignof(final_edge)));
  static constexpr std::size_t end =
      round_up(__is_empty(Body) ? slots_end : body_offset + sizeof(Body), alignment);
  static constexpr std::size_t size = round_up(end + registry::record_size, alignment);

  using storage = typename storage_for<
      Frame, allocation<typename calls::allocating, size, alignment,
                        std::conditional_t<takes_frame_info<promise_type, size, alignment>, Frame,
                                           void>>>::type;

  /// Runs to the next suspension, or destroys. Returns the frame to transfer to, or null.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_ALWAYS static void *step(void *address, request asked) {

    Frame &frame = *static_cast<Frame *>(address);
    if (DECORO_UNLIKELY(asked == destroy_request))
      return release_unfinished(address), nullptr;
    DECORO_WATCHED(registry::visit running(address, end));
#if DECORO_EXCEPTIONS
    try
#endif
    {
      DECORO_ASSUME(frame.label <= static_cast<unsigned>(Frame::decoro_last));
      if (frame.label == 0)
        detail::resume_edge<initial_edge>(detail::offset(address, initial_offset));
      // A generator starts once, and is resumed many times.
      DECORO_RARE(!takes_requests && frame.label == 0);
      Body &body = *static_cast<Body *>(detail::offset(address, body_offset));
      // As an exception passes, the body's objects die before the handler below is entered.
      unwinder<Frame> thrown{frame};
      const next result = body(frame, Packed::get(frame)...);
      if (result.why == ending)
        detail::unwind(frame);
      thrown.needed = false;
      if constexpr (probe::valid<probe::return_void, promise_type>)
        if (result.why == flowed_off)
          static_cast<void>(calls::through(*frame.promise).return_void());
      const bool goes_on = result.why == suspended || result.why == transferred;
      DECORO_WATCHED(running.next = result.frame);
      if (takes_requests ? goes_on : DECORO_LIKELY(goes_on))
        return result.frame;
    }
#if DECORO_EXCEPTIONS
    catch (...) {
      // If this throws, the coroutine counts as being at its final suspension, with no awaiter.
      frame.resume_entry = nullptr;
      if constexpr (!always_releases)
        frame.destroy_entry = detail::stored(&release<>);
      calls::through(*frame.promise).unhandled_exception();
    }
#endif
    frame.resume_entry = nullptr;
    if constexpr (!final_edge::stateless)
      frame.destroy_entry = detail::stored(&release_finished);
    else if constexpr (!always_releases)
      frame.destroy_entry = detail::stored(&release<>);
    shortcut::finish(frame);
    void *const room = detail::offset(address, final_offset);
    if (const next last = detail::await_edge<edge_call<promise_type, calls, true>>(frame, room)) {
      DECORO_WATCHED(running.next = last.frame);
      if constexpr (probe::valid<probe::nesting, Frame>)
        if (asked == direct_request)
          return detail::ended(last.frame);
      return last.frame;
    }
    detail::resume_edge<final_edge>(room);
    // The call releases it.
    if constexpr (outlives_end)
      if (asked == start_request)
        return detail::ended(address);
    release(address);
    return nullptr;
  }

  /// The resume entry of a frame that takes no requests.
  DECORO_HD static DECORO_ENTRY(enter, address) {
    [[maybe_unused]] described decoro_description;
    step(address, resume_request);
  }
  using entries = std::conditional_t<takes_requests, transfer<machine>, machine>;

  /// The end of every frame.
  template <class Direct = indirect> DECORO_HD static DECORO_ENTRY(release, address) noexcept {
    [[maybe_unused]] described decoro_description;
    Frame &frame = *static_cast<Frame *>(address);
    registry::remove(address, end);
    frame.promise.destroy();
    (static_cast<void>(typename Parameters::guard{frame.*Parameters::field, false}), ...);
    storage::template deallocate<Direct>(address);
  }

  /// The destroy entry of a frame that is suspended on its final awaiter.
  DECORO_HD static DECORO_ENTRY(release_finished, address) noexcept {
    [[maybe_unused]] described decoro_description;
    object_at<final_edge>(address, final_offset)->destroy();
    release(address);
  }

  /// What destroy() does before the final suspension.
  DECORO_HD static DECORO_ENTRY(release_unfinished, address) noexcept {
    [[maybe_unused]] described decoro_description;
    Frame &frame = *static_cast<Frame *>(address);
    if constexpr (!initial_edge::stateless)
      if (frame.label == 0)
        object_at<initial_edge>(address, initial_offset)->destroy();
    detail::unwind(frame);
    release(address);
  }

  /// The destroy entry of a new frame.
  DECORO_HD DECORO_ALWAYS static entry_function first_destroy_entry() noexcept {
    if constexpr (takes_requests)
      return &request_destroy;
    else if constexpr (!has_cleanups<Frame> && initial_edge::stateless)
      return &release<>;
    else
      return &release_unfinished;
  }
};

} // namespace decoro::detail

#endif // DECORO_CORE_RESUME_H
