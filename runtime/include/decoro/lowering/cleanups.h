//===- decoro/lowering/cleanups.h - Which objects are alive ---------------===//
//
// A body returns to suspend, and its objects must live on. So no destructor of the body's own can
// end them. The frame has a bit for each instead, and the body says where each one begins and ends:
//
//   f.alive.add(f.line, ::new (f.line.storage()) std::string);
//   ...
//   f.alive.destroy(f.line);
//
// The struct's unwind() lists them all, newest first. The runtime calls it for destroy(), and while
// an exception leaves the body.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_CLEANUPS_H
#define DECORO_LOWERING_CLEANUPS_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {

/// A slot whose object has to be destroyed, and the number of its bit. In a template it may need
/// none.
template <class T, unsigned Number, std::size_t Align = 1> struct owner : slot<T, Align> {
  static constexpr unsigned byte = Number / 8,
                            bit = detail::has_destructor<T> ? 1U << Number % 8 : 0;
};

/// See <decoro/lowering/late.h>.
template <unsigned Number, class Frame> struct late_owner;

namespace detail {
/// Clears the bit first, since the destructor may throw. All owners of one type share this.
template <class T, std::size_t Align>
DECORO_HD DECORO_INLINE void end(slot<T, Align> &object, unsigned char &bits, unsigned bit) {
  bits &= static_cast<unsigned char>(~bit);
  object.destroy();
}
template <class T, std::size_t Align>
DECORO_HD DECORO_INLINE void end_if_alive(slot<T, Align> &object, unsigned char &bits,
                                          unsigned bit) {
  if (bits & bit)
    detail::end(object, bits, bit);
}
} // namespace detail

template <unsigned Count> class alive {
public:
  template <class Owner> DECORO_HD DECORO_ALWAYS void add(const Owner &) noexcept {
    if constexpr (Owner::bit != 0)
      bits_[Owner::byte] |= Owner::bit;
  }
  /// For what a new-expression has just built there, whose type may have been deduced.
  template <class Owner, class Built>
  DECORO_HD DECORO_ALWAYS void add(const Owner &, const volatile Built *) noexcept {
    using type = typename Owner::type;
    static_assert(detail::is_same<const volatile type, const volatile Built> ||
                      std::is_array<type>::value,
                  DECORO_OUTDATED);
    if constexpr (Owner::bit != 0)
      bits_[Owner::byte] |= Owner::bit;
  }
  DECORO_EITHER_SIDE
  template <class Owner, class Init> DECORO_HD DECORO_ALWAYS void build(Owner &owner, Init init) {
    owner.build(init);
    if constexpr (Owner::bit != 0)
      bits_[Owner::byte] |= Owner::bit;
  }

  /// Destroys objects that are known to be alive, in order.
  template <class... Owners> DECORO_HD DECORO_ALWAYS void destroy(Owners &...owners) {
    ((Owners::bit != 0 ? detail::end(owners, bits_[Owners::byte], Owners::bit) : void()), ...);
  }
  /// Destroys those that are.
  template <class... Owners> DECORO_HD DECORO_ALWAYS void destroy_any(Owners &&...owners) {
    (destroy_if_alive(owners), ...);
  }

private:
  template <class Owner>
  DECORO_HD DECORO_ALWAYS void destroy_if_alive([[maybe_unused]] Owner &owner) {
    if constexpr (Owner::bit != 0)
      detail::end_if_alive(owner, bits_[Owner::byte], Owner::bit);
  }
  template <unsigned Number, class Frame>
  DECORO_HD DECORO_ALWAYS void destroy_if_alive(late_owner<Number, Frame> &owner) {
    owner.destroy_in(bits_);
  }

  unsigned char bits_[(Count + 7) / 8] = {};
};

/// Destroys the object in a slot at the end of its scope, where no suspension comes before that.
template <class Slot> class guard {
public:
  /// The object may be `built` on some paths only.
  DECORO_HD DECORO_INLINE explicit guard(Slot &object, bool built = true) noexcept
      : slot_(object), built_(built) {}
  guard(const guard &) = delete;
  guard &operator=(const guard &) = delete;

  DECORO_HD DECORO_INLINE ~guard() noexcept(!detail::destructor_throws<declared<Slot>>) {
    if (built_)
      slot_.destroy();
  }

  /// Something else destroys the object from here on.
  DECORO_HD DECORO_INLINE void dismiss() noexcept { built_ = false; }

private:
  Slot &slot_;
  bool built_;
};

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_CLEANUPS_H
