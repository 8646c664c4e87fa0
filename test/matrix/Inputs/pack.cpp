#include "../../Inputs/lazy.h"

template <class... Ts> Lazy sum(Ts... values) {
  co_await std::suspend_always();
  co_return [&] { return (values + ...); }();
}

int main() { return sum(1, 2).finish() != 3; }
