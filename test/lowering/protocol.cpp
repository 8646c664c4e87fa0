// The calls to the promise come in the standard's order, with the standard's arguments.
// RUN: %check-lowered %s
#include "trace.h"

#include <cstdlib>

struct Edge : Noisy {
  using Noisy::Noisy;
  bool await_ready() const noexcept { return say("ready", id), false; }
  bool await_suspend(std::coroutine_handle<>) const noexcept { return say("parks", id); }
  void await_resume() const noexcept { say("goes on", id); }
};

bool exhausted = false;

struct Result {
  std::coroutine_handle<> handle;
};
struct Promise : Noisy {
  struct Proxy {
    operator Result() const { return say("convert"), Result{handle}; }
    std::coroutine_handle<> handle;
  };
  static void *operator new(std::size_t size, const Noisy &first, int &) noexcept {
    say("allocate", first.id);
    return exhausted ? nullptr : std::malloc(size);
  }
  static void operator delete(void *frame, std::size_t) { say("free"), std::free(frame); }
  static Result get_return_object_on_allocation_failure() { return say("failed"), Result{}; }

  Promise(const Noisy &first, int &second) : Noisy(first.id + second) {}
  Proxy get_return_object() { return {std::coroutine_handle<Promise>::from_promise(*this)}; }
  Edge initial_suspend() { return 20; }
  Edge final_suspend() noexcept { return 21; }
  Edge await_transform(int value) { return value; }
  template <class T> Give<T> &&await_transform(Give<T> &&awaiter) { return std::move(awaiter); }
  Give<> yield_value(Noisy &&value) { return Give<>(value.id); }
  void return_value(const Noisy &value) { say("copied result", value.id); }
  void return_value(Noisy &&value) { say("moved result", value.id); }
  void unhandled_exception() { say("unhandled"); }
};
template <class... Ts> struct std::coroutine_traits<Result, Ts...> {
  using promise_type = Promise;
};

Result everything(Noisy copied, int &which) {
  co_await 0;
  co_await 1;
  Noisy local(co_yield {2});
  if (which == 0)
    co_return local;
  if (which == 1)
    co_return copied;
  if (which == 2)
    co_return which == 2 ? local : copied;
  co_return {co_await Give<>(3)};
}

Task throughBuiltins(void *frame) {
  for (; !__builtin_coro_done(frame); co_yield 1)
    __builtin_coro_resume(frame);
  void *promise = __builtin_coro_promise(frame, alignof(Promise), false);
  say("promise", static_cast<Promise *>(promise)->id);
  say("frame", __builtin_coro_promise(promise, alignof(Promise), true) == frame);
}

int main() {
  int first = 0;
  void *const frame = everything(7, first).handle.address();
  DRIVE(throughBuiltins(frame));
  __builtin_coro_destroy(frame);
  for (int which = 0; which != 4; ++which)
    DRIVE(everything(5, which));
  exhausted = true;
  int unused = 0;
  say("null", !everything(6, unused).handle);
}
