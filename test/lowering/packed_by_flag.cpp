// -fpack-struct leaves a frame alone.
// RUN: %check-lowered --cxx '%gxx -std=c++17' --cxx '%clangxx -std=c++17 -O2' %s -fpack-struct -w
// RUN: %check-lowered --cxx '%gxx -std=c++17' %s -fpack-struct=2

#include <coroutine>
#include <cstdint>
#include <cstdio>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

[[gnu::noinline]] int offset(const void *address, int alignment) {
  asm("" : "+r"(address));
  return reinterpret_cast<std::uintptr_t>(address) % alignment;
}

struct alignas(16) Vector {
  float values[4];
};

template <class T> Task aligned(char tag, T parameter) {
  struct Own {
    char kind;
    int length;
  };
  Vector vector{};
  char small = tag;
  auto late = parameter;
  int number = tag;
  offset(&vector, 1), offset(&small, 1), offset(&late, 1), offset(&number, 1);
  co_await std::suspend_always();
  std::printf("%d\n", offset(&vector, 16) + offset(&late, alignof(T)) + offset(&number, alignof(int)) +
                     offset(&parameter, alignof(T)));
  std::printf("%zu\n", sizeof(Own));
}

int main() { aligned('a', 1.0).handle.resume(); }
