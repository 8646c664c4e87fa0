// Uses as much of the runtime as a short program can. 0.1.lowered.cpp is what release 0.1 made of it.
#include "trace.h"

#include <array>
#include <vector>

struct Pair { Pinned first; int second; };
struct Free { int id; };
Give<> operator co_await(Free free) { return Give<>(free.id); }

Task locals(Noisy name) {
  const Pair pair{1, co_await Free{2}};
  auto [a, b] = std::pair(Noisy(3), 4);
  auto twice = [&](int x) { return 2 * x + a.id; };
  int table[] = {5, 6};
  for (int each : table)
    if (each == 5 || co_await Give<>(each))
      co_yield twice(each + b);
  std::vector<Noisy> all{name, co_await Give<Noisy>(7)};
}

template <class T, class... Rest> Task generic(T first, Rest... rest) {
  auto copy = co_await first;
  for (auto &&each : std::array{copy})
    co_yield (each + ... + co_await Give<>(rest));
  co_return [] {}();
}

Task plain(int n) {
  while (n-- > 0)
    co_await std::suspend_always{};
}

int main() {
  DRIVE(locals(0));
  DRIVE(generic(Free{1}, 2, 3));
  DRIVE(generic(Give<long>(1)));
  DRIVE(plain(2));
  const auto lambda = [kept = Noisy(8)](auto x) -> Task { say("sum", kept.id + co_await x); };
  DRIVE(lambda(Give<>(9)));
}
