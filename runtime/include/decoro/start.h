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
#include <decoro/entry.h>
#include <decoro/frame.h>
#include <decoro/machine.h>
#include <decoro/parameters.h>
#include <decoro/transfer.h>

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
template <class Calls, class Promise, class... Args>
DECORO_HD DECORO_INLINE void construct_promise(slot<Promise> &promise,
                                               [[maybe_unused]] Args &...args) {
  if constexpr (Calls::template constructs<Args...>)
    Calls::construct(promise, args...);
  else if constexpr (has_constructor<Promise, Args...>)
    ::new (promise.storage()) Promise(args...);
  else
    ::new (promise.storage()) Promise;
}

// Clang leaves a lambda's closure out of the arguments, and some promises can be built no other
// way.
DECORO_EITHER_SIDE
template <class Calls, class Promise, class... Args,
          std::enable_if_t<!Calls::template constructs<const closure, Args...> &&
                               !has_constructor<Promise, const closure, Args...> &&
                               !probe::valid<probe::construct, Promise>,
                           int> = 0>
DECORO_HD DECORO_INLINE void construct_promise(slot<Promise> &promise, const closure &,
                                               Args &...args) {
  ::new (promise.storage()) Promise(args...);
}

template <class Storage, class Promise, class... Args>
DECORO_HD DECORO_INLINE void *allocate(entry_function entry, Args &...args) {
  return Storage::allocate(entry, args...);
}
template <class Storage, class Promise, class... Args,
          std::enable_if_t<!has_placement_new<Promise, const closure, Args...> &&
                               !has_placement_new<Promise> && has_placement_new<Promise, Args...>,
                           int> = 0>
DECORO_HD DECORO_INLINE void *allocate(entry_function entry, const closure &, Args &...args) {
  return Storage::allocate(entry, args...);
}

template <class Frame, std::size_t Size, std::size_t Limit> struct check_frame_size {
  static_assert(Size <= Limit, "decoro: this coroutine's frame is larger than --max-frame-size");
};

/// What is particular to one coroutine, as values, which inlining makes constants again.
struct entries {
  void *initial_room;
  entry_function enter, release;
  step_function step; ///< Null unless `enter` is a relay.
};

/// Whether the call can only suspend at once, and throws nothing once it has the return object.
template <class Promise, class Edge, bool = always_suspends<Edge, Promise>>
inline constexpr bool starts_quietly = false;
template <class Promise, class Edge>
inline constexpr bool starts_quietly<Promise, Edge, true> =
    noexcept(probe::lvalue<Promise>().initial_suspend().await_suspend(
        probe::value<std::coroutine_handle<Promise>>()));

/// Takes a frame from its promise's construction to its first suspension.
template <class Result, class Promise, class Calls, bool TakesRequests> struct launcher {
  using result_type = std::remove_cv_t<Result>;
  using object_type = decltype(probe::lvalue<Promise>().get_return_object());

  /// Null once the coroutine has suspended or is gone. Until then the call answers for the frame.
  frame<Result, Promise> *own;
  entries coroutine;

  DECORO_HD DECORO_INLINE ~launcher() {
    if (own)
      DECORO_CALL(coroutine.release, own);
  }

  /// Runs the coroutine until it first gives control back.
  DECORO_HD DECORO_INLINE void launch() {
    frame<Result, Promise> &launched = *own;
    void *target = nullptr;
    {
      // A frame that the call will release ignores a destroy() from the return object.
      rollback disarm([&launched] { launched.destroy_entry = detail::stored(&do_nothing); });
      if (const next result =
              detail::await_edge<initial_call<Promise, Calls>>(launched, coroutine.initial_room)) {
        target = result.frame;
      } else if constexpr (!TakesRequests) {
        DECORO_CALL(coroutine.enter, &launched);
      } else if constexpr (DECORO_TAIL_CALL) {
        void *cell = &launched;
        DECORO_CALL(coroutine.enter, detail::with_request(&cell, start_request));
        target = cell;
      } else {
        target = coroutine.step(&launched, start_request);
      }
      if constexpr (TakesRequests && converts_late<Result, Promise>)
        if (target == detail::ended(&launched))
          return;
      disarm.keep = true;
    }
    own = nullptr;
    if (target)
      detail::enter_frame(target, 0);
  }

  /// For a result that cannot be moved: launches after the return statement has built it.
  struct launch_on_return {
    launcher &self;
    bool wanted = true;
    DECORO_HD DECORO_INLINE ~launch_on_return() noexcept(false) {
      if (wanted)
        self.launch();
    }
  };

  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_immovable(frame<Result, Promise> &own,
                                                              const entries coroutine) {
    launcher self{&own, coroutine};
    launch_on_return afterwards{self};
#if DECORO_EXCEPTIONS
    try {
      return detail::through<Calls>(*own.promise).get_return_object();
    } catch (...) {
      afterwards.wanted = false;
      throw;
    }
#else
    return detail::through<Calls>(*own.promise).get_return_object();
#endif
  }

#if DECORO_EXCEPTIONS
  /// Compilers do not destroy the result of a function when a destructor throws after the return
  /// statement, but they do destroy a member when its owner's constructor throws.
  struct holder {
    DECORO_INLINE explicit holder(launcher &self)
        : result(detail::through<Calls>(*self.own->promise).get_return_object()) {
      self.launch();
    }
    result_type result;
  };
  static holder return_holder(launcher &self) { return holder(self); }

  /// An object with a destructor is returned in the caller's storage, so a function that returns a
  /// holder can stand for one that returns its member. No optimiser gets to see the difference.
  DECORO_CALLS_ENTRY DECORO_INLINE static result_type return_held(frame<Result, Promise> &own,
                                                                  const entries coroutine) {
    launcher self{&own, coroutine};
    auto make = reinterpret_cast<void (*)()>(&return_holder);
    __asm__("" : "+r"(make));
    return reinterpret_cast<result_type (*)(launcher &)>(make)(self);
  }
#endif

  /// One named result and one return statement: compilers build it in place at every level.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_in_place(frame<Result, Promise> &own,
                                                             const entries coroutine) {
    launcher self{&own, coroutine};
    result_type result = detail::through<Calls>(*own.promise).get_return_object();
    self.launch();
    return result;
  }

  /// An object of another type is converted only when the coroutine first returns.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_converted(frame<Result, Promise> &own,
                                                              const entries coroutine) {
    launcher self{&own, coroutine};
    if constexpr (std::is_void<object_type>::value) {
      detail::through<Calls>(*own.promise).get_return_object();
      self.launch();
    } else {
      object_type object = detail::through<Calls>(*own.promise).get_return_object();
      self.launch();
      if constexpr (!std::is_void<result_type>::value)
        return static_cast<object_type &&>(object);
    }
  }

  DECORO_HD DECORO_INLINE static result_type finish(frame<Result, Promise> &own,
                                                    const entries coroutine) {
    if constexpr (!__is_class(result_type) || !is_same<std::remove_cv_t<object_type>, result_type>)
      return return_converted(own, coroutine);
    else if constexpr (std::is_convertible<result_type, result_type>::value)
      return return_in_place(own, coroutine);
#if DECORO_EXCEPTIONS
    else if constexpr (has_destructor<result_type> &&
                       !starts_quietly<Promise, edge_of<initial_call<Promise, Calls>>>)
      return return_held(own, coroutine);
#endif
    else
      return return_immovable(own, coroutine);
  }
};

