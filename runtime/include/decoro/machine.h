//===- decoro/machine.h - Resuming and destroying a frame -----------------===//
//
// Everything in [dcl.fct.def.coroutine]/5 that surrounds the body, from the initial await_resume to
// the release of the frame. A frame is laid out as
//
//   header | promise | the coroutine's fields | late slots, or an edge's awaiter | the closure
//
// The body is compiled once, into the function in the header's resume entry. The low bits of its
// argument ask it for other things than a plain resume, so a frame needs no third pointer: see
// <decoro/transfer.h>.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_MACHINE_H
#define DECORO_MACHINE_H

#include <decoro/allocation.h>
#include <decoro/config.h>
#include <decoro/debug.h>
#include <decoro/direct.h>
#include <decoro/edge.h>
#include <decoro/entry.h>
#include <decoro/frame.h>
#include <decoro/late.h>
#include <decoro/parameters.h>
#include <decoro/protocol.h>
#include <decoro/transfer.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace decoro::detail {

/// The destroy entry of an unfinished frame that has cleanups, and takes no requests.
DECORO_CALLS_ENTRY DECORO_HD inline DECORO_ENTRY(clear_and_resume, frame) {
  static_cast<header *>(frame)->destroy_entry = nullptr;
  DECORO_ENTER(frame, 0, frame);
}

/// What a start_request gives for a coroutine that has ended, and is left to its call to release.
DECORO_HD DECORO_INLINE void *ended(void *frame) noexcept { return detail::offset(frame, 1); }

/// Whether the call makes its result from the return object only once the coroutine gives control
/// back. The promise is then still alive, even if the coroutine has ended.
template <class Result, class Promise,
          class Object = decltype(probe::lvalue<Promise>().get_return_object())>
inline constexpr bool converts_late =
    !is_same<Object, void> && !is_same<const volatile Object, const volatile Result>;

namespace probe {
template <class Body, class Frame, class... Elements>
using call_without_visit =
    decltype(lvalue<Body>()(lvalue<Frame>(), Elements::get(lvalue<Frame>().*Elements::field)...));
template <class Body, class Frame, class... Elements>
using visit_without_transfer =
    decltype(lvalue<outcome>() =
                 lvalue<Body>()(lvalue<Frame>(), lvalue<visit>(),
                                Elements::get(lvalue<Frame>().*Elements::field)...));
} // namespace probe

/// Each function here is compiled again for every coroutine, so there are as few as can be. What
/// depends only on the promise, or on a parameter's type, is elsewhere.
template <class Frame, class Body, class Parameters, class Packed> struct machine;

template <class Frame, class Body, class... Parameters, class... Elements>
struct machine<Frame, Body, parameter_list<Parameters...>, parameter_list<Elements...>> {
  static_assert(alignof(Frame) >= alignof(void *),
                "decoro: this frame is packed; lower the file again, with the same packing");

  using promise_type = typename Frame::promise_type;
  using calls = typename Frame::decoro_calls;
  using initial_edge = edge_of<initial_call<promise_type, calls>>;
  using final_edge = edge_of<final_call<promise_type, calls>>;

  static constexpr int inlinable = Frame::inlinable;
  static constexpr bool visits = !probe::valid<probe::call_without_visit, Body, Frame, Elements...>;
  static constexpr bool outlives_end = converts_late<typename Frame::result_type, promise_type> &&
                                       !always_suspends<initial_edge, promise_type> &&
                                       !always_suspends<final_edge, promise_type>;
  /// A generator never transfers, so the argument of its entry is always the frame.
  static constexpr bool takes_requests =
      (visits && !probe::valid<probe::visit_without_transfer, Body, Frame, Elements...>) ||
      transfers<initial_edge, promise_type> || transfers<final_edge, promise_type> || outlives_end;
  static constexpr bool relays = takes_requests && !DECORO_TAIL_CALL;
  /// Whether release() is the destroy entry in every state.
  static constexpr bool always_releases =
      !visits && !takes_requests && initial_edge::stateless && final_edge::stateless;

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
  static constexpr std::size_t size = round_up(end + record_size, alignment);

  /// A debugger finds the frame's layout through a variable of this type in each entry.
  using described = typename description<Frame>::type;
  using storage =
      allocation<typename calls::allocating, size, alignment,
                 std::conditional_t<has_hook<promise_type, size, alignment>, Frame, void>,
                 is_offered(inlinable)>;

  template <bool Directly = false> DECORO_HD static DECORO_ENTRY(release, address) noexcept {
    [[maybe_unused]] described decoro_description;
    Frame &frame = *static_cast<Frame *>(address);
    detail::unlist_frame(address, end);
    frame.promise.destroy();
    (static_cast<void>(typename Parameters::guard{frame.*Parameters::field, false}), ...);
    storage::template deallocate<Directly>(address);
  }

  /// The destroy entry of a frame that is suspended on its final awaiter.
  DECORO_HD static DECORO_ENTRY(release_finished, address) noexcept {
    [[maybe_unused]] described decoro_description;
    object_at<final_edge>(address, final_offset)->destroy();
    release(address);
  }

  /// The destroy entry of an unfinished frame with no cleanups in its body.
  DECORO_HD static DECORO_ENTRY(release_unfinished, address) noexcept {
    if (static_cast<Frame *>(address)->label == 0)
      object_at<initial_edge>(address, initial_offset)->destroy();
    release(address);
  }

