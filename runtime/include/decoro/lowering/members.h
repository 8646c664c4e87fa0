//===- decoro/lowering/members.h - Objects that are half built at a suspension ----------------===//

#ifndef DECORO_LOWERING_MEMBERS_H
#define DECORO_LOWERING_MEMBERS_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

namespace decoro {

namespace detail {
template <class Reference> struct reference_member {
  DECORO_HD DECORO_INLINE void bind(Reference target) const noexcept {
    const auto address = __builtin_addressof(target);
    DECORO_COPY_BYTES(storage, &address, sizeof(void *));
  }
  void *storage;
};
} // namespace detail

/// A member of an aggregate that is being built, as a slot.
template <class T> DECORO_HD DECORO_INLINE slot<std::remove_cv_t<T>> &member(T &object) noexcept {
  const volatile void *address = __builtin_addressof(object);
  return *static_cast<slot<std::remove_cv_t<T>> *>(const_cast<void *>(address));
}

/// The same for a reference, which has no address of its own.
template <class Reference, class Whole>
DECORO_HD DECORO_INLINE auto reference_member(Whole &whole, std::size_t offset) noexcept {
  return detail::reference_member<Reference>{
      detail::object_at<void>(decoro::member(whole).storage(), offset)};
}

/// Destroys a member that has been built, unless the whole is complete by then. The elements of an
/// array share one. It is older than their temporaries, as GCC's and Clang's cleanup is.
class member_guard {
public:
  member_guard() = default;
  template <class T> DECORO_HD explicit member_guard(slot<T> &built) noexcept { add(built); }
  member_guard(const member_guard &) = delete;
  member_guard &operator=(const member_guard &) = delete;

  DECORO_HD ~member_guard() {
    while (count_ != 0)
      destroy_(first_, --count_);
  }
  template <class T> DECORO_HD void add(slot<T> &next) noexcept {
    if (count_++ == 0)
      first_ = &next;
    destroy_ = &destroy<T>;
  }
  DECORO_HD void dismiss() noexcept { count_ = 0; }

private:
  template <class T> DECORO_HD static void destroy(void *all, std::size_t index) {
    static_cast<slot<T> *>(all)[index].destroy();
  }

  void *first_ = nullptr;
  void (*destroy_)(void *, std::size_t) = nullptr;
  std::size_t count_ = 0;
};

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
  DECORO_HD T *object_address() const noexcept { return static_cast<T *>(storage_); }
  DECORO_HD T *release(T *built) noexcept {
    storage_ = nullptr;
    return built;
  }

private:
  using object = std::remove_cv_t<T>;
  void *storage_;
};

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_MEMBERS_H
