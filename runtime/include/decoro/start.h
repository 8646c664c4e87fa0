//===- decoro/start.h - What a call of a coroutine does -------------------===//
//
// In the order of [dcl.fct.def.coroutine]: allocate the frame, copy the parameters, construct the
// promise, get the return object, and await initial_suspend(). If an exception leaves before the
// first suspension, all of that is undone, once, even if the return object destroys its handle.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_START_H
#define DECORO_START_H

#include <decoro/config.h>
#include <decoro/direct.h>
#include <decoro/frame.h>
#include <decoro/machine.h>
#include <decoro/parameters.h>

#include <cstddef>
#include <new>
#include <type_traits>

namespace decoro {
namespace detail {

namespace probe {
template <class Promise, class... Args>
using construct = decltype(::new (lvalue<void *>()) Promise(lvalue<Args>()...));
} // namespace probe

/// C++20 would initialise an aggregate from the parameters, but it has no constructor to call.
template <class Promise, class... Args>
inline constexpr bool has_constructor =
    sizeof...(Args) != 0 && !std::is_aggregate<Promise>::value &&
    probe::valid<probe::construct, Promise, Args...>;

DECORO_EITHER_SIDE
template <class Promise, class... Args>
DECORO_HD DECORO_INLINE void construct_promise(slot<Promise> &promise,
                                               [[maybe_unused]] Args &...args) {
  if constexpr (has_constructor<Promise, Args...>)
    ::new (promise.storage()) Promise(args...);
  else
    ::new (promise.storage()) Promise;
}

// Clang leaves a lambda's closure out of the arguments, and some promises can be built no other
// way.
DECORO_EITHER_SIDE
template <class Promise, class... Args,
          std::enable_if_t<!has_constructor<Promise, const closure, Args...> &&
                               !probe::valid<probe::construct, Promise>,
                           int> = 0>
DECORO_HD DECORO_INLINE void construct_promise(slot<Promise> &promise, const closure &,
                                               Args &...args) {
  ::new (promise.storage()) Promise(args...);
}

template <class Machine, class... Args> DECORO_HD DECORO_INLINE void *allocate(Args &...args) {
  void *const storage = Machine::storage::allocate(args...);
  if constexpr (Machine::storage::template is_unaliased<Args...>())
    detail::assume_entry(storage, &Machine::enter);
  return storage;
}
template <class Machine, class... Args, class Promise = typename Machine::promise_type,
          std::enable_if_t<!has_placement_new<Promise, const closure, Args...> &&
                               !has_placement_new<Promise> && has_placement_new<Promise, Args...>,
                           int> = 0>
DECORO_HD DECORO_INLINE void *allocate(const closure &, Args &...args) {
  return Machine::storage::allocate(args...);
}

template <class Frame, std::size_t Size, std::size_t Limit> struct check_frame_size {
  static_assert(Size <= Limit, "decoro: this coroutine's frame is larger than --max-frame-size");
};

template <class Frame, class Body, class Parameters> struct ramp;

template <class Frame, class Body, class... Parameters>
struct ramp<Frame, Body, parameter_list<Parameters...>> {
  using core = machine<Frame, Body, parameter_list<Parameters...>>;
  using promise_type = typename Frame::promise_type;
  using result_type = std::remove_cv_t<typename Frame::result_type>;
  using object_type = decltype(probe::lvalue<promise_type>().get_return_object());

  DECORO_HD static void ignore_destroy(void *) noexcept {}

  /// Releases the frame if the call fails before the coroutine suspends or ends.
  struct owner {
    Frame *frame;
    DECORO_HD DECORO_INLINE ~owner() {
      if (frame)
        core::release(frame);
    }
  };

  /// Runs the coroutine until it first gives control back.
  DECORO_HD DECORO_INLINE static void launch(owner &until_launched) {
    Frame &frame = *until_launched.frame;
    void *target = nullptr;
    {
      rollback failed([&frame] { frame.destroy_entry = &ignore_destroy; });
      if (const next result = core::template await_edge<initial_call<promise_type>>(frame)) {
        target = result.frame;
      } else if constexpr (core::takes_requests) {
        void *cell = &frame;
        core::enter(object_at<void>(&cell, step_request));
        target = cell;
      } else {
        core::enter(&frame);
      }
      failed.keep = true;
    }
    until_launched.frame = nullptr;
    if (target)
      detail::run(target);
  }