  /// Runs to the next suspension, or destroys. Returns the frame to transfer to, or null.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static void *step(void *address, request asked) {
    const bool destroying = asked == destroy_request;
    Frame &frame = *static_cast<Frame *>(address);
    if (DECORO_UNLIKELY(destroying) && (!visits || frame.label == 0)) {
      if constexpr (!initial_edge::stateless)
        if (frame.label == 0)
          object_at<initial_edge>(address, initial_offset)->destroy();
    } else
#if DECORO_EXCEPTIONS
      try
#endif
      {
        if (frame.label == 0)
          detail::resume_edge<initial_edge>(detail::offset(&frame, initial_offset));
        // A generator starts once, and is resumed many times. The hint needs a statement to stay
        // on.
        if constexpr (!takes_requests && DECORO_HINTS)
          if (DECORO_UNLIKELY(frame.label == 0))
            __asm__ volatile("");
        Body &body = *static_cast<Body *>(detail::offset(&frame, body_offset));
        next result = done;
        if constexpr (visits)
          result =
              body(frame, visit{frame.label, destroying}, Elements::get(frame.*Elements::field)...);
        else
          result = body(frame, Elements::get(frame.*Elements::field)...);
        if constexpr (probe::valid<probe::return_void, promise_type>)
          if (result.why == flowed_off)
            static_cast<void>(detail::through<calls>(*frame.promise).return_void());
        const bool goes_on = result.why == suspended || result.why == transferred;
        if (takes_requests ? goes_on : DECORO_LIKELY(goes_on))
          return result.frame;
      }
#if DECORO_EXCEPTIONS
      catch (...) {
        // If this throws, the coroutine counts as being at its final suspension, with no awaiter.
        frame.resume_entry = nullptr;
        if constexpr (!always_releases)
          frame.destroy_entry = detail::stored(&release<>);
        detail::through<calls>(*frame.promise).unhandled_exception();
      }
#endif
    if (!destroying) {
      frame.resume_entry = nullptr;
      if constexpr (!final_edge::stateless)
        frame.destroy_entry = detail::stored(&release_finished);
      else if constexpr (!always_releases)
        frame.destroy_entry = detail::stored(&release<>);
      // Clang then knows that no resume but the first starts the body, and fuses a pipeline sooner.
      if constexpr (is_offered(inlinable) && DECORO_PROVES_ENTRY && !DECORO_LISTS_FRAMES)
        frame.label = 1;
      void *const room = detail::offset(&frame, final_offset);
      if (const next last = detail::await_edge<final_call<promise_type, calls>>(frame, room))
        return last.frame;
      detail::resume_edge<final_edge>(room);
      if constexpr (outlives_end)
        if (asked == start_request)
          return detail::ended(address);
    }
    release(&frame);
    return nullptr;
  }

  /// The destroy entry of a new frame.
  DECORO_HD DECORO_INLINE static entry_function first_destroy_entry() noexcept {
    if constexpr (takes_requests)
      return &request_destroy;
    else if constexpr (visits)
      return &clear_and_resume;
    else if constexpr (initial_edge::stateless)
      return &release<>;
    else
      return &release_unfinished;
  }

  /// What destroy() comes to, for a caller that knows the machine: see <decoro/direct.h>. It names
  /// each entry that the frame may have, because the optimiser cannot see which is stored.
  DECORO_INLINE static DECORO_ENTRY(destroy_directly, address) noexcept {
    Frame &frame = *static_cast<Frame *>(address);
    if constexpr (always_releases) {
      if (frame.destroy_entry == detail::stored(&release<>))
        release<true>(address);
    } else if (frame.destroy_entry == detail::stored(first_destroy_entry())) {
      if constexpr (takes_requests)
        DECORO_CALL(resume_entry(), detail::with_request(address, destroy_request));
      else if constexpr (visits)
        frame.destroy_entry = nullptr, enter(address);
      else
        release_unfinished(address);
    } else if (frame.destroy_entry == detail::stored(&release<>)) {
      release(address);
    } else if constexpr (!final_edge::stateless) {
      if (frame.destroy_entry == detail::stored(&release_finished))
        release_finished(address);
    }
  }

  DECORO_HD DECORO_INLINE static entry_function resume_entry() noexcept {
    if constexpr (relays)
      return &relay;
    else
      return &enter;
  }

  /// The resume entry, with the body in it.
  DECORO_CALLS_ENTRY DECORO_HD static DECORO_ENTRY(enter, argument) {
    [[maybe_unused]] described decoro_description;
    if constexpr (!takes_requests) {
      const bool destroying = visits && !static_cast<Frame *>(argument)->destroy_entry;
      step(argument, destroying ? destroy_request : resume_request);
    } else {
#if DECORO_TAIL_CALL
      const request asked = detail::request_in(argument);
      void *const pointer = detail::without_request(argument);
      // As a tail call, this spares a small body from saving registers.
      if constexpr (!visits && initial_edge::stateless)
        if (DECORO_UNLIKELY(asked == destroy_request))
          return release(pointer);
      void *const target =
          step(asked & step_request ? *static_cast<void **>(pointer) : pointer, asked);
      if (asked & step_request)
        *static_cast<void **>(pointer) = target;
      else if (target) [[clang::musttail]]
        return DECORO_ENTER(target, 0, target);
#endif
    }
  }

  DECORO_HD __attribute__((__noinline__)) static void *step_apart(void *address, request asked) {
    [[maybe_unused]] described decoro_description;
    return step(address, asked);
  }

  /// The resume entry, with the body apart.
  DECORO_JUMPS DECORO_HD static DECORO_ENTRY(relay, argument) {
    [[maybe_unused]] described decoro_description;
    const bool plain = DECORO_ALWAYS_JUMPS &&
                       DECORO_LIKELY(!(reinterpret_cast<std::uintptr_t>(argument) & request_bits));
    if (void *const target =
            plain ? step_apart(argument, resume_request) : detail::serve(argument, &step_apart))
      DECORO_ENTER(target, 0, target);
  }
};

} // namespace decoro::detail

#endif // DECORO_MACHINE_H
