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

/// The start of a frame of any make, which may declare its entries with other types.
struct __attribute__((__may_alias__)) any_header {
  void (*resume_entry)(void *);
  void (*destroy_entry)(void *);
};

DECORO_HD DECORO_INLINE const any_header &header_of(void *frame) noexcept {
  return *static_cast<any_header *>(frame);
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

/// Whether an entry may hand its loop_request straight on to `target`. GCC makes a jump of that
/// when it can, but gives no promise. If it has not, the stack has grown since the loop's `cell`,
/// and the loop takes over again.
DECORO_HD DECORO_INLINE bool may_pass_on([[maybe_unused]] const void *cell,
                                         [[maybe_unused]] void *target) noexcept {
#if DECORO_LIKELY_TAIL_CALL
  constexpr std::uintptr_t loop_frame_bytes = 64;
  const auto address = [](const void *pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
  };
  return DECORO_LIKELY(target) &&
         DECORO_LIKELY(header_of(target).destroy_entry == &request_destroy) &&
         DECORO_LIKELY(address(cell) - address(__builtin_dwarf_cfa()) < loop_frame_bytes);
#else
  return false;
#endif
}

template <class Frame, class Body, class Parameters> struct machine;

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

template <class Frame, class Body, class... Parameters>
struct machine<Frame, Body, parameter_list<Parameters...>> {
  using promise_type = typename Frame::promise_type;
  using initial_edge = edge_of<initial_call<promise_type>>;
  using final_edge = edge_of<final_call<promise_type>>;
  using packed = decltype(detail::only_packed(parameter_list<Parameters...>{}));

  template <class... Elements>
  DECORO_HD static auto takes_no_visit(parameter_list<Elements...>, int)
      -> decltype(probe::lvalue<Body>()(probe::lvalue<Frame>(),
                                        Elements::in(probe::lvalue<Frame>()).get()...),
                  std::true_type{});
  DECORO_HD static std::false_type takes_no_visit(packed, long);
  static constexpr bool visits = !decltype(takes_no_visit(packed{}, 0))::value;

  template <class Edge>
  static constexpr bool transfers =
      std::is_class<std::decay_t<decltype(probe::lvalue<Edge>().awaiter().await_suspend(
          probe::lvalue<Frame>().handle()))>>::value;
  /// A plain generator has no cleanups and never transfers, so its entry only ever resumes.
  static constexpr bool takes_requests = visits || transfers<initial_edge> || transfers<final_edge>;

  template <class Edge>
  static constexpr std::size_t edge_offset = round_up(fields_of<Frame>::end, alignof(Edge));
  template <class Edge>
  static constexpr std::size_t edge_end = Edge::stateless ? 0 : edge_offset<Edge> + sizeof(Edge);
  static constexpr std::size_t body_offset =
      round_up(larger(extent<Frame>::end, larger(edge_end<initial_edge>, edge_end<final_edge>)),
               alignof(Body));
  static constexpr std::size_t alignment =
      larger(larger(extent<Frame>::alignment, alignof(Body)),
             larger(alignof(initial_edge), alignof(final_edge)));
  static constexpr std::size_t end =
      round_up(body_offset + (std::is_empty<Body>::value ? 0 : sizeof(Body)), alignment);
  static constexpr std::size_t size = round_up(end + record_size, alignment);
  /// A debugger finds the frame's layout through a variable of this type in each entry.
  using described = typename description<Frame>::type;
  using storage = allocation<promise_type, size, alignment, Frame>;

  DECORO_HD DECORO_INLINE static Body &body(Frame &frame) noexcept {
    return *object_at<Body>(&frame, std::is_empty<Body>::value ? 0 : body_offset);
  }
  template <class Edge> DECORO_HD DECORO_INLINE static Edge &edge_in(Frame &frame) noexcept {
    return *object_at<Edge>(&frame, Edge::stateless ? 0 : edge_offset<Edge>);
  }

  /// Evaluates an edge's awaitable and suspends on it, unless it is ready.
  DECORO_EITHER_SIDE
  template <class Call> DECORO_HD DECORO_INLINE static next await_edge(Frame &frame) {
    if constexpr (edge_of<Call>::stateless) {
      auto awaiter = Call{*frame.promise}();
      return awaiter.await_ready() ? not_suspended : detail::suspend(awaiter, frame);
    } else {
      auto &edge = edge_in<edge_of<Call>>(frame);
      edge.build(Call{*frame.promise});
      rollback built([&edge] { edge.destroy(); });
      const next result =
          edge.awaiter().await_ready() ? not_suspended : detail::suspend(edge.awaiter(), frame);
      built.keep = true;
      return result;
    }
  }

  DECORO_EITHER_SIDE
  template <class Edge> DECORO_HD DECORO_INLINE static void resume_edge(Frame &frame) {
    Edge &edge = edge_in<Edge>(frame);
    const rollback finish([&edge] { edge.destroy(); });
    static_cast<void>(edge.awaiter().await_resume());
  }

  DECORO_HD static void release(void *address) noexcept {
    [[maybe_unused]] described decoro_description;
    Frame &frame = *static_cast<Frame *>(address);
    detail::unlist_frame(address, end);
    frame.promise.destroy();
    detail::destroy_parameters(parameter_list<Parameters...>{}, frame, sizeof...(Parameters));
    storage::deallocate(address);
  }

  /// The destroy entry of a frame that is suspended on an edge.
  template <class Edge> DECORO_HD static void release_at(void *address) noexcept {
    [[maybe_unused]] described decoro_description;
    edge_in<Edge>(*static_cast<Frame *>(address)).destroy();
    release(address);
  }

  /// The destroy entry of an unfinished frame with no cleanups in its body.
  DECORO_HD static void release_unfinished(void *address) noexcept {
    if (static_cast<Frame *>(address)->label == 0)
      edge_in<initial_edge>(*static_cast<Frame *>(address)).destroy();
    release(address);
  }

  /// The coroutine's own part of shared_entry().
  DECORO_HD static void *step_or_release(void *address, bool destroying) {
    Frame &frame = *static_cast<Frame *>(address);
    if (destroying && (!visits || frame.label == 0))
      return release_unfinished(address), nullptr;
    return step(frame, visits && destroying);
  }

  DECORO_EITHER_SIDE
  template <class... Elements>
  DECORO_HD DECORO_INLINE static next call_body(Frame &frame, [[maybe_unused]] bool destroying,
                                                parameter_list<Elements...>) {
    if constexpr (visits)
      return body(frame)(frame, visit{frame.label, destroying}, Elements::in(frame).get()...);
    else
      return body(frame)(frame, Elements::in(frame).get()...);
  }

  /// The part of the coroutine that stands in its `try` block.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static next run_body(Frame &frame, bool destroying) {
    if (frame.label == 0)
      resume_edge<initial_edge>(frame);
    // A generator starts once, and is resumed many times. The hint needs a statement to stay on.
    if constexpr (!takes_requests && DECORO_HINTS)
      if (DECORO_UNLIKELY(frame.label == 0))
        __asm__ volatile("");
    const next result = call_body(frame, destroying, packed{});
    if constexpr (probe::valid<probe::return_void, promise_type>)
      if (result.why == flowed_off)
        static_cast<void>(frame.promise->return_void());
    return result;
  }

  /// Runs to the next suspension. Returns the frame to transfer to, or null.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static void *step(Frame &frame, bool destroying) {
#if DECORO_EXCEPTIONS
    try {
#endif
      const next result = run_body(frame, destroying);
      const bool goes_on = result.why == suspended || result.why == transferred;
      if (takes_requests ? goes_on : DECORO_LIKELY(goes_on))
        return result.frame;
#if DECORO_EXCEPTIONS
    } catch (...) {
      // If this throws, the coroutine counts as being at its final suspension, with no awaiter.
      frame.resume_entry = nullptr;
      frame.destroy_entry = &release;
      frame.promise->unhandled_exception();
    }
#endif
    if (!destroying) {
      frame.resume_entry = nullptr;
      frame.destroy_entry = final_edge::stateless ? &release : &release_at<final_edge>;
      if (const next last = await_edge<final_call<promise_type>>(frame))
        return last.frame;
      resume_edge<final_edge>(frame);
    }
    release(&frame);
    return nullptr;
  }

  /// The resume entry.
  DECORO_CALLS_ENTRY DECORO_HD static void enter(void *argument) {
    [[maybe_unused]] described decoro_description;
    if constexpr (!takes_requests) {
      step(*static_cast<Frame *>(argument), false);
    } else if constexpr (shares_entry) {
      detail::shared_entry(argument, &step_or_release);
    } else {
      const std::uintptr_t asked = reinterpret_cast<std::uintptr_t>(argument) & request_bits;
      void *const pointer = static_cast<unsigned char *>(argument) - asked;
      Frame &frame =
          *static_cast<Frame *>(asked & step_request ? *static_cast<void **>(pointer) : pointer);
      if (DECORO_UNLIKELY(asked == destroy_request) && (!visits || frame.label == 0))
        return release_unfinished(&frame);
      void *const target = step(frame, visits && asked == destroy_request);
      if (asked & step_request) {
        *static_cast<void **>(pointer) = target;
        if (DECORO_LIKELY(asked == loop_request) && may_pass_on(pointer, target))
          header_of(target).resume_entry(argument);
      } else if (target) {
#if DECORO_TAIL_CALL
        [[clang::musttail]] return header_of(target).resume_entry(target);
#else
        detail::run(target);
#endif
      }
    }
  }
};

} // namespace decoro::detail

#endif // DECORO_MACHINE_H
