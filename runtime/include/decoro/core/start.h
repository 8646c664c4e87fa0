//===- decoro/core/start.h - What a call of a coroutine does --------------===//
//
// In the order of [dcl.fct.def.coroutine]: allocate the frame, copy the parameters, and construct
// the promise. <decoro/core/result.h> goes on to get the return object and await initial_suspend().
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_START_H
#define DECORO_CORE_START_H

#include <decoro/core/result.h>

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

/// How the runtime calls a promise, unless the coroutine writes the calls itself.
template <class Promise> struct plain_calls {
  using promise_type = Promise;
  using allocating = Promise;
  template <class...> static constexpr bool writes_construction = false;

  DECORO_HD DECORO_INLINE static Promise &through(Promise &promise) noexcept { return promise; }

  DECORO_EITHER_SIDE
  template <class... Args>
  DECORO_HD DECORO_INLINE static void construct(slot<Promise> &room,
                                                [[maybe_unused]] Args &...args) {
    if constexpr (has_constructor<Promise, Args...>)
      ::new (room.storage()) Promise(args...);
    else
      ::new (room.storage()) Promise;
  }
};

/// What allocates a frame and builds its promise. <decoro/lowering/closure.h> makes an exception.
template <class Storage, class Calls, class... Args> struct builders {
  using allocator = Storage;
  using constructor = Calls;
};

/// Where a frame goes. <decoro/nesting/callee.h> has other places.
struct anywhere {
  static constexpr bool is_given = false;
};

DECORO_EITHER_SIDE
template <class Machine, class Frame, class Place, class... Parameters, class Body, class... Args>
DECORO_HD DECORO_ALWAYS std::remove_cv_t<typename Frame::result_type>
begin_frame([[maybe_unused]] Place place, parameter_list<Parameters...>, const Body &body,
            Args &...args) {
  using promise_type = typename Frame::promise_type;
  using by = builders<typename Machine::storage, typename Machine::calls, Args...>;
  if constexpr (!is_same<typename Frame::size_limit, void>)
    Frame::size_limit::template check<Frame, Machine::size>();

  void *storage;
  if constexpr (Place::is_given)
    storage = place.address;
  else
    storage = by::allocator::template allocate<typename Machine::shortcut>(args...);
  if constexpr (!Place::is_given && Machine::storage::may_fail)
    if (!storage)
      return promise_type::get_return_object_on_allocation_failure();

  Frame &frame = *::new (storage) Frame;
  frame.resume_entry = detail::stored(&Machine::entries::enter);
  frame.destroy_entry = detail::stored(Machine::first_destroy_entry());
  frame.label = 0;
  if constexpr (!is_same<Place, anywhere>)
    place.note(frame);
  if constexpr (!__is_empty(Body))
    ::new (detail::offset(storage, Machine::body_offset)) Body(body);
  {
    // The guards of the copies are temporaries, and last until the promise is built.
    typename Machine::storage::guard built{storage, false};
    ((Parameters::build(frame.*Parameters::field, args),
      static_cast<void>(typename Parameters::guard{frame.*Parameters::field, built.keep})),
     ...),
        by::constructor::construct(frame.promise,
                                   Parameters::seen(frame.*Parameters::field, args)...),
        built.keep = true;
  }
  registry::add(&frame, Machine::end);

  particulars coroutine{detail::offset(storage, Machine::initial_offset), &Machine::entries::enter,
                        &Machine::template release<>, nullptr};
  if constexpr (Machine::takes_requests)
    coroutine.step = &Machine::entries::step;
  return first_run<typename Frame::result_type, promise_type, typename Machine::calls,
                   Machine::takes_requests>::finish(frame, coroutine);
}

} // namespace detail

/// Starts a coroutine, and returns what its caller gets. `Fields` says where the frame keeps each
/// of `args`. The last template argument sets off a hook at once, before any resume() needs it.
template <class Frame, auto... Fields, class Body, class... Args,
          class Parameters = detail::parameters_of<Fields...>,
          class Machine =
              detail::machine<Frame, Body, typename Parameters::all, typename Parameters::packed>,
          std::size_t = sizeof(
              detail::direct<Machine, typename Frame::promise_type, Frame::decoro_inlinable>)>
DECORO_HD DECORO_ALWAYS std::remove_cv_t<typename Frame::result_type> start(const Body &body,
                                                                            Args &&...args) {
  return detail::begin_frame<Machine, Frame>(detail::anywhere{}, typename Parameters::all{}, body,
                                             args...);
}

} // namespace decoro

#endif // DECORO_CORE_START_H
