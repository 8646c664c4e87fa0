// std::generator of libstdc++ 15, whose own header has a coroutine for elements_of(range).
// REQUIRES: gcc15
// RUN: %gcc15 -std=c++23 -static-libstdc++ -I%inputs %s -o %t.native
// RUN: %t.native > %t.expected
// RUN: %decoro %s --compiler %gcc15 -o %t.cpp -- -std=c++23 -fno-coroutines -I%inputs
// RUN: %gcc15 -std=c++23 -fno-coroutines -static-libstdc++ -I%inputs %cflags %t.cpp -o %t.lowered
// RUN: %t.lowered | diff %t.expected -
// RUN: FileCheck %s < %t.expected

#include "trace.h"

#include <generator>
#include <memory_resource>
#include <ranges>

using std::ranges::elements_of;

static void print(const char *name, auto &&numbers) {
  std::printf("%s:", name);
  for (const int number : numbers)
    std::printf(" %d", number);
  std::puts("");
}

static std::generator<int> fibonacci() {
  for (int a = 0, b = 1;; a = std::exchange(b, a + b))
    co_yield a;
}

struct Tree {
  int value;
  const Tree *left = nullptr, *right = nullptr;

  std::generator<const int &> inOrder() const {
    if (left)
      co_yield elements_of(left->inOrder());
    co_yield value;
    if (right)
      co_yield elements_of(right->inOrder());
  }
};

// The header's coroutine casts each element to the yielded reference. For ints that makes a
// temporary which has to outlive the suspension, and for Noisy objects it makes none.
static std::generator<const Noisy &> converted() {
  co_yield elements_of(std::views::iota(1, 3));
  const Noisy objects[] = {3, 4};
  co_yield elements_of(objects);
  co_yield 5;
}

// An lvalue is copied into the awaiter, and an rvalue is handed on.
static std::generator<Noisy> movable() {
  const Noisy kept = 6;
  co_yield kept;
  co_yield Noisy(7);
}

static std::generator<int> countdown(int from) {
  const Noisy alive = from;
  co_yield from;
  if (from == 0)
    throw 42;
  co_yield elements_of(countdown(from - 1));
}

static std::generator<int> catching() {
  int caught = 0;
  try {
    co_yield elements_of(countdown(2));
  } catch (int error) {
    caught = error;
  }
  co_yield caught;
}

struct Arena : std::pmr::memory_resource {
  void *do_allocate(std::size_t size, std::size_t) override {
    ++frames;
    bytes += size;
    return operator new(size);
  }
  void do_deallocate(void *block, std::size_t size, std::size_t) override {
    bytes -= size;
    operator delete(block);
  }
  bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }
  void report() const { std::printf("%d frames, %zu bytes left\n", frames, bytes); }

  int frames = 0;
  std::size_t bytes = 0;
};
using Allocator = std::pmr::polymorphic_allocator<>;

template <class Generator> Generator squares(std::allocator_arg_t, Allocator allocator, int count) {
  co_yield elements_of(
      std::views::iota(0, count) | std::views::transform([](int n) { return n * n; }), allocator);
}

struct Repeater {
  std::generator<int> twice(std::allocator_arg_t, const Allocator &) const {
    co_yield value;
    co_yield value;
  }
  int value;
};

int main() {
  // CHECK: fibonacci: 0 1 1 2 3 5 8
  print("fibonacci", fibonacci() | std::views::take(7));

  // CHECK: tree: 1 2 3 4
  const Tree one{1}, three{3}, four{4, &three}, root{2, &one, &four};
  print("tree", root.inOrder());

  // CHECK:      make 1
  // CHECK-NEXT: got 1
  // CHECK-NEXT: drop 1
  // CHECK:      make 4
  // CHECK-NEXT: got 3
  for (const Noisy &each : converted())
    say("got", each.id);

  // CHECK:      copy 6
  // CHECK-NEXT: move 6
  // CHECK:      make 7
  // CHECK-NEXT: move 7
  for (const Noisy each : movable())
    say("took", each.id);

  // CHECK:      drop 2
  // CHECK-NEXT: caught 42
  for (const int number : catching())
    say("caught", number);

  // Leaving early destroys the nested generators, innermost first.
  // CHECK:      make 8
  // CHECK-NEXT: drop 8
  // CHECK-NEXT: drop 9
  for (const int number : countdown(9))
    if (number == 8)
      break;

  // CHECK:      erased: 0 1 4
  // CHECK-NEXT: typed: 0 1 4 9
  // CHECK-NEXT: member: 5 5
  // CHECK-NEXT: lambda: 6
  // CHECK-NEXT: 6 frames, 0 bytes left
  Arena arena;
  const Allocator allocator(&arena);
  print("erased", squares<std::generator<int>>(std::allocator_arg, allocator, 3));
  print("typed", squares<std::pmr::generator<int>>(std::allocator_arg, allocator, 4));
  const Repeater repeater{5};
  print("member", repeater.twice(std::allocator_arg, allocator));
  const auto lambda = [six = 6](std::allocator_arg_t, Allocator) -> std::generator<int> {
    co_yield six;
  };
  print("lambda", lambda(std::allocator_arg, allocator));
  arena.report();
}