  /// For a result that cannot be moved: launches after the return statement has built it.
  struct launch_on_return {
    owner &until_launched;
    bool wanted = true;
    DECORO_HD DECORO_INLINE ~launch_on_return() noexcept(false) {
      if (wanted)
        launch(until_launched);
    }
  };

  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_immovable(Frame &frame) {
    owner until_launched{&frame};
    launch_on_return afterwards{until_launched};
#if DECORO_EXCEPTIONS
    try {
      return frame.promise->get_return_object();
    } catch (...) {
      afterwards.wanted = false;
      throw;
    }
#else
    return frame.promise->get_return_object();
#endif
  }

  /// One named result and one return statement: compilers build it in place at every level.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_in_place(Frame &frame) {
    owner until_launched{&frame};
    result_type result = frame.promise->get_return_object();
    launch(until_launched);
    return result;
  }

  /// An object of another type is converted only when the coroutine first returns.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_converted(Frame &frame) {
    owner until_launched{&frame};
    if constexpr (std::is_void<object_type>::value) {
      frame.promise->get_return_object();
      launch(until_launched);
    } else {
      object_type object = frame.promise->get_return_object();
      launch(until_launched);
      if constexpr (!std::is_void<result_type>::value)
        return static_cast<object_type &&>(object);
    }
  }

  template <class... Args>
  DECORO_HD DECORO_INLINE static Frame &construct(void *storage, const Body &body, Args &...args) {
    Frame &frame = *::new (storage) Frame;
    frame.resume_entry = &core::enter;
    frame.destroy_entry = core::takes_requests ? &request_destroy : &core::release_unfinished;
    frame.label = 0;
    if constexpr (!std::is_empty<Body>::value)
      ::new (object_at<void>(storage, core::body_offset)) Body(body);

    std::size_t copied = 0;
    rollback allocated([&] {
      detail::destroy_parameters(parameter_list<Parameters...>{}, frame, copied);
      core::storage::deallocate(storage);
    });
    ((detail::copy_parameter<Parameters>(frame, args), ++copied), ...);
    detail::construct_promise(frame.promise, detail::parameter_copy<Parameters>(frame, args)...);
    allocated.keep = true;
    detail::list_frame(frame, core::end);
    return frame;
  }

  DECORO_EITHER_SIDE
  template <class... Args>
  DECORO_HD DECORO_INLINE static result_type call(const Body &body, Args &...args) {
    static_cast<void>(check_frame_size<Frame, core::size, Frame::size_limit::bytes>{});
    void *const storage = detail::allocate<core>(args...);
    if constexpr (core::storage::may_fail)
      if (!storage)
        return promise_type::get_return_object_on_allocation_failure();

    Frame &frame = construct(storage, body, args...);
    if constexpr (!std::is_class<result_type>::value ||
                  !std::is_same<std::remove_cv_t<object_type>, result_type>::value)
      return return_converted(frame);
    else if constexpr (std::is_move_constructible<result_type>::value)
      return return_in_place(frame);
    else
      return return_immovable(frame);
  }
};

template <class Frame, class Body, class Parameters>
using announcement =
    std::conditional_t<static_cast<bool>(Frame::inlinable),
                       make_known<typename Frame::promise_type, machine<Frame, Body, Parameters>>,
                       char>;

} // namespace detail

/// Starts a coroutine, and returns what its caller gets. `Fields` says where the frame keeps each
/// of `args`: see <decoro/parameters.h>. The last template argument makes an inlinable generator
/// known at once, before any resume() is instantiated.
template <class Frame, auto... Fields, class Body, class... Args,
          class Parameters = typename detail::parameters_of<Fields...>::all,
          std::size_t = sizeof(detail::announcement<Frame, Body, Parameters>)>
DECORO_HD DECORO_INLINE std::remove_cv_t<typename Frame::result_type> start(const Body &body,
                                                                            Args &&...args) {
  return detail::ramp<Frame, Body, Parameters>::call(body, args...);
}

} // namespace decoro

#endif // DECORO_START_H
