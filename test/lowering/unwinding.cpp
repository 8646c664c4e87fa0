// A destructor that throws unwinds the rest, and a handler can pass its exception on.
// RUN: %check-lowered %s -w
#include "trace.h"

#include <exception>
#include <stdexcept>

struct Thrower {
  int id;

  ~Thrower() noexcept(false) {
    say("uncaught", std::uncaught_exceptions());
    if (id && !std::uncaught_exceptions() && armed)
      throw id;
  }

  static inline bool armed;
};

Task destructors() {
  Noisy a(1);
  try {
    Noisy b(2);
    Thrower t{3};
    Noisy c(4);
    co_await Give<>(1);
    Thrower::armed = true;
    co_return;
  } catch (int v) {
    Thrower::armed = false;
    say("caught", v);
  }
  co_await Give<>(2);
  try {
    Noisy n = (Thrower{5}, Thrower::armed = co_await Give<bool>(1), Noisy(6));
    co_await Give<>(7);
  } catch (int v) {
    Thrower::armed = false;
  }
  std::exception_ptr ep;
  try {
    throw std::runtime_error("x");
  } catch (...) {
    ep = std::current_exception();
    if (!ep)
      co_return;
  }
  co_await Give<>(3);
  try {
    std::rethrow_exception(ep);
  } catch (std::exception &e) {
    std::puts(e.what());
  }
}

int main() { DRIVE(destructors()); }
