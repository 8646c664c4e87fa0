// A generator of Fibonacci numbers that throws when the next one does not fit in 64 bits.

#include <coroutine>
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <utility>

template <class T> class Generator {
public:
  struct promise_type {
    std::optional<T> value;
    std::exception_ptr error;

    Generator get_return_object() { return Generator(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T yielded) {
      value = std::move(yielded);
      return {};
    }
    void return_void() {}
    void unhandled_exception() { error = std::current_exception(); }
  };

  Generator(Generator &&other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Generator() {
    if (handle)
      handle.destroy();
  }

  /// Runs the coroutine to its next co_yield. Returns nothing at its end, and throws what it threw.
  std::optional<T> next() {
    promise_type &promise = handle.promise();
    if (!handle.done())
      handle.resume();
    if (promise.error)
      std::rethrow_exception(promise.error);
    return std::exchange(promise.value, std::nullopt);
  }

private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Generator(Handle owned) : handle(owned) {}
  Handle handle;
};

Generator<std::uint64_t> fibonacci(int count) {
  std::uint64_t previous = 0;
  std::uint64_t current = 1;
  for (int i = 0; i < count; ++i) {
    // An unsigned sum that wrapped around is smaller than its terms.
    if (current < previous)
      throw std::overflow_error("the next number does not fit in 64 bits");
    co_yield current;
    previous = std::exchange(current, previous + current);
  }
}

int main() {
  Generator<std::uint64_t> first_ten = fibonacci(10);
  std::cout << "the first ten:";
  while (auto number = first_ten.next())
    std::cout << ' ' << *number;
  std::cout << '\n';

  Generator<std::uint64_t> too_many = fibonacci(100);
  std::uint64_t largest = 0;
  try {
    while (auto number = too_many.next())
      largest = *number;
  } catch (const std::overflow_error &error) {
    std::cout << "after " << largest << ", " << error.what() << '\n';
  }
}
