//===- awaitables.h - Awaitables and coroutine types that trace each call -===//
#pragma once

#include "objects.h"

#include <coroutine>
#include <exception>

using Handle = std::coroutine_handle<>;

/// Parks its coroutine in the driver's queue, and takes it out again if it is destroyed there.
class Awaiter : public Tracked {
public:
  [[nodiscard]] bool await_ready() const;
  void await_suspend(Handle coroutine) const;
  unsigned await_resume() const;

protected:
  using Tracked::Tracked;
  ~Awaiter();
};

struct Wait : Awaiter {
  explicit Wait(unsigned number);
};

/// Is ready, declines to suspend, or parks, according to its number.
struct Maybe : Awaiter {
  explicit Maybe(unsigned number);
  [[nodiscard]] bool await_ready() const;
  [[nodiscard]] bool await_suspend(Handle coroutine) const;
};

/// Transfers to its own coroutine, or parks it and transfers to nothing.
struct Hop : Awaiter {
  explicit Hop(unsigned number);
  [[nodiscard]] Handle await_suspend(Handle coroutine) const;
};

/// Resumes its coroutine before `await_suspend` returns.
struct Reenter : Awaiter {
  explicit Reenter(unsigned number);
  void await_suspend(Handle coroutine) const;
};

/// All of these leave the same trace, so they may be awaited in an unspecified order.
struct Blind : Awaiter {
  explicit Blind(unsigned number);
};

struct Pause : Awaiter {
  explicit Pause(unsigned number);
  void await_resume() const;
};

struct Fetch : Awaiter {
  explicit Fetch(unsigned number);
  Obj await_resume() const;
};

/// Gives a reference into itself.
struct Lend : Awaiter {
  explicit Lend(unsigned number);
  Obj &await_resume();
  Obj lent;
};

/// Reads its operand only when it is resumed.
struct Borrow : Awaiter {
  explicit Borrow(const Obj &object);
  unsigned await_resume() const;
  const Obj &borrowed;
};

/// Gives back the lvalue that it was made from.
struct Refer : Awaiter {
  explicit Refer(unsigned &target);
  unsigned &await_resume() const;
  unsigned &target;
};

/// Reads, when it is resumed, an object that someone else keeps alive.
struct Watch : Awaiter {
  explicit Watch(const Tracked &object);
  unsigned await_resume() const;
  const Tracked &watched;
};

struct ViaMember : Tracked {
  explicit ViaMember(unsigned number);
  Maybe operator co_await() const;
};

struct ViaFree : Tracked {
  explicit ViaFree(unsigned number);
};
Hop operator co_await(const ViaFree &awaitable);

/// What the promise types share.
struct Promise : Tracked {
  struct Initial {
    bool eager;
    [[nodiscard]] bool await_ready() const noexcept;
    void await_suspend(Handle coroutine) const noexcept;
    void await_resume() const;
  };
  struct Final {
    Handle continuation;
    [[nodiscard]] bool await_ready() const noexcept;
    [[nodiscard]] Handle await_suspend(Handle coroutine) const noexcept;
    void await_resume() const noexcept;
  };

  Promise(unsigned number, bool eager);
  ~Promise();
  [[nodiscard]] Initial initial_suspend() const noexcept;
  [[nodiscard]] Final final_suspend() const noexcept;
  Maybe yield_value(unsigned yielded);
  Borrow yield_value(const Obj &yielded);
  Watch yield_value(Pinned yielded);
  void unhandled_exception() noexcept;
#ifdef NATIVE // Clang 22 aligns its frames no further than `operator new` does.
  static void *operator new(std::size_t size);
  static void operator delete(void *memory);
#endif

  bool started;
  Handle self;
  Handle continuation = std::noop_coroutine();
  std::exception_ptr error;
};

struct ValuePromise : Promise {
  using Promise::Promise;
  void return_value(unsigned result);
  void return_value(const Obj &result);
  void return_value(Obj &&result);
};

/// Owns a coroutine, and gives its result when awaited. It cannot be moved.
class Owner {
public:
  explicit Owner(Promise &promise);
  Owner(const Owner &) = delete;
  Owner &operator=(const Owner &) = delete;
  ~Owner();

  [[nodiscard]] bool await_ready() const;
  [[nodiscard]] Handle await_suspend(Handle caller) const;
  unsigned await_resume() const;

private:
  Promise &promise;
};

/// Starts when it is awaited, and returns a value.
struct Task : Owner {
  using Owner::Owner;
  struct promise_type : ValuePromise {
    promise_type();
    Task get_return_object();
  };
};

/// Starts at once, and returns nothing.
struct Job : Owner {
  using Owner::Owner;
  struct promise_type : Promise {
    promise_type();
    Job get_return_object();
    void return_void();
  };
};

/// As a first parameter, selects the promise's constructor and `operator new` that take parameters.
struct Tag {};

/// Starts at once, allocates its own frame, transforms what it awaits, and is made by a conversion.
struct Custom : Owner {
  struct Ticket {
    Promise &promise;
  };
  struct promise_type : ValuePromise {
    promise_type();
    promise_type(Tag tag, unsigned &parameter);
    static void *operator new(std::size_t size);
    static void *operator new(std::size_t size, Tag tag, unsigned parameter);
    static void operator delete(void *memory);
    Ticket get_return_object();

    Wait await_transform(Tag tag);
    template <class Awaitable> Awaitable &&await_transform(Awaitable &&awaitable) {
      act("await_transform #");
      return static_cast<Awaitable &&>(awaitable);
    }
  };
  Custom(Ticket ticket);
};

/// Finds its promise through `coroutine_traits`, and throws its own error when there is no memory.
struct Scarce : Owner {
  using Owner::Owner;
};

struct ScarcePromise : ValuePromise {
  ScarcePromise();
  static void *operator new(std::size_t size) noexcept;
  static void operator delete(void *memory);
  static Scarce get_return_object_on_allocation_failure();
  Scarce get_return_object();
};

template <class... Parameters> struct std::coroutine_traits<Scarce, Parameters...> {
  using promise_type = ScarcePromise;
};

enum class Thread : bool { Main, Other };

/// Queues a coroutine for the driver to resume.
void park(const Awaiter &awaiter, Handle coroutine, Thread thread = Thread::Main);

/// Forgets whatever `awaiter` parked.
void unpark(const Awaiter &awaiter);
