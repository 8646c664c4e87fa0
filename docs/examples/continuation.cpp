// Awaiting two callback APIs: one in the style of C++, which answers from a thread, and one in C's.

#include <decoro/continuation.h>

#include <coroutine>
#include <cstdio>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

/// Calls back with the user's name, or with an empty one.
std::thread find_user(int id, std::function<void(std::string)> done) {
  return std::thread([id, done = std::move(done)] { done(id == 1 ? "Kotlin" : ""); });
}

void square(int n, void (*done)(void *context, int result), void *context) { done(context, n * n); }

/// A coroutine that starts at once and frees itself at its end.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

auto async_find_user(int id, std::thread &worker) {
  return decoro::suspend<std::string>([id, &worker](const auto &k) {
    worker = find_user(id, [k](std::string name) {
      if (name.empty())
        k.resume_with_exception(std::make_exception_ptr(std::runtime_error("no such user")));
      else
        k.resume(std::move(name));
    });
  });
}

auto async_square(int n) {
  return decoro::suspend<int>([n](auto k) {
    auto done = [](void *context, int result) {
      decoro::continuation<int>::adopt(context)(result);
    };
    square(n, done, k.release());
  });
}

Detached describe(int id, std::thread &worker) {
  try {
    const std::string name = co_await async_find_user(id, worker);
    const int letters = static_cast<int>(name.size());
    std::printf("the name has %d letters\n", letters);
    // This one calls back at once, so the coroutine does not suspend.
    std::printf("their square is %d\n", co_await async_square(letters));
  } catch (const std::runtime_error &error) {
    std::printf("failed: %s\n", error.what());
  }
}

int main() {
  for (int id = 1; id <= 2; ++id) {
    std::thread worker;
    describe(id, worker);
    worker.join();
  }
}
