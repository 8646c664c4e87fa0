//===- decoro/continuation.h - Await any callback API ---------------------===//
//
//   int n = co_await decoro::suspend<int>([&](auto k) { start_read(fd, std::move(k)); });
//
// The block runs at once and gets a continuation. Resuming that, from any thread, completes the
// co_await: the coroutine goes on inside the call to resume. If it comes before the block has
// returned, the coroutine never suspends, and goes on where it was once the block returns.
//
//   a second resume, through any copy     decoro::usage_error, to the caller of resume
//   the last copy dies, never resumed     the co_await throws decoro::dropped_continuation
//   the block throws                      the co_await throws that; a resume is ignored
//   the coroutine is destroyed first      a resume is ignored
//
// This header has no coroutine in it, and serves lowered and native code alike.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_CONTINUATION_H
#define DECORO_CONTINUATION_H

#include <decoro/companions/common.h>
#include <decoro/config.h>

#include <atomic>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

namespace decoro {

class dropped_continuation : public usage_error {
public:
  using usage_error::usage_error;
};

namespace detail {

/// Where one co_await and the copies of its continuation meet. It is on the heap, because either
/// side may outlive the other; the last to leave deletes it. One atomic word holds the flags below
/// and the number of copies, so each side learns what the other has done from the same operation
/// that announces its own step.
template <class T> class rendezvous {
public:
  // The coroutine's side.

  bool ready() const noexcept { return settled(word_.load(std::memory_order_acquire)); }

  /// False if the outcome came first. After true, another thread may already have resumed `frame`.
  bool wait(std::coroutine_handle<> frame) noexcept {
    frame_ = frame;
    return !settled(raise(waiting));
  }

  T take() {
    if (exception_)
      std::rethrow_exception(std::exchange(exception_, nullptr));
    if (!(word_.load(std::memory_order_relaxed) & delivered))
      report<dropped_continuation>("decoro::continuation: dropped without a resume");
    return result_.take();
  }

  void leave() noexcept {
    if (raise(left) < one_copy)
      delete this;
  }

  // The continuation's side.

  template <class... Value> void succeed(Value &&...value) {
    claim();
#if DECORO_EXCEPTIONS
    try {
      result_.put(std::forward<Value>(value)...);
    } catch (...) {
      exception_ = std::current_exception();
    }
#else
    result_.put(std::forward<Value>(value)...);
#endif
    wake(raise(delivered));
  }

  void fail(std::exception_ptr exception) {
    claim();
    exception_ = std::move(exception);
    wake(raise(delivered));
  }

  void add_copy() noexcept { word_.fetch_add(one_copy, std::memory_order_relaxed); }

  void drop_copy() noexcept {
    const std::size_t before = word_.fetch_sub(one_copy, std::memory_order_acq_rel);
    if (before >= 2 * one_copy)
      return;
    if (before & left)
      delete this;
    else
      wake(before);
  }

private:
  static constexpr std::size_t claimed = 1;   // a resume has begun
  static constexpr std::size_t delivered = 2; // and has stored its outcome
  static constexpr std::size_t waiting = 4;   // the coroutine has suspended
  static constexpr std::size_t left = 8;      // the co_await is over, or will never finish
  static constexpr std::size_t one_copy = 16;

  static bool settled(std::size_t word) noexcept { return (word & delivered) || word < one_copy; }

  std::size_t raise(std::size_t flag) noexcept {
    return word_.fetch_or(flag, std::memory_order_acq_rel);
  }

  void claim() {
    if (raise(claimed) & claimed)
      report("decoro::continuation: resumed twice");
  }

  void wake(std::size_t before) {
    if ((before & (waiting | delivered | left)) == waiting)
      std::coroutine_handle<>(frame_).resume(); // which may delete *this
  }

  std::atomic<std::size_t> word_{one_copy};
  std::coroutine_handle<> frame_;
  std::exception_ptr exception_;
  parcel<T> result_;
};

} // namespace detail

/// The right to complete one co_await. Copies share that right, so it fits in a std::function.
template <class T = void> class continuation {
  template <class U> using if_value = std::enable_if_t<std::is_convertible_v<U, T>, int>;
  template <class U> using if_void = std::enable_if_t<std::is_void_v<U>, int>;

public:
  continuation() noexcept = default;
  continuation(const continuation &other) noexcept : shared_(other.shared_) {
    if (shared_)
      shared_->add_copy();
  }
  continuation(continuation &&other) noexcept : shared_(std::exchange(other.shared_, nullptr)) {}
  continuation &operator=(continuation other) noexcept {
    std::swap(shared_, other.shared_);
    return *this;
  }
  ~continuation() {
    if (shared_)
      shared_->drop_copy();
  }

  /// False when default-constructed, moved from or released. Resuming is then an error.
  explicit operator bool() const noexcept { return shared_ != nullptr; }

  /// If making a T from `value` throws, the co_await throws that.
  template <class U = T, if_value<U> = 0> void resume(U &&value) const {
    shared().succeed(std::forward<U>(value));
  }
  template <class U = T, if_void<U> = 0> void resume() const { shared().succeed(); }

  void resume_with_exception(std::exception_ptr exception) const {
    if (!exception)
      detail::report("decoro::continuation: resumed with a null exception");
    shared().fail(std::move(exception));
  }

  /// The same as resume(), so that a continuation is itself a callback.
  template <class U = T, if_value<U> = 0> void operator()(U &&value) const {
    resume(std::forward<U>(value));
  }
  template <class U = T, if_void<U> = 0> void operator()() const { resume(); }

  /// Turns this copy into a pointer for a C API. Pass that to adopt() exactly once.
  [[nodiscard]] void *release() noexcept { return std::exchange(shared_, nullptr); }
  static continuation adopt(void *released) noexcept {
    continuation adopted;
    adopted.shared_ = static_cast<detail::rendezvous<T> *>(released);
    return adopted;
  }

private:
  detail::rendezvous<T> &shared() const {
    if (!shared_)
      detail::report("decoro::continuation: resumed while empty");
    return *shared_;
  }

  detail::rendezvous<T> *shared_ = nullptr;
};

namespace detail {

template <class T, class Block> class suspension {
public:
  explicit suspension(Block block) : block_(std::move(block)) {}

  bool await_ready() {
    shared_.reset(new rendezvous<T>);
    block_(continuation<T>::adopt(shared_.get()));
    return shared_->ready();
  }
  bool await_suspend(std::coroutine_handle<> frame) noexcept { return shared_->wait(frame); }
  T await_resume() { return shared_->take(); }

private:
  struct leaver {
    void operator()(rendezvous<T> *shared) const noexcept { shared->leave(); }
  };

  Block block_;
  std::unique_ptr<rendezvous<T>, leaver> shared_;
};

} // namespace detail

/// An awaitable that calls `block` with a continuation<T>, and yields what that is resumed with.
template <class T = void, class Block>
[[nodiscard]] detail::suspension<T, Block> suspend(Block block) {
  return detail::suspension<T, Block>(std::move(block));
}

} // namespace decoro

#endif // DECORO_CONTINUATION_H
