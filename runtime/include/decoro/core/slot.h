//===- decoro/core/slot.h - Room for one variable or temporary ------------===//
//
// A slot is raw storage. Lowered code builds the object in it where the original declared it, and
// destroys it where its scope ends. Nothing in a slot is ever moved.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CORE_SLOT_H
#define DECORO_CORE_SLOT_H

#include <decoro/core/basics.h>

// The message of a check that lowered code makes on what decoro took for granted.
#define DECORO_OUTDATED "decoro: this has changed since the file was lowered; lower it again"

namespace decoro {
namespace detail {

DECORO_EITHER_SIDE
template <class T> DECORO_HD DECORO_INLINE void destroy(T &object) noexcept(!destructor_throws<T>) {
  object.T::~T();
}
template <class T, std::size_t Size>
DECORO_HD DECORO_INLINE void destroy(T (&array)[Size]) noexcept(!destructor_throws<T>) {
  for (std::size_t i = Size; i != 0; --i)
    detail::destroy(array[i - 1]);
}

/// Copy-initialises a T, which a new-expression cannot do.
DECORO_EITHER_SIDE
template <class T, class Init> DECORO_HD DECORO_INLINE T convert(Init &init) { return init(); }

/// For `auto [a, b] = array;`, the one declaration that copies an array.
DECORO_EITHER_SIDE
template <class T, class Source, std::size_t... Indices>
DECORO_HD DECORO_INLINE void copy_array(void *storage, Source &&source, indices<Indices...>) {
  if constexpr (std::is_trivially_copyable<T>::value)
    DECORO_COPY_BYTES(storage, source, sizeof(T));
  else
    ::new (storage) T{static_cast<Source &&>(source)[Indices]...};
}

/// Whether an `auto` or a `const auto *` that is initialised from a `Value` is a T.
template <class T, class Value> inline constexpr bool deduces = is_same<T, Value>;
template <class T> inline constexpr bool deduces<const T *, T *> = true;

/// Where GCC is not told of AVX, its `alignof` is less than a function with that target needs.
template <class T, std::size_t Align>
inline constexpr std::size_t slot_alignment =
    larger(DECORO_PREFERRED_ALIGNMENT(T) > 16 ? DECORO_PREFERRED_ALIGNMENT(T) : alignof(T), Align);

template <class Reference> struct reference_slot {
  using type = Reference;
  using referent = std::remove_reference_t<Reference>;

  DECORO_HD DECORO_INLINE referent *operator->() const noexcept { return address; }
  DECORO_HD DECORO_INLINE referent &operator*() const noexcept { return *address; }
  DECORO_HD DECORO_INLINE Reference get() const noexcept {
    return static_cast<Reference>(*address);
  }

  DECORO_HD DECORO_INLINE void bind(Reference target) noexcept {
    address = __builtin_addressof(target);
  }
  DECORO_EITHER_SIDE
  template <class Init> DECORO_HD DECORO_INLINE void build(Init init) { bind(init()); }
  DECORO_HD DECORO_INLINE void destroy() noexcept {}

  referent *address;
};

} // namespace detail

// NOLINTBEGIN(bugprone-casting-through-void): a direct cast would trip -Wcast-align.
/// Holds a T. `Align` is what the variable asked for. -fpack-struct would overrule the alignment of
/// a member, but not that of the class.
template <class T, std::size_t Align = 1> struct alignas(detail::slot_alignment<T, Align>) slot {
  using type = T;

  DECORO_HD DECORO_INLINE void *storage() noexcept { return bytes; }
  DECORO_HD DECORO_INLINE T *operator->() noexcept {
    return static_cast<T *>(static_cast<void *>(bytes));
  }
  DECORO_HD DECORO_INLINE T &operator*() noexcept {
    return *static_cast<T *>(static_cast<void *>(bytes));
  }
  /// The object as the temporary that it stands for.
  DECORO_HD DECORO_INLINE T &&get() noexcept {
    return static_cast<T &&>(*static_cast<T *>(static_cast<void *>(bytes)));
  }

  /// Builds the object from what `init` returns, with no copy or move.
  DECORO_EITHER_SIDE
  template <class Init> DECORO_HD DECORO_INLINE void build(Init init) {
    if constexpr (std::is_array<T>::value)
      detail::copy_array<T>(storage(), init(), detail::indices_below<std::extent<T>::value>{});
    else if constexpr (detail::is_same<std::remove_cv_t<T>, std::remove_cv_t<decltype(init())>>)
      ::new (storage()) T(init());
    else
      ::new (storage()) T(detail::convert<std::remove_cv_t<T>>(init));
  }
  /// The same for an `auto` variable, whose type decoro wrote out.
  DECORO_EITHER_SIDE
  template <class Init> DECORO_HD DECORO_INLINE void build_as_auto(Init init) {
    static_assert(detail::deduces<std::remove_cv_t<T>, decltype(init())>, DECORO_OUTDATED);
    build(init);
  }
  /// Checks that what `new auto` has built here still has the type that decoro saw.
  template <class Built> DECORO_HD DECORO_INLINE static void holds(Built *) noexcept {
    static_assert(detail::is_same<std::remove_cv_t<T>, Built>, DECORO_OUTDATED);
  }
  /// Gives a constant its value. No constant that is a local can point into itself.
  DECORO_HD DECORO_INLINE void copy(const T &constant) noexcept {
    DECORO_COPY_BYTES(bytes, __builtin_addressof(constant), sizeof(T));
  }
  DECORO_EITHER_SIDE
  DECORO_HD DECORO_INLINE void destroy() noexcept(!detail::destructor_throws<T>) {
    if constexpr (std::is_array<T>::value && detail::has_destructor<T>)
      detail::destroy(**this);
    else if constexpr (detail::has_destructor<T>)
      static_cast<T *>(static_cast<void *>(bytes))->T::~T();
  }

  unsigned char bytes[sizeof(T)];
};
// NOLINTEND(bugprone-casting-through-void)

/// A reference is kept as an address.
template <class T, std::size_t Align> struct slot<T &, Align> : detail::reference_slot<T &> {};
template <class T, std::size_t Align> struct slot<T &&, Align> : detail::reference_slot<T &&> {};

/// `__restrict` is only a promise to the optimiser, and GCC cannot cast to a pointer to it.
template <class T, std::size_t Align> struct slot<T *__restrict, Align> : slot<T *, Align> {};
template <class T, std::size_t Align>
struct slot<T *const __restrict, Align> : slot<T *const, Align> {};

/// In a template, an operand may turn out to have no value.
template <std::size_t Align> struct slot<void, Align> {
  using type = void;

  DECORO_HD DECORO_INLINE void get() noexcept {}
  DECORO_EITHER_SIDE
  template <class Init> DECORO_HD DECORO_INLINE void build(Init init) { init(); }
  DECORO_HD DECORO_INLINE void destroy() noexcept {}
};

/// The type that the variable in a slot was declared with: its `decltype`.
template <class Slot> using declared = typename std::remove_reference_t<Slot>::type;

} // namespace decoro

#endif // DECORO_CORE_SLOT_H
