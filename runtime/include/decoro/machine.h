//===- decoro/machine.h - Resuming and destroying a frame -----------------===//
//
// Everything in [dcl.fct.def.coroutine]/5 that surrounds the body, from the initial await_resume to
// the release of the frame. A frame is laid out as
//
//   header | promise | the coroutine's fields | late slots, or an edge's awaiter | the closure
//
// The body is compiled once, into the function in the header's resume entry. The low bits of its
// argument ask it for other things than a plain resume, so a frame needs no third pointer.
//
// Symmetric transfer takes constant stack at any optimisation level: by a guaranteed tail call
// where the compiler has one, and otherwise by handing the next frame back to a loop.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_MACHINE_H
#define DECORO_MACHINE_H

#include <decoro/allocation.h>
#include <decoro/config.h>
#include <decoro/debug.h>
#include <decoro/direct.h>
#include <decoro/edge.h>
#include <decoro/frame.h>
#include <decoro/late.h>
#include <decoro/parameters.h>
#include <decoro/protocol.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#if defined(__clang__) && __clang_major__ >= 13 && !DECORO_CUDA &&                                 \
    (defined(__x86_64__) || defined(__aarch64__))
#define DECORO_TAIL_CALL 1
#else
#define DECORO_TAIL_CALL 0
#endif

#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__clang__) &&                 \
    !defined(__NVCC__)
#define DECORO_HINTS 1
#else
#define DECORO_HINTS 0
#endif
#if DECORO_HINTS && (defined(__x86_64__) || defined(__aarch64__))
#define DECORO_LIKELY_TAIL_CALL 1
#else
#define DECORO_LIKELY_TAIL_CALL 0
#endif

namespace decoro::detail {

enum request : std::uintptr_t {
  resume_request = 0,  ///< The argument is the frame.
  step_request = 1,    ///< It points to the frame's address, and gets the next frame's, or null.
  destroy_request = 2, ///< The argument is the frame.
  loop_request = 3,    ///< A step_request that may be passed on to the next frame.
  request_bits = 3
};

/// The destroy entry of every unfinished frame that takes requests, and so the mark of one.
DECORO_HD inline void request_destroy(void *frame) {
  static_cast<header *>(frame)->resume_entry(object_at<void>(frame, destroy_request));
}

/// The destroy entry of an unfinished frame that has cleanups, and takes no requests.
DECORO_HD inline void clear_and_resume(void *frame) {
  static_cast<header *>(frame)->destroy_entry = nullptr;
  static_cast<header *>(frame)->resume_entry(frame);
}

/// The destroy entry of a frame whose call has failed, and is about to release it.
DECORO_HD inline void ignore_destroy(void *) noexcept {}

/// The start of a frame of any make, which may declare its entries with other types.
struct __attribute__((__may_alias__)) any_header {
  void (*resume_entry)(void *);
  void (*destroy_entry)(void *);
};

DECORO_HD DECORO_INLINE const any_header &header_of(void *frame) noexcept {
  return *static_cast<any_header *>(frame);
}

DECORO_HD DECORO_INLINE void **cell_of(void *argument) noexcept {
  const std::uintptr_t asked = reinterpret_cast<std::uintptr_t>(argument) & request_bits;
  return static_cast<void **>(static_cast<void *>(static_cast<unsigned char *>(argument) - asked));
}

/// Runs `frame`, and whatever it transfers to.
DECORO_CALLS_ENTRY DECORO_HD __attribute__((__noinline__)) inline void run(void *frame) {
  while (header_of(frame).destroy_entry == &request_destroy) {
    void *cell = frame;
    header_of(frame).resume_entry(object_at<void>(&cell, loop_request));
    if (!cell)
      return;
    frame = cell;
  }
  header_of(frame).resume_entry(frame);
}

/// Ends a request, given the frame that the coroutine transfers to, or null.
///
/// A loop_request is handed straight on. GCC makes a jump of that when it can, but gives no
/// promise. If it has not, the stack has grown since the loop's `cell`, and the loop takes over.
DECORO_CALLS_ENTRY DECORO_HD __attribute__((__noinline__)) inline void answer(void *argument,
                                                                              void *target) {
  const auto address = reinterpret_cast<std::uintptr_t>(argument);
#if DECORO_LIKELY_TAIL_CALL
  constexpr std::uintptr_t loop_frame_bytes = 64;
  if (DECORO_LIKELY((address & request_bits) == loop_request)) {
    *cell_of(argument) = target;
    if (DECORO_LIKELY(target) &&
        DECORO_LIKELY(header_of(target).destroy_entry == &request_destroy) &&
        DECORO_LIKELY(address - reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa()) <
                      loop_frame_bytes))
      header_of(target).resume_entry(argument);
    return;
  }
#endif
  if (address & step_request)
    *cell_of(argument) = target;
  else if (target)
    detail::run(target);
}

/// Where size counts more than speed, all coroutines share the code that reads a request.
#if defined(__OPTIMIZE_SIZE__) && !DECORO_TAIL_CALL
constexpr bool shares_entry = true;
#else
constexpr bool shares_entry = false;
#endif

