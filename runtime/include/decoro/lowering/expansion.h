//===- decoro/lowering/expansion.h - Pack expansions that suspend ---------===//
//
// Labels cannot be pack-expanded. So in `f(co_await tasks...)` each element is a small machine of
// its own, with its own label and slots inside the coroutine's frame. A generic lambda makes the
// element for one index, and an `expansion` steps the elements in order.
//
// An element ends at a label too. Its temporaries stay alive there until the expansion goes out of
// scope, and walks each element as destroy() walks a coroutine.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_EXPANSION_H
#define DECORO_LOWERING_EXPANSION_H

#include <decoro/lowering/cleanups.h>
#include <decoro/lowering/late.h>
#include <decoro/lowering/pack.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {

/// The base of an element's struct.
struct part {
  enum { late_slots = 0 };
};

namespace detail {

template <std::size_t Index, class T> struct indexed {
  using type = T;
};
template <class Indices, class... Ts> struct all_indexed;
template <std::size_t... Indices, class... Ts>
struct all_indexed<indices<Indices...>, Ts...> : indexed<Indices, Ts>... {};
template <std::size_t Index, class T> DECORO_HD indexed<Index, T> pick(const indexed<Index, T> *);

template <std::size_t Index> using index = std::integral_constant<std::size_t, Index>;
template <auto Value> struct constant {
  static constexpr auto value = Value;
};

template <class Element, class Body> struct element_body {
  using element_type = Element;
  Body body;
};

template <class Element> struct element_storage {
  alignas(extent<Element>::alignment) unsigned char bytes[extent<Element>::end];
  DECORO_HD DECORO_INLINE Element &get() noexcept { return *object_at<Element>(bytes, 0); }
};

/// Says what an element is handed besides its index. In a plain expansion that is nothing.
struct unchained {
  using seed_type = unchained;
  DECORO_EITHER_SIDE
  template <std::size_t, class Before, class Use, class... First>
  DECORO_HD DECORO_INLINE static decltype(auto) hand_on(Before &, Use &use, First... first) {
    return use(first...);
  }
  DECORO_HD DECORO_INLINE unchained &seed() noexcept { return *this; }
};

/// In a fold, it is the slots of the operands that wait for the next operator. An element's first
/// late slot has the result so far. Without `Seeded`, the seed only stands in for that in the
/// first.
template <class Seed, bool Seeded, bool Left> struct chained {
  using seed_type = std::remove_reference_t<Seed>;
  static constexpr bool seeded = Seeded;
  DECORO_EITHER_SIDE
  template <std::size_t Index, class Before, class Use, class... First>
  DECORO_HD DECORO_INLINE static decltype(auto) hand_on(Before &before, Use &use, First... first) {
    if constexpr (Index == 0)
      return use(first..., before);
    else if constexpr (Index == 1 && !Seeded)
      return use(first..., decoro::extension<Before::result_slot>(before));
    else if constexpr (Left)
      return use(first..., decoro::extension<0>(before),
                 decoro::extension<Before::result_slot>(before));
    else
      return use(first..., decoro::extension<Before::result_slot>(before),
                 decoro::extension<0>(before));
  }
  DECORO_HD DECORO_INLINE seed_type &seed() noexcept { return *seed_address; }
  seed_type *seed_address;
};

/// The type of the element before `Index`, or of the seed.
template <class Each, class Chain, std::size_t Index> struct element_before {
  using type = typename decltype(Chain::template hand_on<Index - 1>(
      probe::lvalue<typename element_before<Each, Chain, Index - 1>::type>(), probe::lvalue<Each>(),
      index<Index - 1>{}))::element_type;
};
template <class Each, class Chain> struct element_before<Each, Chain, 0> {
  using type = typename Chain::seed_type;
};

template <class Each, class Indices, class Chain> struct parts;
template <class Each, std::size_t... Indices, class Chain>
struct parts<Each, indices<Indices...>, Chain> : Chain {
  static constexpr std::size_t count = sizeof...(Indices);
  using all = indices<Indices...>;
  template <std::size_t Index>
  using element_at = typename element_before<Each, Chain, Index + 1>::type;

  pack<element_storage<element_at<Indices>>...> each;
  unsigned short current;

  template <class... Seed> DECORO_HD DECORO_INLINE void reset(Seed &...seed) noexcept {
    ((this->seed_address = &seed), ...);
    current = 0;
    ((at<Indices>().label = 0), ...);
  }
  template <std::size_t Index> DECORO_HD DECORO_INLINE auto &at() noexcept {
    return detail::slot_at<Index>(each)->get();
  }
  template <std::size_t Index> DECORO_HD DECORO_INLINE auto &result() noexcept {
    return decoro::extension<element_at<Index>::result_slot>(at<Index>());
  }
  template <std::size_t Index> DECORO_HD DECORO_INLINE auto &from_end(index<Index>) noexcept {
    return result<count - 1 - Index>();
  }

