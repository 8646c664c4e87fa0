// The program of docs/tutorial.md: a generator, two tasks, and a chain of a million tasks.

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

/// Owns a frame, and destroys it.
template <class Promise> struct Owner {
  explicit Owner(Promise &promise)
      : handle(std::coroutine_handle<Promise>::from_promise(promise)) {}
  Owner(Owner &&other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  ~Owner() {
    if (handle)
      handle.destroy();
  }
  std::coroutine_handle<Promise> handle;
};

struct Generator {
  struct promise_type {
    int value = 0;
    Generator get_return_object() { return {Owner(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int yielded) {
      value = yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };

  bool next() const {
    frame.handle.resume();
    return !frame.handle.done();
  }
  int value() const { return frame.handle.promise().value; }

  Owner<promise_type> frame;
};

Generator squares(int count) {
  for (int i = 1; i <= count; ++i) {
    int square = i * i;
    co_yield square;
  }
}

struct Task {
  struct promise_type {
    struct Return : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().continuation;
      }
    };

    std::coroutine_handle<> continuation = std::noop_coroutine();
    long result = 0;
    Task get_return_object() { return {Owner(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Return final_suspend() noexcept { return {}; }
    void return_value(long value) { result = value; }
    void unhandled_exception() { std::abort(); }
  };

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> awaiting) const {
    frame.handle.promise().continuation = awaiting;
    return frame.handle;
  }
  long await_resume() const { return frame.handle.promise().result; }

  long run() const {
    frame.handle.resume();
    return await_resume();
  }

  Owner<promise_type> frame;
};

Task fetch(int id) { co_return id * 10L; }

Task report(int id) {
  std::string title = "item " + std::to_string(id);
  long price = co_await fetch(id);
  std::printf("%s costs %ld\n", title.c_str(), price);
  co_return price;
}

Task total(std::vector<int> ids) {
  long sum = 0;
  for (const int &id : ids) {
    sum += co_await fetch(id);
    std::printf("%ld after item %d\n", sum, id);
  }
  co_return sum;
}

Task depth(int n) { co_return n == 0 ? 0 : 1 + co_await depth(n - 1); }

int main() {
  for (const Generator numbers = squares(3); numbers.next();)
    std::printf("square %d\n", numbers.value());
  report(4).run();
  std::printf("total %ld\n", total({1, 2}).run());
  std::printf("depth %ld\n", depth(1'000'000).run());
}
