// The attributes of a function reach its body, those of a typedef stay with a variable, and packing
// leaves the frame alone.
// RUN: %check-lowered --native '%clangxx -std=c++20 -fcoro-aligned-allocation' \
// RUN:   --cxx '%gxx -std=c++17 -Wall -Wno-comment -Werror' --cxx '%gxx -std=c++17 -O2' \
// RUN:   --cxx '%clangxx -std=c++20 -O2 -Wall -Wno-comment -Werror' \
// RUN:   %if gcc8 %{ --cxx '%gcc8 -std=c++17 -O2' %} %s
// RUN: %decoro --no-line-directives %s -- -std=c++17 -I%inputs | FileCheck --check-prefix=SHAPE %s

#include "trace.h"

#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#pragma GCC diagnostic ignored "-Wattributes"

extern "C" char __start_fast[], __stop_fast[];
[[gnu::noinline]] int isFast() {
  const char *const caller = static_cast<char *>(__builtin_return_address(0));
  asm volatile("");
  return caller >= __start_fast && caller <= __stop_fast;
}

#define FAST __attribute__((section("fast"), noinline))

FAST Task fromMacro() {
  say("macro", isFast());
  auto later = [](int fast) { return [fast] { return fast; }; }(isFast());
  co_await Give(isFast());
  say("macro", later() + isFast());
}

struct Driver {
  [[gnu::section("fast"), gnu::noinline]] Task declared(int);
};
Task Driver::declared(int) {
  co_await Give(1);
  say("declared", isFast());
}

const auto lambda = []() FAST -> Task {
  co_await Give(1);
  say("lambda", isFast());
};

// SHAPE-LABEL: Task tuned(
// SHAPE: __attribute__((optimize("O1"))) __attribute__((cold)){{.*}} -> decoro::
[[using gnu: optimize("O1"), warn_unused_result]] __attribute__((cold)) Task tuned(
    __attribute__((unused)) int ignored) {
  co_await Give(1);
}

#ifdef __x86_64__
template <class T> __attribute__((target("avx2"))) Task vectors(const T *values) {
  __m256i sum = _mm256_set1_epi32(1);
  const auto step = _mm256_loadu_si256(reinterpret_cast<const __m256i *>(values));
  const __m256i copy = sum;
  for (int round = 0; round != 2; ++round) {
    sum = _mm256_add_epi32(sum, step);
    co_await Give(_mm256_extract_epi32(sum, 7));
  }
  const long mask = _mm256_movemask_epi8(_mm256_cmpgt_epi32(sum, copy));
  co_await Give(1);
  say("mask", mask);
}
__attribute__((target("avx2"))) Task deduced(const float *values) {
  auto row = _mm256_loadu_ps(values);
  co_await Give(1);
  say("row", _mm256_cvtss_f32(_mm256_add_ps(row, row)));
}
template <class T> __attribute__((target("avx2"))) Task operands(const T *values) {
  auto row = _mm256_loadu_ps(values);
  say("operand", _mm256_cvtss_f32(_mm256_add_ps(_mm256_mul_ps(row, row), _mm256_set1_ps(co_await Give(1)))));
  say("row", _mm256_cvtss_f32(row));
}
#endif

[[gnu::noinline]] int offset(const void *address, int alignment) {
  asm("" : "+r"(address));
  return reinterpret_cast<std::uintptr_t>(address) % alignment;
}

typedef unsigned char Buffer[24] __attribute__((aligned(16)));
typedef short __attribute__((aligned(16))) Wide;
typedef unsigned __attribute__((may_alias)) Bits;
struct Traits {
  using buffer = Buffer;
};

template <class T> Task aligned(char tag, Wide parameter) {
  Buffer buffer;
  typename T::buffer dependent;
  typedef char Local __attribute__((aligned(16)));
  Local local = tag;
  int four __attribute__((vector_size(16))) = {1, 2, 3, 4};
  offset(buffer, 1), offset(dependent, 1), offset(&local, 1), offset(&parameter, 1);
  co_await Give(1);
  say("offsets", offset(buffer, 16) + offset(dependent, 16) + offset(&local, 16) +
                     offset(&parameter, 16) + four[3] + alignof(decltype(buffer)));
}

[[gnu::noinline]] Task aliased(float *number, Bits *parameter, void *raw) {
  Bits *local = static_cast<Bits *>(raw);
  Bits &reference = *local;
  co_await Give(1);
  *number = 1;
  *local |= 0x80000000U;
  const float negative = *number;
  *number = 2;
  *parameter |= 0x80000000U;
  const float second = *number;
  *number = 4;
  reference |= 0x80000000U;
  say("aliased", negative + second + *number);
}

struct alignas(16) Vector {
  float values[4];
};

#pragma pack(push, 1)
struct Packet {
  char kind;
  int length;
  template <class... Ts> Task send(char tag, Vector parameter, Ts... values) {
    struct Own {
      char kind;
      int length;
    };
    Vector local{};
    double number = tag;
    offset(&local, 1), offset(&number, 1), offset(&parameter, 1);
    say("sum", (co_await Give(values) + ...));
    say("packed", offset(&local, 16) + offset(&parameter, 16) + offset(&number, 4) + sizeof(Own));
  }
};
#pragma pack(pop)

#if __has_cpp_attribute(clang::coro_return_type)
#define ONLY_COROUTINES [[clang::coro_return_type]]
#else
#define ONLY_COROUTINES
#endif
template <class T> struct ONLY_COROUTINES Marked : std::suspend_never {
  struct promise_type {
    Marked get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(T value) { say("marked", value); }
    void unhandled_exception() {}
  };
};
template <class T> Marked<T> inner(T value) { co_return value + 1; }
template <class T> Marked<T> outer(T value) {
  auto first = inner(value);
  co_await inner(value + 1);
  co_await first;
  co_await []() -> Marked<int> { co_return 7; }();
  co_return value + 0;
}

int main() {
  DRIVE(fromMacro());
  DRIVE(Driver().declared(0));
  DRIVE(lambda());
  DRIVE(tuned(0));
#ifdef __x86_64__
  const int integers[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  const float floats[8] = {3};
  if (__builtin_cpu_supports("avx2")) {
    DRIVE(vectors(integers));
    DRIVE(deduced(floats));
    DRIVE(operands(floats));
  }
#endif
  DRIVE(aligned<Traits>('a', 1));
  static float number;
  DRIVE(aliased(&number, reinterpret_cast<Bits *>(&number), &number));
  Packet packet{};
  DRIVE(packet.send('a', {}, 1, 2));
  outer(1);
}
