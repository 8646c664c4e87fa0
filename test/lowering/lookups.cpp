// What the language looks up for a coroutine is found as it is natively.
// RUN: %check-lowered %s
#include "trace.h"

struct Start {
  Give<> operator co_await() const & { return say("member"), Give<>(1); }
};
Give<> operator co_await(Start &&) { return say("non-member"), Give<>(2); }

namespace far {
struct End {};
} // namespace far
std::suspend_always operator co_await(far::End) noexcept { return say("from here"), std::suspend_always(); }

struct Sink {
  Give<> operator()(const Noisy &value) const { return Give<>(value.id); }
};

struct Looked : Task {
  struct promise_type {
    Looked get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Start initial_suspend() { return {}; }
    far::End final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { say("unhandled"); }
    Sink yield_value;
  };
};

Looked plain() { co_yield 3; }
template <class T> Looked generic() { co_await T(); }

int main() {
  DRIVE(plain());
  DRIVE(generic<Start>());
  DRIVE(generic<std::suspend_never>());
}
