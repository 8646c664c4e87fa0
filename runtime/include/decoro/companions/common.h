//===- decoro/companions/common.h - What schedule.h and continuation.h share ------------------===//

#ifndef DECORO_COMPANIONS_COMMON_H
#define DECORO_COMPANIONS_COMMON_H

#include <decoro/config.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

namespace decoro {

/// A call that breaks a companion's rules. It is thrown before the call changes anything. With
/// exceptions off, its message goes to standard error and the program aborts.
class usage_error : public std::logic_error {
public:
  using std::logic_error::logic_error;
};

namespace detail {

template <class Error = usage_error> [[noreturn]] DECORO_COLD void report(const char *message) {
#if DECORO_EXCEPTIONS
  throw Error(message);
#else
  std::fprintf(stderr, "%s\n", message);
  std::abort();
#endif
}

/// Carries the result of a co_await, of any type, from where it is made to await_resume().
template <class T> class parcel {
public:
  template <class U> void put(U &&value) { value_.emplace(std::forward<U>(value)); }
  T take() { return std::move(*value_); }

private:
  std::optional<T> value_;
};

template <class T> class parcel<T &> {
public:
  void put(T &value) noexcept { value_ = std::addressof(value); }
  void put(T &&) = delete; // it would dangle
  T &take() noexcept { return *value_; }

private:
  T *value_ = nullptr;
};

template <> class parcel<void> {
public:
  void put() noexcept {}
  void take() noexcept {}
};

} // namespace detail
} // namespace decoro

#endif // DECORO_COMPANIONS_COMMON_H
