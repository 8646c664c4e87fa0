// An over-aligned frame is aligned wherever its block starts, and the block goes back as it came.
// Native coroutines do not promise this.
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: %gxx -std=c++17 %sanitize %cflags -I%inputs %t.cpp -o %t && %t

#include "expect.h"
#include "lazy.h"

#include <cstdint>
#include <new>

std::size_t skew;
char *given;
std::size_t given_size;

struct Skewed {
  struct promise_type : Eager::promise_type {
    static void *operator new(std::size_t size) {
      given_size = size;
      return given = static_cast<char *>(::operator new(skew + size, std::align_val_t{128})) + skew;
    }
    static void operator delete(void *block, std::size_t size) {
      EXPECT(block == given && size == given_size);
      ::operator delete(std::exchange(given, nullptr) - skew, std::align_val_t{128});
    }
    Skewed get_return_object() { return {}; }
  };
};

struct Escape : std::suspend_never {
  explicit Escape(void *object) : address(reinterpret_cast<std::uintptr_t>(object)) {}
  void await_resume() const { EXPECT(address % 128 == 0); }
  volatile std::uintptr_t address;
};

template <class Result> Result aligned() {
  alignas(128) char line[128] = {};
  co_await Escape(line);
  line[127] = 1;
}

int main() {
  for (skew = 0; skew < 128; skew += alignof(void *)) {
    aligned<Skewed>();
    EXPECT(given == nullptr && given_size > 128);
    aligned<Eager>();
  }
}
