// Packs and dependent types, in each place where they can meet a suspension.
// RUN: %check-lowered --cxx '%gxx -std=c++20 -fno-coroutines' %s -w
#include "trace.h"

#include <array>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

template <class... A> int use(const A &...) { return say("use", sizeof...(A)); }

template <class... A> Give<> byReference(A &&...a) { return Give<>(sizeof...(A)); }

template <class... A> Give<> byValue(A... a) { return Give<>(sizeof...(A)); }

template <class... Ts> Task packs(Ts... ts) {
  std::tuple t{co_await ts...};
  auto t2 = std::tuple<decltype(ts.await_resume())...>(std::move(t));
  co_await byReference(std::move(ts)...);
  co_await byReference(Noisy(ts.value)...);
  co_await byValue(ts...);
  co_await std::apply([](auto &...x) { return byReference(x...); }, t2);
  std::array<int, sizeof...(Ts)> a{Noisy(co_await ts).id...};
  std::vector<int> v{Noisy(co_await ts).id...};
  for (int x : {0, Noisy(co_await ts).id...})
    co_yield x;
  int dummy[] = {0, (co_await ts, 0)...};
  (void)std::initializer_list<int>{(co_yield ts.value, 0)...};
  int i = 0;
  ((i++ == 1 ? (void)co_await ts : void()), ...);
  ((i-- == 1 && (co_await ts, true)) || ...);
  if (((Noisy(co_await ts).id > 0) && ...))
    co_yield 1;
  while ((Noisy(co_await ts).id + ... + 0) < 0) {
  }
  auto inner = [&]<std::size_t... I>(std::index_sequence<I...>) -> Task {
    (co_await Give<>(I + ts.value), ...);
  };
  DRIVE(inner(std::index_sequence_for<Ts...>{}));
  auto inner2 = [... c = std::move(ts)]() -> Task { (co_await c, ...); };
  DRIVE(inner2());
  use(co_await Give<>(1), ts..., co_await Give<>(2));
  use(co_await Ts(1)..., co_await Give<>(2), Ts(3)...);
  auto p = std::make_unique<std::tuple<decltype(ts.await_resume())...>>(co_await ts...);
  (use(co_await ts, co_await ts...), ...);
}

template <class T> struct Crtp {
  Task run() {
    co_await static_cast<T *>(this)->get();
    co_yield T::value;
    typename T::type x = co_await typename T::awaiter{1};
    co_yield x;
    co_yield x;
  }
};

struct Impl : Crtp<Impl> {
  Give<> get() { return Give<>(1); }

  static constexpr int value = 3;
  using type = Noisy;
  using awaiter = Give<>;
};

template <class T> Task recursive(T n) {
  if constexpr (sizeof(T) < 8) {
    DRIVE(recursive(static_cast<long long>(n)));
    co_yield 1;
  } else {
    constexpr auto s = sizeof(T);
    std::array<char, s> a{};
    if constexpr (constexpr bool b = s > 4; b)
      co_yield a.size();
  }
}

template <class R> Task ranges(R &&r) {
  for (auto &&[a, b] : r) {
    co_yield a;
    co_yield b;
  }
  for (decltype(auto) x : std::forward<R>(r)) {
    auto [a, b] = x;
    co_yield a;
    co_yield b;
  }
}

template <class F> Task invoke(F f) {
  using R = decltype(f());
  if constexpr (std::is_void_v<R>) {
    f();
    co_await Give<>(0);
  } else {
    decltype(auto) r = f();
    co_await Give<>(0);
    R copy = static_cast<R>(r);
    co_yield copy;
    co_yield copy;
  }
}

template <class T> Task conditions(T a, bool c) {
  auto &&x = c ? co_await Give<T>(1) : a;
  co_yield x;
  T y = c ? std::move(a) : co_await Give<T>(2);
  co_yield y;
  switch (Noisy(co_await Give<T>(1)).id) {
  case 1:
    co_yield 1;
  }
  if (auto o = std::optional<T>(co_await Give<T>(3)))
    co_yield *o;
  T arr[2] = {a, co_await Give<T>(4)};
  co_yield arr[1];
  T def;
  T vi{};
  def = vi;
  co_yield def;
  co_yield vi;
  static T st{5};
  co_yield st;
}

struct Pair {
  int a;
  Noisy b;
};

int main() {
  DRIVE(packs(Give<>(1), Give<Noisy>(2)));
  Impl i;
  DRIVE(i.run());
  DRIVE(recursive(1));
  std::vector<std::pair<int, Noisy>> v(1);
  DRIVE(ranges(v));
  Pair ps[1]{{1, 2}};
  DRIVE(ranges(ps));
  Noisy n(1);
  DRIVE(invoke([] {}));
  DRIVE(invoke([] { return Noisy(2); }));
  DRIVE(invoke([&]() -> Noisy & { return n; }));
  DRIVE(invoke([] { return 3; }));
  for (bool c : {false, true}) {
    DRIVE(conditions(1, c));
    DRIVE(conditions(n, c));
  }
}
