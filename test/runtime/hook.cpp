// allocate_frame learns the size and alignment as constants, and wins over operator new. With no
// storage and no handler, the program traps.
// RUN: %decoro %s -o %t.cpp -- -std=c++17 -I%inputs
// RUN: %gxx -std=c++17 %sanitize -DDECORO_NO_HEAP %cflags -I%inputs %t.cpp -o %t && %t
// RUN: not --crash %t exhaust

#include "expect.h"
#include "lazy.h"

#include <cstdint>

struct Exact {
  /// One for each coroutine, of just its size.
  template <class Frame> alignas(Frame::alignment) static inline char home[Frame::size];

  struct promise_type : Eager::promise_type {
    template <class Frame> static void *allocate_frame(Frame, bool &grant) {
      size = Frame::size;
      alignment = Frame::alignment;
      return grant ? home<Frame> : nullptr;
    }
    template <class Frame> static void deallocate_frame(Frame, void *frame) noexcept {
      EXPECT(frame == home<Frame>);
      ++freed;
    }
    static void *operator new(std::size_t) { std::exit(1); }
    static void operator delete(void *) { std::exit(1); }

    Exact get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
  };

  std::coroutine_handle<> frame;
  static inline std::size_t size, alignment, freed;
};

Exact small(bool) { co_await std::suspend_always{}; }

Exact wide(bool) {
  alignas(64) volatile char line[256] = {1};
  co_await std::suspend_always{};
  EXPECT(line[0] == 1 && reinterpret_cast<std::uintptr_t>(line) % 64 == 0);
}

int main(int argc, char **) {
  const Exact first = small(argc == 1);
  EXPECT(Exact::size <= 32 && Exact::alignment == alignof(void *));
  const Exact second = wide(true);
  EXPECT(Exact::size > 256 && Exact::alignment == 64 && Exact::freed == 0);
  first.frame.resume();
  second.frame.resume();
  EXPECT(Exact::freed == 2);
}
