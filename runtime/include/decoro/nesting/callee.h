//===- decoro/nesting/callee.h - A coroutine that its callers know --------===//
//
// A frame struct is local to its function, so no caller can name it. A coroutine that is awaited in
// sight starts with start_as() instead, which files its machine under the function's address:
//
//   return decoro::start_as<decoro::callee<&word>, word_frame, &word_frame::i>(resume, i);
//
// A caller further down finds the machine there. One that comes earlier, as every caller of a
// template does, calls two friend functions that start_as() is yet to define.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_NESTING_CALLEE_H
#define DECORO_NESTING_CALLEE_H

#include <decoro/core.h>
#include <decoro/nesting/signature.h>

#if (defined(DECORO_DEBUG) || defined(DECORO_DETAIL_SANITIZED)) && !DECORO_CUDA
#define DECORO_CHECKS_ROOMS 1
#else
#define DECORO_CHECKS_ROOMS 0
#endif

// On the body of a small coroutine that is called directly.
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !DECORO_CHECKS_ROOMS &&                \
    !defined(__NVCC__)
#define DECORO_FOR_SPEED 1
#define DECORO_INLINED DECORO_MUST_INLINE
#else
#define DECORO_FOR_SPEED 0
#define DECORO_INLINED
#endif

DECORO_WRAPPERS_BEGIN

#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

namespace decoro {
namespace detail {

/// A frame's `nesting` is this if the frame lies in a room. Otherwise it counts the direct calls
/// that led to it.
inline constexpr unsigned char in_a_room = 255;

/// Places for begin_frame().
struct given_room {
  static constexpr bool is_given = true;
  void *address;
  template <class Frame> DECORO_HD DECORO_INLINE void note(Frame &frame) const noexcept {
    frame.nesting = in_a_room;
  }
};
struct elsewhere {
  static constexpr bool is_given = false;
  void *&address;
  template <class Frame> DECORO_HD DECORO_INLINE void note(Frame &frame) const noexcept {
    frame.nesting = 0;
    address = &frame;
  }
};

template <class Frame, class Allocation>
struct storage_for<Frame, Allocation, std::void_t<decltype(Frame::nesting)>> {
#ifdef DECORO_NO_HEAP
  static constexpr bool allocates = Allocation::is_own;
#else
  static constexpr bool allocates = true;
#endif

  struct type : Allocation {
    /// A room is not given back. It is marked as empty.
    template <class Direct> DECORO_HD DECORO_INLINE static void deallocate(void *address) noexcept {
      Frame &frame = *static_cast<Frame *>(address);
      if (frame.nesting == in_a_room)
        frame.destroy_entry = nullptr;
      else if constexpr (allocates)
        Allocation::template deallocate<Direct>(address);
    }
    using guard = storage_guard<type>;
  };
};

template <class Parameters> inline constexpr bool ends_silently = false;
template <class... Parameters>
inline constexpr bool ends_silently<parameter_list<Parameters...>> =
    (!has_destructor<typename Parameters::guard> && ...);

/// What a call does that finds no storage for its frame.
DECORO_EITHER_SIDE
template <class Promise, class Result> DECORO_HD std::remove_cv_t<Result> fail_allocation() {
  if constexpr (reports_failure<Promise>)
    return Promise::get_return_object_on_allocation_failure();
  detail::checked<Promise>(nullptr);
  DECORO_UNREACHABLE();
}

/// Starts and runs a coroutine for a caller, which has evaluated the arguments.
template <auto Function, class Machine, class Parameters, class Body, class... Args>
struct known_callee {
  using machine = Machine;
  using frame_type = typename Machine::frame_type;
  using called = signature<decltype(Function)>;
  using result_type = typename called::result_type;

  /// The body's closure is made here, and not by the function. So it must hold no more than `this`.
  static constexpr bool is_plain =
      __is_empty(Body) || (called::is_member && sizeof(Body) == sizeof(void *));

  DECORO_EITHER_SIDE
  template <class Place>
  DECORO_HD DECORO_INLINE static result_type begin(Place place,
                                                   Args &...args) noexcept(called::is_noexcept) {
    static_assert(is_plain, "decoro: this coroutine cannot be nested; lower with --no-nest");
    // gdb reads a local struct only if its function has code. Unoptimised, this sees to that.
    [[maybe_unused]] auto function = Function;
    slot<Body> body;
    if constexpr (!__is_empty(Body)) {
      const void *const object = detail::first_address(args...);
      DECORO_COPY_BYTES(body.storage(), &object, sizeof(Body));
    }
    return detail::begin_frame<Machine, frame_type>(place, Parameters{}, *body, args...);
  }

  DECORO_HD DECORO_INLINE static bool owns(void *frame) noexcept {
    return *static_cast<frame_entry *>(frame) == detail::stored(&Machine::entries::enter);
  }

  /// Runs a new frame to its first suspension: see `direct_request` for the result. Any other is
  /// returned as it is, for an ordinary transfer.
  template <bool InRoom>
  DECORO_HD DECORO_INLINE static void *step(void *address, [[maybe_unused]] void *caller) {
    auto &frame = *static_cast<frame_type *>(address);
    if (DECORO_UNLIKELY(frame.label != 0))
      return address;
    void *target;
    if constexpr (frame_type::decoro_inlinable == DECORO_SMALL && DECORO_FOR_SPEED)
      target = first_step(address);
    else
      target = first_step_apart(address);
    // The optimiser can then leave out the task's call of destroy().
    if constexpr (InRoom && leaves_nothing)
      if (DECORO_LIKELY(target == detail::ended(caller)))
        frame.destroy_entry = detail::stored(&do_nothing);
    return target;
  }

private:
  static constexpr bool leaves_nothing =
      !DECORO_CHECKS_ROOMS && !has_destructor<typename Machine::promise_type> &&
      Machine::final_edge::stateless && ends_silently<Parameters>;

