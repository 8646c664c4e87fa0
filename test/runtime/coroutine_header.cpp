// Whichever <coroutine> the flags lead to, it has the standard's interface and the native layout,
// and the feature-test macros say that there are coroutines.
// DEFINE: %{check} = %cflags -I%inputs %s -o %t && %t
// RUN: %gxx -std=c++17 -DNATIVE=0 -O2 %{check}
// RUN: %gxx -std=c++17 -DNATIVE=1 -fcoroutines %{check}
// RUN: %gxx -std=c++20 -DNATIVE=0 -fno-coroutines %{check}
// RUN: %clangxx -std=c++17 -DNATIVE=0 %sanitize %{check}
// RUN: %clangxx -std=c++17 -DNATIVE=1 -Xclang -fcoroutines %{check}
// RUN: %clangxx -std=c++20 -DNATIVE=1 %{check}
// RUN: %if gcc8 %{ %gcc8 -std=c++17 -DNATIVE=0 %{check} %}
// RUN: %if gcc15 %{ %gcc15 -std=c++23 -DNATIVE=0 -fno-coroutines %{check} %}

static_assert(__cpp_impl_coroutine == 201902L, "even before the first include");

#if __has_include(<version>)
#include <version>
static_assert(__cpp_lib_coroutine == 201902L);
#endif
#if __cplusplus > 202002L && __has_include(<generator>)
static_assert(__cpp_lib_generator >= 202207L);
#endif

#include "expect.h"

#include <coroutine>
#include <type_traits>

static_assert(__cpp_lib_coroutine == 201902L);
#ifdef NATIVE
static_assert(DECORO_NATIVE == NATIVE);
#endif

using Erased = std::coroutine_handle<>;

struct Result {
  struct promise_type;
  std::coroutine_handle<promise_type> handle; // of a type that is still incomplete
};
static_assert(
    std::is_same_v<std::coroutine_traits<Result, int>::promise_type, Result::promise_type>);

template <class T, class = void> constexpr bool has_promise = false;
template <class T>
constexpr bool has_promise<T, std::void_t<typename std::coroutine_traits<T>::promise_type>> = true;
static_assert(has_promise<Result> && !has_promise<int> && !has_promise<void>);

static_assert(std::is_trivially_copyable_v<Erased> && sizeof(Erased) == sizeof(void *));
static_assert(!Erased() && Erased() == nullptr && Erased::from_address(nullptr) == Result{}.handle);
static_assert(std::suspend_never().await_ready() && !std::suspend_always().await_ready());

/// A frame as libraries build them by hand, with pointer types of its own.
template <class Promise> struct Frame {
  void (*resume)(Frame *) = [](Frame *self) { self->resume = nullptr; };
  void (*destroy)(Frame *) = [](Frame *self) { self->destroyed = true; };
  Promise promise{};
  bool destroyed = false;
};

template <class Promise> void drive_a_frame() {
  Frame<Promise> frame;
  auto handle = std::coroutine_handle<Promise>::from_promise(frame.promise);
  EXPECT(handle.address() == &frame && &handle.promise() == &frame.promise && !handle.done());
  handle();
  EXPECT(handle.done() && Erased(handle).done() && !frame.destroyed);
  Erased(handle).destroy();
  EXPECT(frame.destroyed && !(handle = nullptr));
}

struct alignas(64) Wide {
#if !DECORO_NATIVE // libstdc++ 12 takes the address with &
  void operator&() const = delete;
#endif
};

int main() {
  drive_a_frame<char>();
  drive_a_frame<long double>();

  Frame<Wide> frames[2];
  const auto low = std::coroutine_handle<Wide>::from_promise(frames[0].promise);
  const auto high = Erased::from_address(&frames[1]);
  EXPECT(low.address() == &frames[0]);
  EXPECT(low < high && low <= high && high > low && high >= low && low != high && !(low < low));
#if __cplusplus >= 202002L
  EXPECT((low <=> high) < 0);
#endif
  EXPECT(std::hash<Erased>()(low) == std::hash<std::coroutine_handle<Wide>>()(low));
  EXPECT(std::hash<Erased>()(low) != std::hash<Erased>()(high));

  const Erased noop = std::noop_coroutine();
  noop.resume();
  noop.destroy();
  EXPECT(noop && !noop.done() && !std::noop_coroutine().done());
}
