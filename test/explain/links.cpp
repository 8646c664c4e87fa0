// Who awaits whom, where the continuation is in the promise, in the awaiter or on the heap, and
// where a promise points at a coroutine that does not await it. A link may be missing, never wrong.
// RUN: %decoro %s -o %t.cpp -- -I%inputs -DDECORO_DEBUG
// RUN: %gxx -std=c++17 %cflags -I%inputs -DDECORO_DEBUG %t.cpp -o %t && %t | FileCheck %s
// RUN: %clangxx -std=c++17 -O2 %cflags -I%inputs -DDECORO_DEBUG %t.cpp -o %t && %t | FileCheck %s
#include "lazy.h"

#include <decoro/debug.h>
#include <functional>
#include <memory>

using Handle = std::coroutine_handle<>;

void show(const char *title) {
  const auto live = decoro::debug::live_coroutines();
  std::printf("%s:", title);
  for (const auto &callee : live)
    for (const auto &caller : live)
      if (callee.awaited_by == caller.address)
        std::printf(" %s awaits %s;", caller.function.c_str(), callee.function.c_str());
  std::puts(" end");
}

/// A task whose promise has a `Kept`, and which leaves it to others to resume anything.
template <class Kept, class Initial = std::suspend_always> struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Initial initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
    Kept kept{};
  };
  ~Task() { handle.destroy(); }
  Kept &kept() const { return handle.promise().kept; }
  std::coroutine_handle<promise_type> handle;
};
using Plain = Task<int>;

/// Calls `action` as its await_suspend.
template <class Action> struct With : std::suspend_always {
  With(Action action) : action(action) {}
  auto await_suspend(Handle self) { return action(self); }
  Action action;
};

template <class Result> Result leaf() {
  for (;;)
    co_await With([](Handle) {});
}

struct Waiter : std::suspend_always {
  void await_suspend(Handle self) {
    continuation = self;
    task.promise().kept = this;
    task.resume();
  }
  std::coroutine_handle<Task<Waiter *>::promise_type> task;
  Handle continuation;
};
// CHECK: in the awaiter: through_awaiter awaits leaf; end
Plain through_awaiter() {
  const auto task = leaf<Task<Waiter *>>();
  co_await Waiter{{}, task.handle, {}};
}

// CHECK-NEXT: on the heap: end
Plain through_heap() {
  const auto task = leaf<Task<std::unique_ptr<std::function<void()>>>>();
  co_await With([&task](Handle self) {
    task.kept() = std::make_unique<std::function<void()>>(self);
    return task.handle;
  });
}

// It runs before it is awaited, and is older than what awaits it.
// CHECK-NEXT: eager: of_eager awaits leaf; end
Plain of_eager(std::coroutine_handle<Task<Handle, std::suspend_never>::promise_type> task) {
  co_await With([task](Handle self) { task.promise().kept = self; });
}

// CHECK-NEXT: asking: consumer awaits leaf; end
// CHECK-NEXT: a stale continuation: end
// CHECK-NEXT: asking again: consumer awaits leaf; end
Plain consumer() {
  const auto source = leaf<Task<Handle>>();
  const auto ask = [&source](Handle self) { return source.kept() = self, source.handle; };
  co_await With(ask);
  co_await With([](Handle) {});
  co_await With(ask);
}

// A scheduler's awaiter runs the child next, which knows its parent.
// CHECK-NEXT: a parent: end
Plain nursery() {
  const auto child = leaf<Task<Handle>>();
  child.kept() = Handle::from_address(decoro::debug::live_coroutines().front().address);
  co_await With([&child](Handle) { return child.handle; });
}

// The inner one tells the outer where it is, as nested generators do.
// CHECK-NEXT: a pointer downwards: root awaits nested; end
using Nested = Task<Handle>;
Nested nested(std::coroutine_handle<Nested::promise_type> &above) {
  co_await With([root = above](Handle self) { root.promise().kept = self; });
}
Nested root(std::coroutine_handle<Nested::promise_type> &own) {
  const Nested inner = nested(own);
  co_await With([&inner](Handle self) { return inner.kept() = self, inner.handle; });
}

template <class Result> void run(const char *title, const Result &task) {
  task.handle.resume();
  show(title);
}

int main() {
  run("in the awaiter", through_awaiter());
  run("on the heap", through_heap());
  {
    const auto eager = leaf<Task<Handle, std::suspend_never>>();
    run("eager", of_eager(eager.handle));
  }
  {
    const Plain task = consumer();
    for (const char *title : {"asking", "a stale continuation", "asking again"})
      run(title, task);
  }
  run("a parent", nursery());
  std::coroutine_handle<Nested::promise_type> own;
  const Nested top = root(own);
  own = top.handle;
  run("a pointer downwards", top);
}
