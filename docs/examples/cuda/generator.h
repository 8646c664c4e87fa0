// A generator for host and device code, whose frame lives in a buffer that its caller passes in.

#ifndef TREE_WALK_GENERATOR_H
#define TREE_WALK_GENERATOR_H

#include <decoro/storage.h>

#include <coroutine>

template <class T> class Generator {
public:
  struct promise_type : decoro::caller_storage<promise_type> {
    __host__ __device__ Generator get_return_object() {
      return Generator(Handle::from_promise(*this));
    }
    __host__ __device__ std::suspend_always initial_suspend() { return {}; }
    __host__ __device__ std::suspend_always final_suspend() noexcept { return {}; }
    __host__ __device__ std::suspend_always yield_value(T next) {
      value = next;
      return {};
    }
    __host__ __device__ void return_void() {}
    __host__ __device__ void unhandled_exception() {}

    T value;
  };

  Generator(const Generator &) = delete;
  Generator &operator=(const Generator &) = delete;
  __host__ __device__ ~Generator() { frame_.destroy(); }

  /// Moves on to the next value, and returns whether there is one.
  __host__ __device__ bool next() {
    frame_.resume();
    return !frame_.done();
  }
  __host__ __device__ T value() const { return frame_.promise().value; }

private:
  using Handle = std::coroutine_handle<promise_type>;
  __host__ __device__ explicit Generator(Handle frame) : frame_(frame) {}

  Handle frame_;
};

#endif // TREE_WALK_GENERATOR_H
