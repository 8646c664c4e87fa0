//===- decoro/pieces.h - Objects that are half built at a suspension ------===//

#ifndef DECORO_PIECES_H
#define DECORO_PIECES_H

#include <decoro/allocation.h>
#include <decoro/config.h>
#include <decoro/slot.h>

#include <cstddef>
#include <new>
#include <type_traits>

namespace decoro {

/// A member of an aggregate that is being built, as a slot.
template <class T> DECORO_HD DECORO_INLINE slot<std::remove_cv_t<T>> &piece(T &member) noexcept {
  const volatile void *address = __builtin_addressof(member);
  return *static_cast<slot<std::remove_cv_t<T>> *>(const_cast<void *>(address));
}

/// The storage of `new T(...)`, which is allocated before the initialiser is evaluated
/// ([expr.new]/19). It is freed again unless the object gets built.
template <class T, bool Global = false> class reserved {
public:
  DECORO_EITHER_SIDE
  DECORO_HD reserved() {
    if constexpr (!Global && detail::has_placement_new<object>)
      storage_ = object::operator new(sizeof(T));
    else
      storage_ = ::operator new(sizeof(T));
  }
  reserved(const reserved &) = delete;
  reserved &operator=(const reserved &) = delete;

  DECORO_EITHER_SIDE
  DECORO_HD ~reserved() {
    if (!storage_)
      return;
    if constexpr (!Global && detail::probe::valid<detail::probe::unsized_delete, object>)
      object::operator delete(storage_);
    else if constexpr (!Global && detail::probe::valid<detail::probe::sized_delete, object>)
      object::operator delete(storage_, sizeof(T));
    else
      ::operator delete(storage_);
  }

  DECORO_HD void *storage() const noexcept { return storage_; }
  DECORO_HD T *release(T *built) noexcept {
    storage_ = nullptr;
    return built;
  }

private:
  using object = std::remove_cv_t<T>;
  void *storage_;
};

} // namespace decoro

#endif // DECORO_PIECES_H
