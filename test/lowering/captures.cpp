// Lambdas capture a coroutine's locals, and coroutines use their lambda's captures, as before.
// RUN: %check-lowered --cxx '%gxx -std=c++20 -fno-coroutines %sanitize' %s -w
// MATRIX: not clang14: its own lambdas capture structured bindings.
#include "trace.h"

#include <functional>
#include <tuple>
#include <vector>

struct Obj {
  Noisy n{1};

  auto copy() {
    return [*this]() mutable -> Task {
      n.id++;
      co_yield n;
      auto in = [this] { return n.id; };
      co_yield in();
      co_yield in();
    };
  }

  auto ref(int &r) {
    return [&, this]() -> Task {
      co_yield r;
      r++;
      co_yield r + n.id;
    };
  }
};

Task captures(Noisy p, const Noisy &r) {
  int arr[2] = {1, 2};
  const Noisy c(3);
  auto [x, y] = std::tuple{4, Noisy(5)};
  Noisy &&rr = 6;
  auto all = [=]() mutable {
    static_assert(std::is_same_v<decltype(c), const Noisy>);
    arr[0]++;
    return arr[0] + c.id + x + y.id + p.id + r.id + rr.id + sizeof(arr);
  };
  co_yield all();
  co_yield all() + sizeof(all);
  auto rec = [&](auto &self, int n) -> int { return n ? self(self, n - 1) + arr[1] : 0; };
  co_yield 0;
  co_yield rec(rec, 2);
  std::function<int(int)> f = [&f](int n) { return n ? f(n - 1) + 1 : 0; };
  co_yield 0;
  co_yield f(2);
  auto mv = [q = std::move(p), &z = arr[0]] { return q.id + z; };
  auto cp = mv;
  decltype(mv) cp2 = cp;
  co_yield 0;
  co_yield cp2();
  std::vector<decltype(mv)> vs{mv};
  for (auto &e : vs)
    co_yield e();
  auto ret = [&]() -> decltype(auto) { return c; };
  co_yield ret();
  auto ret2 = [&] { return p; };
  co_yield ret2();
}

int main() {
  Obj o;
  auto c = o.copy();
  DRIVE(c());
  int i = 0;
  auto r = o.ref(i);
  DRIVE(r());
  Noisy k(9);
  DRIVE(captures(8, k));
}
