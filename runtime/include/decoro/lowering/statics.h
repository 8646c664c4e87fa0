//===- decoro/lowering/statics.h - Static locals that are initialised in the body -------------===//
//
// The storage of such a variable is declared in the function itself, where every unit and shared
// library agrees on its name. The body initialises it when control first passes ([stmt.dcl]):
//
//   if (decoro::first_pass pass{log_static}) {
//     ::new (log_static.room().storage()) Log("name");
//     static decoro::at_exit<Log> end{log_static.room()};
//     pass.finish();
//   }
//
//===------------------------------------------------------------------------------------------===//

#ifndef DECORO_LOWERING_STATICS_H
#define DECORO_LOWERING_STATICS_H

#include <decoro/core.h>

DECORO_WRAPPERS_BEGIN

// Where a native unit has the same function, its variable and its guard are used. The references
// are weak, and null in any other program.
#ifdef __ELF__
// GCC 8 drops the attribute from a declaration in a block.
#if defined(__clang__) || __GNUC__ > 10
#define DECORO_WEAKEN(symbol)
#else
#define DECORO_WEAKEN(symbol) DECORO_ASSEMBLY(".weak _Z" #symbol ", _ZGV" #symbol);
#endif
#define DECORO_FIND_NATIVE(symbol)                                                                 \
  DECORO_WEAKEN(symbol)                                                                            \
  extern char decoro_native_##symbol[] DECORO_LINKED_AS("_Z" #symbol) DECORO_WEAK;                 \
  extern long long decoro_guard_##symbol DECORO_LINKED_AS("_ZGV" #symbol) DECORO_WEAK
#define DECORO_FOUND_NATIVE(symbol) decoro_native_##symbol, &decoro_guard_##symbol
#else
#define DECORO_FIND_NATIVE(symbol) static_assert(true)
#define DECORO_FOUND_NATIVE(symbol) nullptr, nullptr
#endif

// GCC gives a name of its own to a native variable whose initialiser it folds to a constant.
#if defined(__ELF__) && !defined(__clang__) && !defined(__NVCC__) && __GNUC__ > 10
#if __GNUC__ < 15
#define DECORO_FOLDED_NAME(older, newer) older
#else
#define DECORO_FOLDED_NAME(older, newer) newer
#endif
#define DECORO_FIND_FOLDED(address, symbol, older, newer)                                          \
  extern char decoro_folded_##symbol[] DECORO_LINKED_AS(DECORO_FOLDED_NAME(older, newer))          \
      DECORO_WEAK;                                                                                 \
  static constexpr void *address = decoro_folded_##symbol
#else
#define DECORO_FIND_FOLDED(address, symbol, older, newer) static constexpr void *address = nullptr
#endif

#define DECORO_QUOTE(text) #text
// NOLINTNEXTLINE(bugprone-macro-parentheses): the two literals are joined.
#define DECORO_SYMBOL(prefix, name) DECORO_LINKED_AS(DECORO_QUOTE(prefix) name)

namespace decoro {
namespace detail {

// Under other names, since the libraries declare them with different types.
int guard_acquire(long long *) DECORO_SYMBOL(__USER_LABEL_PREFIX__, "__cxa_guard_acquire");
void guard_release(long long *) noexcept
    DECORO_SYMBOL(__USER_LABEL_PREFIX__, "__cxa_guard_release");
void guard_abort(long long *) noexcept DECORO_SYMBOL(__USER_LABEL_PREFIX__, "__cxa_guard_abort");

#ifdef __cpp_threadsafe_static_init
constexpr bool locks_statics = true;
#else
constexpr bool locks_statics = false;
#endif

} // namespace detail

/// A static that needs no initialising: a native unit's if there is one, or else `own`.
template <class T> constexpr T &native_or(void *folded, T &own) noexcept {
  return folded ? *static_cast<T *>(folded) : own;
}

/// Room for a static T. It is `Shared` between threads unless it is thread_local.
template <class T, bool Shared = true> class once {
public:
  using type = T;

  constexpr once(void *native = nullptr, long long *native_guard = nullptr,
                 void *folded = nullptr) noexcept
      : native_(native), native_guard_(native_guard), folded_(folded) {}

  slot<T> &room() noexcept {
    void *const found = native_ ? native_ : folded_;
    return found ? *static_cast<slot<T> *>(found) : own_;
  }
  std::remove_reference_t<T> &operator*() noexcept { return *room(); }
  /// Null if a native compiler has found the value, and left nothing to run.
  long long *guard() noexcept { return native_ || folded_ ? native_guard_ : &own_guard_; }

private:
  slot<T> own_{};
  long long own_guard_ = 0;
  void *native_;
  long long *native_guard_;
  void *folded_;
};

/// True for the one pass that is to initialise the variable. Other threads wait for it.
template <bool Shared> class first_pass {
public:
  template <class T> explicit first_pass(once<T, Shared> &variable) : guard_(variable.guard()) {
    if (!guard_ || (DECORO_LOAD(flag(), ACQUIRE) & 1))
      guard_ = nullptr;
    else if constexpr (locks)
      guard_ = detail::guard_acquire(guard_) ? guard_ : nullptr;
  }
  first_pass(const first_pass &) = delete;
  /// After an exception, the next pass tries again.
  ~first_pass() {
    if constexpr (locks)
      if (guard_)
        detail::guard_abort(guard_);
  }

  explicit operator bool() const noexcept { return guard_; }
  void finish() noexcept {
    if constexpr (locks)
      detail::guard_release(guard_);
    else
      *flag() = 1;
    guard_ = nullptr;
  }

private:
  static constexpr bool locks = Shared && detail::locks_statics;
  unsigned char *flag() const noexcept { return reinterpret_cast<unsigned char *>(guard_); }

  long long *guard_;
};

/// As a static, it has the variable destroyed in its turn at exit.
template <class T, bool = detail::has_destructor<T>> struct at_exit {
  slot<T> &room;
  ~at_exit() { room.destroy(); }
};
template <class T> struct at_exit<T, false> {
  slot<T> &room;
};

} // namespace decoro

DECORO_WRAPPERS_END

#endif // DECORO_LOWERING_STATICS_H
