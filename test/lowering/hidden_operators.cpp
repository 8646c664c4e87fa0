// A member operator co_await does not hide the non-member ones from the class's own coroutines.
// RUN: %check-lowered --cxx 'g++ -std=c++17' --cxx 'clang++-22 -std=c++20' %s
#include "lazy.h"

#include <cstdio>

Lazy give(long value) { co_return value; }

namespace units {
struct Seconds {
  long count;
};
struct Friendly {
  friend Lazy operator co_await(Friendly) { return give(300); }
};
} // namespace units

namespace app {
// No argument leads here.
Lazy operator co_await(const units::Seconds &time) { return give(time.count); }

namespace {
struct Kettle {
  long litres;
  Lazy operator co_await() const {
    co_return co_await units::Seconds{litres} + co_await units::Friendly{};
  }
  template <class T> Lazy wait(T what) const { co_return co_await what; }
  static Lazy boil() { co_return co_await units::Seconds{4000}; }
};
} // namespace
} // namespace app

int main() {
  const app::Kettle kettle{2};
  // CHECK: 302 5 6 4000
  std::printf("%ld %ld %ld %ld\n", kettle.wait(kettle).finish(),
              kettle.wait(units::Seconds{5}).finish(), kettle.wait(give(6)).finish(),
              app::Kettle::boil().finish());
}
