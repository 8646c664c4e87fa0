// A by-value argument is built in its place, is never moved, and lives to the end of the
// full-expression, whatever the callee is.
// RUN: %check-lowered %s
#include "trace.h"

#include <functional>
#include <memory>
#include <string>

/// Reads its object only after the suspension.
struct Watch : Give<> {
  template <class T> explicit Watch(const T &object) : Give<>(0), id(&object.id) {}
  int await_resume() const { return say("still", *id) + Give<>::await_resume(); }
  const int *id;
};

Watch watch(Pinned object) { return Watch(object); }
Watch unseen(Noisy object, int = 7, Pinned = 8);
void two(Pinned first, Noisy second) { say("two", first.id + second.id); }
void two(int, int) {}
template <class T> Watch generic(T object) { return Watch(object); }
template <class... Ts> Watch all(Ts... objects) {
  const Noisy *last = nullptr;
  ((last = &objects), ...);
  return Watch(*last);
}
template <class F> auto run(F closure) { return closure(); }

namespace far {
struct Key : Noisy {
  using Noisy::Noisy;
};
Watch found(Key key) { return Watch(key); }
Watch operator|(Key left, int) { return Watch(left); }
Watch operator co_await(Key key) { return Watch(key); }
} // namespace far

Task functions() {
  co_await watch(1);
  co_await unseen(2);
  two(co_await Give<Pinned>(3), co_await Give<Noisy>(4));
  two(5, co_await Give<>(6));
  Noisy local(7);
  co_await generic(local);
  co_await generic<Pinned>(8);
  co_await all(Noisy(9), std::move(local));
  co_await found(far::Key(10));
  co_await (far::Key(11) | 0);
  co_await far::Key(12);
  const auto pointer = &watch;
  co_await pointer(13);
  co_await run([kept = Noisy(14)] { return Watch(kept); });
  const std::function<Watch(Noisy)> erased = [](const Noisy &object) { return Watch(object); };
  co_await erased(15);
}

struct Base {
  virtual ~Base() = default;
  virtual Watch put(Pinned object) { return Watch(object); }
  Watch get(Pinned object) const & { return say("lvalue"), Watch(object); }
  Watch get(Pinned object) && { return say("rvalue"), Watch(object); }
  static Watch make(Pinned object) noexcept { return Watch(object); }
  void operator=(Pinned object) { say("assigned", object.id); }

protected:
  Watch guarded(Pinned object) { return Watch(object); }
};
struct Derived : Base {
  Watch put(Pinned object) override { return say("derived"), Watch(object); }
  Task members() {
    co_await put(1);
    co_await guarded(2);
    co_await make(3);
    const std::unique_ptr<Base> owner = std::make_unique<Derived>();
    co_await owner->put(4);
    co_await owner->get(5);
    co_await Derived().get(6);
    const auto member = &Base::put;
    co_await (owner.get()->*member)(7);
    Base row[1];
    row[co_await Give<>(0)] = 8;
  }
};

struct Secret : private Base {
  using Base::put;
};
template <Watch (*Function)(Pinned)> Task indirect() {
  co_await Function(1);
  co_await Secret().put(2);
  co_await (*watch)(Pinned(co_await Give<>(3)));
}

/// Only its second copy constructor makes it one that is passed by address.
struct Odd {
  Odd(int number) : id(number) {}
  Odd(const Odd &) = default;
  Odd(Odd &other) : id(other.id + 1) {}
  int id;
};
Task odd(Odd object) {
  co_await generic(object);
}

template <class Parent> struct Heir : Parent {
  Task inherited() { co_await Parent::get(1); }
};

struct Loose {
  Watch put(const Noisy &object) { return Watch(object); }
};
template <class Target, class... Ts> Task dependent(Target target, Ts... values) {
  co_await target.put(1);
  co_await all(Noisy(2), Noisy(values)...);
  co_await all(Noisy(3), co_await Give<Noisy>(values)...);
}
struct Small {
  int id;
};
int read(Small object) { return object.id; }
int read(Noisy object) { return object.id; }
template <class T> Task differently(T object) { co_await Give<>(read(object)); }

struct Two {
  Pinned first;
  int second;
};
void whole(Two both) { say("whole", both.first.id + both.second); }
Task aggregate() { whole({1, co_await Give<>(2)}); }

/// Constructors have no address, so each of these has to be proved harmless.
struct Request : Give<> {
  Request(std::string text, std::unique_ptr<Noisy> body)
      : Give<>(text.size()), text(text), body(std::move(body)) {}
  Request(std::string host, std::string path) : Give<>(0), text(host + "/" + path.substr(1)) {
    std::puts(host.c_str());
    text += path;
  }
  explicit Request(std::shared_ptr<Noisy> shared) : Give<>(0), shared(shared) {}
  long await_resume() const { return say("owners", shared.use_count()); }
  std::string text;
  std::unique_ptr<Noisy> body;
  std::shared_ptr<Noisy> shared;
};
Task constructors() {
  co_await Request("text", std::make_unique<Noisy>(1));
  co_await Request("host", "path");
  const auto shared = std::make_shared<Noisy>(2);
  co_await Request{shared};
  co_await Request(shared);
}

struct Taking : Task {
  struct promise_type : Task::promise_type {
    Taking get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Watch yield_value(Pinned object) { return Watch(object); }
    template <class T> Watch await_transform(T object) { return Watch(object); }
  };
};
Taking promises() {
  co_yield 1;
  co_await Noisy(2);
}

int main() {
  DRIVE(functions());
  Derived derived;
  DRIVE(derived.members());
  DRIVE(dependent(Derived(), 4, 5));
  DRIVE(dependent(Loose()));
  DRIVE(indirect<watch>());
  DRIVE(odd(1));
  Heir<Base> heir;
  DRIVE(heir.inherited());
  DRIVE(differently(Small{1}));
  DRIVE(differently(Noisy(2)));
  DRIVE(aggregate());
  DRIVE(constructors());
  DRIVE(promises());
}

Watch unseen(Noisy object, int, Pinned) { return Watch(object); }