  /// A copy of the body here has no switch, and no resume lands in it.
  DECORO_HD DECORO_INLINE static void *first_step(void *frame) {
    [[maybe_unused]] typename Machine::described decoro_description;
    if (static_cast<frame_type *>(frame)->label != 0)
      DECORO_UNREACHABLE();
    return Machine::step(frame, direct_request);
  }
  DECORO_HD static void *first_step_apart(void *frame) { return first_step(frame); }
};

/// Its `find_callee` is defined once the coroutine has been compiled.
template <auto Function> struct callee_key {
  friend DECORO_HD auto find_callee(callee_key);
};
template <auto Function>
using callee_at = std::remove_pointer_t<decltype(find_callee(callee_key<Function>{}))>;

/// The room that decoro measured for a frame: `Size` bytes, in which lie that many `Frames`.
template <std::size_t Size, std::size_t Frames, std::size_t Align> struct bound {
  static constexpr std::size_t alignment = Align;
  static constexpr std::size_t size = Size + Frames * round_up(registry::record_size, Align);
};
/// For a caller that has no room.
using no_bound = bound<0, 0, 1>;

/// Reaches a coroutine that may be compiled later.
template <auto Function, class Bound, class = typename signature<decltype(Function)>::with_object>
struct later_callee;
template <auto Function, class Bound, class Result, class... Args>
struct later_callee<Function, Bound, Result(Args &...)> : Bound {
  /// Starts it in the room at `frame`, if it fits. `frame` is left at where it lies.
  friend DECORO_HD Result begin_callee(later_callee, void *&frame, Args &...args);
  /// Runs `frame` at that depth, or returns it as it is if it is some other coroutine's.
  friend DECORO_HD void *step_callee(later_callee, void *frame, void *caller,
                                     unsigned char nesting);
};

template <class Key, class Callee, class = typename Callee::called::with_object>
struct define_later;
template <class Key, class Callee, class Result, class... Args>
struct define_later<Key, Callee, Result(Args &...)> {
  static_assert(sizeof(Key) != 0, "the friends are declared first");

  friend DECORO_HD Result begin_callee(Key, void *&frame, Args &...args) {
    using machine = typename Callee::machine;
    constexpr bool fits = machine::size <= Key::size && machine::alignment <= Key::alignment;
#ifdef DECORO_NO_HEAP
    static_assert(fits || Key::size == 0, DECORO_OUTDATED);
#endif
    if constexpr (fits)
      return Callee::begin(given_room{frame}, args...);
    else
      return Callee::begin(elsewhere{frame}, args...);
  }

  friend DECORO_HD void *step_callee(Key, void *frame, void *caller,
                                     [[maybe_unused]] unsigned char nesting) {
    if (!Callee::owns(frame))
      return frame;
    if constexpr (Key::size == 0)
      static_cast<typename Callee::frame_type *>(frame)->nesting = nesting;
    return Callee::template step<Key::size != 0>(frame, caller);
  }
};

template <auto Function, class Callee>
struct define_callee : define_later<later_callee<Function, no_bound>, Callee> {
  friend DECORO_HD auto find_callee(callee_key<Function>) { return static_cast<Callee *>(nullptr); }
};

} // namespace detail

/// Names the coroutine that start_as() starts. `Size` is not zero if a caller has measured it.
template <auto Function, std::size_t Size = 0, std::size_t Frames = 1,
          std::size_t Align = alignof(void *)>
struct callee {
  static constexpr auto function = Function;
  static constexpr bool is_only_nested = false;

  template <class Callee>
  struct define
      : detail::define_callee<Function, Callee>,
        std::conditional_t<
            Size == 0, detail::no_bound,
            detail::define_later<detail::later_callee<Function, detail::bound<Size, Frames, Align>>,
                                 Callee>> {};
};

/// The same where each call in the unit brings a room. With DECORO_NO_HEAP it needs no other
/// storage.
template <auto Function, std::size_t... Bound> struct nested_callee : callee<Function, Bound...> {
  static constexpr bool is_only_nested = true;
};

/// Does what start() does, and makes the coroutine known to its callers as `Name`.
DECORO_EITHER_SIDE
template <class Name, class Frame, auto... Fields, class Body, class... Args,
          class Parameters = detail::parameters_of<Fields...>,
          class Machine =
              detail::machine<Frame, Body, typename Parameters::all, typename Parameters::packed>,
          std::size_t = sizeof(typename Name::template define<detail::known_callee<
                                   Name::function, Machine, typename Parameters::all, Body,
                                   std::remove_reference_t<Args>...>>)>
DECORO_HD DECORO_ALWAYS std::remove_cv_t<typename Frame::result_type>
start_as([[maybe_unused]] const Body &body, [[maybe_unused]] Args &&...args) {
  using promise_type = typename Frame::promise_type;
  if constexpr (!Name::is_only_nested ||
                detail::storage_for<Frame, typename Machine::storage>::allocates) {
    void *frame = nullptr;
    return detail::begin_frame<Machine, Frame>(detail::elsewhere{frame}, typename Parameters::all{},
                                               body, args...);
  } else {
    return detail::fail_allocation<promise_type, typename Frame::result_type>();
  }
}

} // namespace decoro

#pragma GCC diagnostic pop

DECORO_WRAPPERS_END

#endif // DECORO_NESTING_CALLEE_H
