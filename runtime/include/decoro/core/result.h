//===- decoro/core/result.h - The return object, and the first run of the body ----------------===//
//
// A call gets the return object, awaits initial_suspend(), and returns the object once the
// coroutine gives control back. If an exception leaves before then, the frame is released, once,
// even if the return object destroys its handle. C++17 has no one way to return an object that was
// built earlier without moving it, so finish() chooses among four.
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_CORE_RESULT_H
#define DECORO_CORE_RESULT_H

#include <decoro/core/resume.h>

namespace decoro::detail {

/// What is particular to one coroutine, as values, which inlining makes constants again.
struct particulars {
  void *initial_room;
  entry_function enter, release;
  step_function step; ///< Null unless the frame takes requests.
};

/// Whether the call can only suspend at once, and throws nothing once it has the return object.
template <class Promise, class Edge, bool = always_suspends<Edge, Promise>>
inline constexpr bool starts_quietly = false;
template <class Promise, class Edge>
inline constexpr bool starts_quietly<Promise, Edge, true> =
    noexcept(probe::lvalue<Promise>().initial_suspend().await_suspend(
        probe::value<std::coroutine_handle<Promise>>()));

/// Takes a frame from its promise's construction to its first suspension.
template <class Result, class Promise, class Calls, bool TakesRequests> struct first_run {
  using frame_type = frame<Result, Promise>;
  using initial_call = edge_call<Promise, Calls, false>;
  using result_type = std::remove_cv_t<Result>;
  using object_type = decltype(probe::lvalue<Promise>().get_return_object());

  /// Null once the coroutine has suspended or is gone. Until then the call answers for the frame.
  frame_type *own;
  particulars coroutine;

  DECORO_HD DECORO_INLINE ~first_run() {
    if (own)
      DECORO_CALL(coroutine.release, own);
  }

  /// Runs the coroutine until it first gives control back.
  DECORO_HD DECORO_INLINE void run() {
    frame_type &started = *own;
    void *target = nullptr;
    {
      // A frame that the call will release ignores a destroy() from the return object.
      rollback disarm([&started] { started.destroy_entry = detail::stored(&do_nothing); });
      if (const next result = detail::await_edge<initial_call>(started, coroutine.initial_room))
        target = result.frame;
      else if constexpr (TakesRequests)
        target = coroutine.step(&started, start_request);
      else
        DECORO_CALL(coroutine.enter, &started);
      if constexpr (TakesRequests && converts_late<Result, Promise>)
        if (target == detail::ended(&started))
          return;
      disarm.keep = true;
    }
    own = nullptr;
    if (target)
      detail::enter_frame(target, 0);
  }

  /// For a result that cannot be moved: runs after the return statement has built it.
  struct run_on_return {
    first_run &self;
    bool wanted = true;
    DECORO_HD DECORO_INLINE ~run_on_return() noexcept(false) {
      if (wanted)
        self.run();
    }
  };

  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_immovable(frame_type &own,
                                                              const particulars coroutine) {
    first_run self{&own, coroutine};
    run_on_return afterwards{self};
#if DECORO_EXCEPTIONS
    try {
      return Calls::through(*own.promise).get_return_object();
    } catch (...) {
      afterwards.wanted = false;
      throw;
    }
#else
    return Calls::through(*own.promise).get_return_object();
#endif
  }

#if DECORO_EXCEPTIONS
  /// Compilers do not destroy the result of a function when a destructor throws after the return
  /// statement, but they do destroy a member when its owner's constructor throws.
  struct holder {
    DECORO_INLINE explicit holder(first_run &self)
        : result(Calls::through(*self.own->promise).get_return_object()) {
      self.run();
    }
    result_type result;
  };
  static holder return_holder(first_run &self) { return holder(self); }

  /// An object with a destructor is returned in the caller's storage, so a function that returns a
  /// holder can stand for one that returns its member. No optimiser gets to see the difference.
  DECORO_CALLS_ENTRY DECORO_INLINE static result_type return_held(frame_type &own,
                                                                  const particulars coroutine) {
    first_run self{&own, coroutine};
    auto make = reinterpret_cast<void (*)()>(&return_holder);
    DECORO_HIDE(make);
    return reinterpret_cast<result_type (*)(first_run &)>(make)(self);
  }
#endif

  /// One named result and one return statement: compilers build it in place at every level.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_in_place(frame_type &own,
                                                             const particulars coroutine) {
    first_run self{&own, coroutine};
    result_type result = Calls::through(*own.promise).get_return_object();
    self.run();
    return result;
  }

  /// An object of another type is converted only when the coroutine first returns.
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE static result_type return_converted(frame_type &own,
                                                              const particulars coroutine) {
    first_run self{&own, coroutine};
    if constexpr (std::is_void<object_type>::value) {
      Calls::through(*own.promise).get_return_object();
      self.run();
    } else {
      object_type object = Calls::through(*own.promise).get_return_object();
      self.run();
      if constexpr (!std::is_void<result_type>::value)
        return static_cast<object_type &&>(object);
    }
  }

  DECORO_HD DECORO_INLINE static result_type finish(frame_type &own, const particulars coroutine) {
    if constexpr (!__is_class(result_type) || !is_same<std::remove_cv_t<object_type>, result_type>)
      return return_converted(own, coroutine);
    else if constexpr (std::is_convertible<result_type, result_type>::value)
      return return_in_place(own, coroutine);
#if DECORO_EXCEPTIONS
    else if constexpr (has_destructor<result_type> &&
                       !starts_quietly<Promise, edge_of<initial_call>>)
      return return_held(own, coroutine);
#endif
    else
      return return_immovable(own, coroutine);
  }
};

} // namespace decoro::detail

#endif // DECORO_CORE_RESULT_H
