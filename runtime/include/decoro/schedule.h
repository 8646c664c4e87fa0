//===- decoro/schedule.h - Routines that are resumed by id ----------------===//
//
//   decoro::routine<> worker(decoro::schedule &s, int n) { co_await s.yield(); }
//
//   decoro::schedule s;
//   auto id = s.spawn(worker(s, 1));
//   while (s.status(id) != decoro::status::dead)
//     s.resume(id);
//
// A routine awaits two things only: its schedule's yield(), and another routine, whose value or
// exception it gets. The routines that await each other form a chain. The schedule owns every frame
// of it and resumes only the innermost, from a loop, so depth costs neither time nor stack.
//
// A schedule is for one thread at a time. Misuse raises decoro::usage_error. This header has no
// coroutine in it, and serves lowered and native code alike.
//
//===----------------------------------------------------------------------===//

#ifndef DECORO_SCHEDULE_H
#define DECORO_SCHEDULE_H

#include <decoro/companions/common.h>
#include <decoro/config.h>

#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <type_traits>
#include <utility>
#include <vector>

namespace decoro {

enum class status { dead = 0, ready = 1, running = 2, suspended = 3 };

/// Names one routine of one schedule, for as long as the schedule lives.
enum class routine_id : std::uint64_t { none = 0 };

template <class T = void> class routine;
class schedule;

namespace detail {

class routine_promise_base;
template <class T> class routine_call;

/// One frame of a chain. The link to the frame that awaits it is kept in that frame's awaiter.
struct chain {
  std::coroutine_handle<> frame;
  chain *caller = nullptr;
};

struct yield_request {
  const schedule *from;
};

} // namespace detail

class schedule {
public:
  schedule() = default;
  schedule(const schedule &) = delete;
  schedule &operator=(const schedule &) = delete;

  /// Destroys the routines that are left, each chain from the inside out.
  ~schedule() {
    if (running_ != routine_id::none)
      std::terminate(); // the frame that is running cannot be destroyed
    // The destructors that this runs may spawn, also into a slot already passed.
    for (std::size_t index = 0; size_ != 0; index = (index + 1) % slots_.size()) {
      detail::chain link = slots_[index].innermost;
      if (link.frame)
        release(static_cast<std::uint32_t>(index));
      while (link.frame)
        std::exchange(link, link.caller ? *link.caller : detail::chain{}).frame.destroy();
    }
  }

  /// Takes a routine over without running it. Its value, if it has one, will be discarded.
  template <class T> routine_id spawn(routine<T> body) {
    if (first_free_ == no_slot) {
      slots_.emplace_back();
      first_free_ = static_cast<std::uint32_t>(slots_.size() - 1);
    }
    const std::uint32_t index = first_free_;
    slot &entry = slots_[index];
    entry.innermost = {body.join(*this), nullptr};
    first_free_ = entry.next_free;
    entry.started = false;
    ++size_;
    return routine_id{std::uint64_t{++entry.generation} << 32U | index};
  }

  /// Runs a routine until it yields or ends, and throws what escapes from it. Does nothing if the
  /// routine is dead. An error from inside one of this schedule's routines.
  void resume(routine_id id) {
    if (DECORO_UNLIKELY(running_ != routine_id::none))
      detail::report("decoro::schedule: resume() called from inside a routine");
    if (!alive(id))
      return;

    running_ = id;
    active_ = slots_[index_of(id)].innermost;
    do {
      switched_ = false;
      active_.frame.resume();
    } while (switched_);
    running_ = routine_id::none;

    if (DECORO_LIKELY(active_.frame)) {
      slot &entry = slots_[index_of(id)]; // only now: a spawn may have moved the table
      entry.innermost = active_;
      entry.started = true;
    } else {
      release(index_of(id));
      pass_on_exception();
    }
  }

  decoro::status status(routine_id id) const {
    if (!alive(id))
      return decoro::status::dead;
    if (id == running_)
      return decoro::status::running;
    return slots_[index_of(id)].started ? decoro::status::suspended : decoro::status::ready;
  }

  /// The routine inside resume(), or routine_id::none.
  routine_id running() const noexcept { return running_; }

  /// How many routines are not dead.
  std::size_t size() const noexcept { return size_; }

  /// Awaiting this suspends the running chain, and resume() returns.
  [[nodiscard]] detail::yield_request yield() const noexcept { return {this}; }

private:
  friend class detail::routine_promise_base;
  template <class> friend class detail::routine_call;

  static constexpr std::uint32_t no_slot = UINT32_MAX;

  /// An id is a slot's index, with the slot's generation in the upper half.
  struct slot {
    detail::chain innermost;      // no frame while the slot is free
    std::uint32_t generation = 0; // how many routines it has held
    union {
      std::uint32_t next_free = no_slot;
      bool started;
    };
  };

  static std::uint32_t index_of(routine_id id) noexcept { return static_cast<std::uint32_t>(id); }