  DECORO_EITHER_SIDE
  template <std::size_t Index, class Use, class... First>
  DECORO_HD DECORO_INLINE decltype(auto) with_waiting(Use &use, First... first) {
    if constexpr (Index == 0)
      return Chain::template hand_on<0>(this->seed(), use, first...);
    else
      return Chain::template hand_on<Index>(at<Index - 1>(), use, first...);
  }
  /// Calls `use` with the slots of all the results.
  DECORO_EITHER_SIDE
  template <class Use> DECORO_HD DECORO_INLINE decltype(auto) apply(Use use) {
    return use(result<Indices>()...);
  }
  /// Calls `use` with the slots of the operands that a fold has left for its last operator.
  DECORO_EITHER_SIDE
  template <class Use> DECORO_HD DECORO_INLINE decltype(auto) apply_last(Use use) {
    if constexpr (count == 0 && !Chain::seeded)
      return use();
    else
      return with_waiting<count>(use);
  }
};

} // namespace detail

/// What a pack has at `Index`.
template <class Index, class... Ts>
using nth_type = typename decltype(detail::pick<Index::value>(
    static_cast<detail::all_indexed<detail::indices_below<sizeof...(Ts)>, Ts...> *>(
        nullptr)))::type;
template <class Index, auto... Values>
inline constexpr auto nth_value = nth_type<Index, detail::constant<Values>...>::value;
template <class Index, class... Ts>
DECORO_HD DECORO_INLINE nth_type<Index, Ts...> &nth(Ts &...elements) noexcept {
  const volatile void *const addresses[] = {__builtin_addressof(elements)...};
  void *const chosen = const_cast<void *>(addresses[Index::value]);
  return *static_cast<nth_type<Index, Ts...> *>(chosen);
}

/// Calls `use` with the slot of an argument that only some instantiations pass, or with nothing.
DECORO_EITHER_SIDE
template <class Slot, class Use>
DECORO_HD DECORO_INLINE decltype(auto) apply_unless_void([[maybe_unused]] Slot &argument, Use use) {
  if constexpr (std::is_void<declared<Slot>>::value)
    return use();
  else
    return use(argument);
}

template <class Element, class Body>
DECORO_HD DECORO_INLINE detail::element_body<Element, Body> make_part(Body body) noexcept {
  return {body};
}

/// The storage of the `Count` elements that `Each` makes.
template <class Each, std::size_t Count, class Chain = detail::unchained>
using parts = detail::parts<Each, detail::indices_below<Count>, Chain>;
template <class Seed, bool Seeded> using left_fold = detail::chained<Seed, Seeded, true>;
template <class Seed, bool Seeded> using right_fold = detail::chained<Seed, Seeded, false>;

/// Steps the elements, and is their guard.
template <class Elements, class Each, class Frame> class expansion {
public:
  DECORO_HD DECORO_INLINE expansion(Elements &storage, Each &each, Frame &frame,
                                    visit &current) noexcept
      : elements_(storage), each_(each), frame_(frame), visit_(current) {}
  expansion(const expansion &) = delete;
  expansion &operator=(const expansion &) = delete;

  DECORO_HD DECORO_INLINE ~expansion() noexcept(false) {
    if (!visit_.parked)
      unwind(typename Elements::all{});
  }

  /// Goes on from the current element. Returns what the body must, if one of them suspends.
  DECORO_HD DECORO_INLINE next run(unsigned label) {
    if (!visit_.resume())
      return done;
    frame_.label = static_cast<decltype(frame_.label)>(label);
    return run(typename Elements::all{});
  }

private:
  template <std::size_t... Indices> DECORO_HD DECORO_INLINE next run(detail::indices<Indices...>) {
    next result = not_suspended;
    static_cast<void>((advance<Indices>(result) && ...));
    return result;
  }

  template <std::size_t Index> DECORO_HD DECORO_INLINE auto make() {
    return elements_.template with_waiting<Index>(each_, detail::index<Index>{});
  }

  template <std::size_t Index> DECORO_HD DECORO_INLINE bool advance(next &result) {
    if (elements_.current != Index)
      return true;
    auto &state = elements_.template at<Index>();
    // An exception has already unwound the element that it leaves.
    detail::rollback thrown([&state] { state.label = 0; });
    const next reached = make<Index>().body(state, visit{state.label});
    thrown.keep = true;
    if (reached.why == suspended || reached.why == transferred) {
      visit_.parked = true;
      result = reached;
      return false;
    }
    ++elements_.current;
    return true;
  }

  template <std::size_t... Indices>
  DECORO_HD DECORO_INLINE void unwind(detail::indices<Indices...>) {
    (unwind<sizeof...(Indices) - 1 - Indices>(), ...);
  }

  template <std::size_t Index> DECORO_HD DECORO_INLINE void unwind() {
    if (auto &state = elements_.template at<Index>(); state.label != 0)
      make<Index>().body(state, visit{state.label, true});
  }

  Elements &elements_;
  Each &each_;
  Frame &frame_;
  visit &visit_;
};

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_EXPANSION_H