DECORO_HD __attribute__((__noinline__)) inline void shared_entry(void *argument,
                                                                 void *(*step)(void *, bool)) {
  const std::uintptr_t asked = reinterpret_cast<std::uintptr_t>(argument) & request_bits;
  void *const pointer = static_cast<unsigned char *>(argument) - asked;
  if (asked & step_request)
    *static_cast<void **>(pointer) = step(*static_cast<void **>(pointer), false);
  else if (void *const target = step(pointer, asked == destroy_request))
    detail::run(target);
}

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
  using promise_type = typename Frame::promise_type;
  using initial_edge = edge_of<initial_call<promise_type>>;
  using final_edge = edge_of<final_call<promise_type>>;

  static constexpr int inlinable = Frame::inlinable;
  static constexpr bool visits = !probe::valid<probe::call_without_visit, Body, Frame, Elements...>;
  /// A generator never transfers, so the argument of its entry is always the frame.
  static constexpr bool takes_requests =
      (visits && !probe::valid<probe::visit_without_transfer, Body, Frame, Elements...>) ||
      transfers<initial_edge, promise_type> || transfers<final_edge, promise_type>;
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
      allocation<promise_type, size, alignment,
                 std::conditional_t<has_hook<promise_type, size, alignment>, Frame, void>,
                 is_offered(inlinable)>;

  template <bool Directly = false> DECORO_HD static void release(void *address) noexcept {
    [[maybe_unused]] described decoro_description;
    Frame &frame = *static_cast<Frame *>(address);
    detail::unlist_frame(address, end);
    frame.promise.destroy();
    (static_cast<void>(typename Parameters::guard{frame.*Parameters::field, false}), ...);
    storage::template deallocate<Directly>(address);
  }

  /// The destroy entry of a frame that is suspended on its final awaiter.
  DECORO_HD static void release_finished(void *address) noexcept {
    [[maybe_unused]] described decoro_description;
    object_at<final_edge>(address, final_offset)->destroy();
    release(address);
  }

  /// The destroy entry of an unfinished frame with no cleanups in its body.
  DECORO_HD static void release_unfinished(void *address) noexcept {
    if (static_cast<Frame *>(address)->label == 0)
      object_at<initial_edge>(address, initial_offset)->destroy();
    release(address);
  }

  /// Runs to the next suspension, or destroys. Returns the frame to transfer to, or null.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static void *step(void *address, bool destroying) {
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
            static_cast<void>(frame.promise->return_void());
        const bool goes_on = result.why == suspended || result.why == transferred;
        if (takes_requests ? goes_on : DECORO_LIKELY(goes_on))
          return result.frame;
      }
#if DECORO_EXCEPTIONS
      catch (...) {
        // If this throws, the coroutine counts as being at its final suspension, with no awaiter.
        frame.resume_entry = nullptr;
        if constexpr (!always_releases)
          frame.destroy_entry = &release<>;
        frame.promise->unhandled_exception();
      }
#endif
    if (!destroying) {
      frame.resume_entry = nullptr;
      if constexpr (!final_edge::stateless)
        frame.destroy_entry = &release_finished;
      else if constexpr (!always_releases)
        frame.destroy_entry = &release<>;
      // Clang then knows that no resume but the first starts the body, and fuses a pipeline sooner.
      if constexpr (is_offered(inlinable) && DECORO_PROVES_ENTRY && !DECORO_LISTS_FRAMES)
        frame.label = 1;
      void *const room = detail::offset(&frame, final_offset);
      if (const next last = detail::await_edge<final_call<promise_type>>(frame, room))
        return last.frame;
      detail::resume_edge<final_edge>(room);
    }
    release(&frame);
    return nullptr;
  }

  /// What destroy() comes to, for a caller that knows the machine: see <decoro/direct.h>.
  DECORO_INLINE static void destroy_directly(void *address) noexcept {
    const auto entry = static_cast<Frame *>(address)->destroy_entry;
    if (!always_releases)
      entry(address);
    else if (entry != &ignore_destroy)
      release<true>(address);
  }

  /// The resume entry.
  DECORO_CALLS_ENTRY DECORO_HD static void enter(void *argument) {
    [[maybe_unused]] described decoro_description;
    if constexpr (!takes_requests) {
      step(argument, visits && !static_cast<Frame *>(argument)->destroy_entry);
    } else if constexpr (shares_entry) {
      detail::shared_entry(argument, &step);
    } else {
      const std::uintptr_t asked = reinterpret_cast<std::uintptr_t>(argument) & request_bits;
      void *const pointer = static_cast<unsigned char *>(argument) - asked;
      // As a tail call, this spares a small body from saving registers.
      if constexpr (!visits && initial_edge::stateless)
        if (DECORO_UNLIKELY(asked == destroy_request))
          return release(pointer);
      void *const target = step(asked & step_request ? *static_cast<void **>(pointer) : pointer,
                                asked == destroy_request);
#if DECORO_TAIL_CALL
      if (asked & step_request)
        *static_cast<void **>(pointer) = target;
      else if (target) [[clang::musttail]]
        return header_of(target).resume_entry(target);
#else
      if (target || (asked & step_request))
        detail::answer(argument, target);
#endif
    }
  }
};

} // namespace decoro::detail

#endif // DECORO_MACHINE_H