  bool alive(routine_id id) const {
    const std::uint32_t index = index_of(id);
    const std::uint64_t generation = static_cast<std::uint64_t>(id) >> 32U;
    if (DECORO_UNLIKELY(index >= slots_.size() || generation == 0 ||
                        generation > slots_[index].generation))
      detail::report("decoro::schedule: this id was never given out");
    return generation == slots_[index].generation && slots_[index].innermost.frame;
  }

  void release(std::uint32_t index) noexcept {
    slot &entry = slots_[index];
    entry.innermost = {};
    --size_;
    if (entry.generation != UINT32_MAX) // else it retires, so that no id is ever repeated
      entry.next_free = std::exchange(first_free_, index);
  }

  /// Makes `next` the frame that resume() goes on with, once the current one has returned to it.
  void switch_to(detail::chain next) noexcept {
    active_ = next;
    switched_ = static_cast<bool>(next.frame);
  }

  void pass_on_exception() {
    if (DECORO_UNLIKELY(exception_))
      std::rethrow_exception(std::exchange(exception_, nullptr));
  }

  std::vector<slot> slots_;
  std::size_t size_ = 0;
  std::uint32_t first_free_ = no_slot;

  routine_id running_ = routine_id::none;
  detail::chain active_;
  bool switched_ = false;
  std::exception_ptr exception_; // on its way from a routine that has ended to its caller
};

namespace detail {

/// The awaiter of one routine inside another. Its base is the link to the awaiting frame.
template <class T> class routine_call : public chain {
public:
  routine_call(schedule &owner, std::coroutine_handle<> callee) noexcept
      : chain{callee, nullptr}, owner_(&owner) {}

  bool await_ready() const noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {
    // Until now the base held the callee.
    const std::coroutine_handle<> callee = std::exchange<chain>(*this, owner_->active_).frame;
    owner_->switch_to({callee, this});
  }
  T await_resume() {
    owner_->pass_on_exception();
    return result_.take();
  }

private:
  friend class routine_promise_base;

  schedule *owner_;
  parcel<T> result_;
};

// NOLINTBEGIN(clang-analyzer-core.*): the analyzer does not know that a promise is constructed.
class routine_promise_base {
public:
  std::suspend_always initial_suspend() const noexcept { return {}; }
  std::suspend_never final_suspend() const noexcept {
    const chain *caller = owner_->active_.caller;
    owner_->switch_to(caller ? *caller : chain{});
    return {};
  }
  void unhandled_exception() const noexcept { owner_->exception_ = std::current_exception(); }

  std::suspend_always await_transform(yield_request request) const {
    if (DECORO_UNLIKELY(request.from != owner_))
      report("decoro::schedule: a routine awaited another schedule's yield()");
    return {};
  }
  template <class T> routine_call<T> await_transform(routine<T> &callee) const {
    return {*owner_, callee.join(*owner_)};
  }
  template <class T> routine_call<T> await_transform(routine<T> &&callee) const {
    return await_transform(callee);
  }
  // Any other awaiter could resume the frame behind the schedule's back.
  template <class Other> std::suspend_always await_transform(const Other &) const {
    static_assert(sizeof(Other) == 0,
                  "decoro: a routine can await only its schedule's yield() and other routines");
    return {};
  }

protected:
  template <class T, class U> void hand_to_caller(U &&value) const {
    if (chain *caller = owner_->active_.caller)
      static_cast<routine_call<T> *>(caller)->result_.put(std::forward<U>(value));
  }

private:
  template <class> friend class decoro::routine;

  schedule *owner_ = nullptr;
};
// NOLINTEND(clang-analyzer-core.*)

template <class T> struct routine_promise : routine_promise_base {
  template <class U = T, class = std::enable_if_t<std::is_convertible_v<U, T>>>
  void return_value(U &&value) const {
    hand_to_caller<T>(std::forward<U>(value));
  }
};
template <> struct routine_promise<void> : routine_promise_base {
  void return_void() const noexcept {}
};

} // namespace detail

/// A coroutine that has not started. Spawn it or await it, once; otherwise it is destroyed unrun.
template <class T> class [[nodiscard]] routine {
public:
  struct promise_type : detail::routine_promise<T> {
    routine get_return_object() noexcept { return routine(handle::from_promise(*this)); }
  };

  routine(routine &&other) noexcept : frame_(std::exchange(other.frame_, nullptr)) {}
  routine &operator=(routine other) noexcept {
    std::swap(frame_, other.frame_);
    return *this;
  }
  ~routine() {
    if (frame_)
      frame_.destroy();
  }

private:
  friend class schedule;
  friend class detail::routine_promise_base;
  using handle = std::coroutine_handle<promise_type>;

  explicit routine(handle frame) noexcept : frame_(frame) {}

  /// Gives the frame up to `owner`.
  std::coroutine_handle<> join(schedule &owner) {
    if (DECORO_UNLIKELY(!frame_))
      detail::report("decoro::routine: already spawned, awaited or moved from");
    frame_.promise().owner_ = &owner;
    return std::exchange(frame_, nullptr);
  }

  handle frame_;
};

} // namespace decoro

#endif // DECORO_SCHEDULE_H