template <class Core> struct ramp;

template <class Frame, class Body, class... Parameters, class Packed>
struct ramp<machine<Frame, Body, parameter_list<Parameters...>, Packed>> {
  using core = machine<Frame, Body, parameter_list<Parameters...>, Packed>;
  using promise_type = typename Frame::promise_type;
  using launch = launcher<typename Frame::result_type, promise_type, typename core::calls,
                          core::takes_requests>;

  DECORO_EITHER_SIDE
  template <class... Args>
  DECORO_HD DECORO_INLINE static typename launch::result_type call(const Body &body,
                                                                   Args &...args) {
    static_cast<void>(check_frame_size<Frame, core::size, Frame::size_limit::bytes>{});
    void *const storage =
        detail::allocate<typename core::storage, typename core::calls::allocating>(
            core::resume_entry(), args...);
    if constexpr (core::storage::may_fail)
      if (!storage)
        return promise_type::get_return_object_on_allocation_failure();

    Frame &frame = *::new (storage) Frame;
    frame.resume_entry = detail::stored(core::resume_entry());
    frame.destroy_entry = detail::stored(core::first_destroy_entry());
    frame.label = 0;
    if constexpr (!__is_empty(Body))
      ::new (detail::offset(storage, core::body_offset)) Body(body);
    {
      // The guards of the copies are temporaries, and last until the promise is built.
      typename core::storage::guard built{storage, false};
      ((Parameters::build(frame.*Parameters::field, args),
        static_cast<void>(typename Parameters::guard{frame.*Parameters::field, built.keep})),
       ...),
          detail::construct_promise<typename core::calls>(
              frame.promise, Parameters::seen(frame.*Parameters::field, args)...),
          built.keep = true;
    }
    if constexpr (DECORO_LISTS_FRAMES)
      detail::list_frame(frame, core::end);
    entries coroutine{detail::offset(storage, core::initial_offset), core::resume_entry(),
                      &core::template release<>, nullptr};
    if constexpr (core::relays)
      coroutine.step = &core::step_apart;
    return launch::finish(frame, coroutine);
  }
};

} // namespace detail

/// Starts a coroutine, and returns what its caller gets. `Fields` says where the frame keeps each
/// of `args`: see <decoro/parameters.h>. The last template argument makes an inlinable generator
/// known at once, before any resume() is instantiated.
template <class Frame, auto... Fields, class Body, class... Args,
          class Parameters = detail::parameters_of<Fields...>,
          class Machine =
              detail::machine<Frame, Body, typename Parameters::all, typename Parameters::packed>,
          std::size_t =
              sizeof(detail::announcement<typename Frame::promise_type, Machine, Frame::inlinable>)>
DECORO_HD DECORO_INLINE std::remove_cv_t<typename Frame::result_type> start(const Body &body,
                                                                            Args &&...args) {
  return detail::ramp<Machine>::call(body, args...);
}

} // namespace decoro

#endif // DECORO_START_H
